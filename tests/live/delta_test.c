/* What a delta says, to the letter. */
#include "tests/live/audience.h"
#include "tests/protocol/support/pattern.h"

#define ASSERT_DELTA(crowd, members)                                                               \
    assert_is(last_delta(crowd), "{'subscription':1,'tick':0,'frame':0," members "}")

static const cJSON *last_delta(const audience *crowd)
{
    const ecs_buffer *line = &crowd->listeners[0].message;
    return at(parsed(line->data, line->size), "params");
}

FEED_TEST(delta, a_row_enters_whole_changes_in_part_and_leaves_as_a_handle)
{
    ecs_entity bob = spawn(f, "bob");
    audience *crowd = audience_create(house, "Position, Health, ?Label", NULL);
    TICK(crowd, set_position(f, bob, 1, 2), set_health(f, bob, 3));
    ASSERT_DELTA(crowd, "'enter':[{'entity':1,'name':'bob','components':"
                        "{'Position':{'x':1,'y':2},'Health':{'hp':3}}}]");
    TICK(crowd, set_position(f, bob, 0.1F, 2));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':{'Position':{'x':0.1,'y':2}}}]");
    TICK(crowd, set_position(f, bob, 0, 0), set_health(f, bob, 4));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':"
                        "{'Position':{'x':0,'y':0},'Health':{'hp':4}}}]");
    TICK(crowd, set_label(f, bob, "new"));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':{'Label':{'text':'new'}}}]");
    TICK(crowd, ASSERT_OK(ecs_remove(f->world, bob, f->label)));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':{'Label':null}}]");
    TICK(crowd, delete_entity(f, bob));
    ASSERT_DELTA(crowd, "'leave':[1]");
}

FEED_TEST(delta, a_list_of_edges_and_up_are_sent_whole)
{
    ecs_entity ship = spawn(f, NULL);
    ecs_entity pilot = spawn_child(f, NULL, ship);
    set_health(f, ship, 1);
    set_position(f, ship, 0, 0);
    relate(f, pilot, f->needs, ship);
    audience *crowd = audience_create(
        house, "has(ChildOf), ?Needs, ?up(ChildOf, Health), ?up(ChildOf, Position)", NULL);
    TICK(crowd, relate(f, pilot, f->needs, spawn(f, NULL)));
    ASSERT_DELTA(crowd,
                 "'change':[{'entity':2,'relations':{'Needs':[{'target':1},{'target':3}]}}]");
    TICK(crowd, ASSERT_OK(ecs_unrelate_all(f->world, pilot, f->needs)));
    ASSERT_DELTA(crowd, "'change':[{'entity':2,'relations':{'Needs':[]}}]");
    TICK(crowd, set_health(f, ship, 2));
    ASSERT_DELTA(crowd, "'change':[{'entity':2,'up':{'Health':{'entity':1,'value':{'hp':2}},"
                        "'Position':{'entity':1,'value':{'x':0,'y':0}}}}]");
    TICK(crowd, relate(f, pilot, ECS_CHILD_OF, 3));
    ASSERT_DELTA(crowd, "'change':[{'entity':2,'up':{}}]");
}

FEED_TEST(delta, writes_that_leave_the_rows_as_they_were_send_nothing)
{
    ecs_entity bob = spawn(f, "bob");
    set_health(f, bob, 5);
    relate(f, bob, f->needs, spawn(f, "ship"));
    relate(f, bob, f->needs, spawn(f, "eve"));
    audience *crowd = audience_create(house, "Health, ?Needs, Health.hp > 0", NULL);
    int32_t health = health_of(f, bob);
    cr_assert_not(TICK(crowd, set_health(f, bob, 0), set_health(f, bob, health)));
    cr_assert_not(TICK(crowd, ASSERT_OK(ecs_unrelate(f->world, bob, f->needs, named(f, "ship"))),
                       relate(f, bob, f->needs, named(f, "ship"))));
    cr_assert_not(TICK(crowd, set_label(f, bob, "unseen")));
}

FEED_TEST(delta, a_definition_is_followed_through_new_fields_deletion_and_another_type)
{
    ecs_entity bob = spawn(f, NULL);
    set_health(f, bob, 1);
    audience *crowd = audience_create(house, "?Health", NULL);
    TICK(crowd, define(f, (ecs_definition){ECS_COMPONENT, "Health",
                                           FIELDS({"hp", ECS_I32}, {"most", ECS_U8})}));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':{'Health':{'hp':1,'most':0}}}]");
    TICK(crowd, ASSERT_OK(ecs_undefine(f->world, f->health, NULL)));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'components':{'Health':null}}]");
    ecs_definition relation = {ECS_RELATION, "Health"};
    TICK(crowd, relate(f, bob, define(f, relation), bob));
    ASSERT_DELTA(crowd, "'change':[{'entity':1,'relations':{'Health':[{'target':1}]}}]");
}

FEED_TEST(delta, dt_and_random_are_refused_where_they_stand)
{
    static const char *const refused[] = {"Health.hp > dt", "Health.hp > random()"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        feed rows;
        cr_assert(feed_init(&rows, &house->hub, &house->call, refused[i]));
        cr_assert_not(feed_update(&rows, &house->call, NULL));
        cr_assert_eq(house->call.error.kind, RPC_BAD_QUERY);
        cr_assert_eq(house->call.error.offset, strlen("Health.hp > "));
        feed_clear(&rows);
    }
    cr_assert_eq(ecs_entity_count(f->world), 0);
}
