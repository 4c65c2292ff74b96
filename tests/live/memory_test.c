/* A feed without memory fails cleanly or is right, and what it keeps is counted and given back. */
#include "tests/live/audience.h"
#include "tests/protocol/support/text.h"

static void shake(fixture *f)
{
    ecs_entity bob = named(f, "bob");
    set_health(f, bob, 1);
    set_label(f, named(f, "eve"), "a text that is too long to be kept within its row");
    relate(f, bob, f->likes, spawn_child(f, "new", named(f, "cargo")));
    for (int i = 0; i < 40; i++)
        set_position(f, spawn(f, NULL), 1, 1);
    for (ecs_entity entity = named(f, "new") + 1; ecs_is_alive(f->world, entity); entity++) {
        void *value;
        ASSERT_OK(ecs_edit(f->world, entity, f->position, &value));
    }
    delete_entity(f, named(f, "pilot"));
}

/* Gives whether an allocation was refused. The world and the feed share one heap here. */
static bool update_with_one_refusal(const char *terms, size_t allowed)
{
    fixture *f = fixture_create();
    fixture_populate(f);
    theatre *house = theatre_create(f->world);
    ecs_watch_group_destroy(house->hub.watches);
    house->hub.budget.allocator = f->heap->allocator;
    ASSERT_OK(ecs_watch_group_create(f->world, &f->heap->allocator, &house->hub.watches));
    audience *crowd = audience_create(house, terms, NULL);

    ecs_transaction tick = ecs_begin(f->world);
    shake(f);
    heap_fail_once(f->heap, allowed);
    bool succeeded = audience_try_update(crowd);
    feed another;
    if (feed_init(&another, &house->hub, &house->call, terms))
        (void)!feed_update(&another, &house->call, &crowd->options);
    feed_clear(&another);
    bool was_refused = heap_recover(f->heap);
    if (succeeded)
        cr_assert_not(audience_update(crowd));
    else
        cr_assert(was_refused && house->call.error.kind == RPC_LIMIT);
    ASSERT_OK(ecs_commit(f->world, tick));
    theatre_destroy(house);
    fixture_destroy(f);
    return was_refused;
}

Test(memory, each_allocation_is_refused_in_turn)
{
    static const char *const queries[] = {
        "?Position, ?Health, ?Label",
        "* -> (?Label, ?Health), Health.hp < 50 || Label",
        "ChildOf+(ship), ?up(ChildOf, Position), !(Likes($x, $this), Frozen($x))",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        size_t allowed = 0;
        while (update_with_one_refusal(queries[i], allowed))
            allowed++;
        cr_assert_gt(allowed, 10, "too few allocations were exercised");
    }
}

FEED_TEST(memory, rows_are_counted_limited_and_given_back)
{
    audience *crowd = audience_create(house, "Label", NULL);
    const memory_budget *budget = &house->hub.budget;
    size_t when_empty = budget->used;
    TICK(crowd, for (int i = 0; i < 100; i++) set_label(f, spawn(f, NULL), repeat("x", 1000)));
    cr_assert_gt(budget->used, when_empty + 100000);
    TICK(crowd, ASSERT_OK(ecs_world_reset(f->world)));
    cr_assert_lt(budget->used, when_empty + 10000);

    house->hub.budget.limit = budget->used + 5000;
    set_label(f, spawn(f, NULL), repeat("x", 10000));
    cr_assert_not(audience_try_update(crowd));
    assert_mentions(house->call.error.message, "--max-room-memory");
}

FEED_TEST(memory, definitions_that_come_and_go_are_forgotten)
{
    ecs_entity bob = spawn(f, NULL);
    relate(f, bob, f->likes, bob);
    audience *crowd = audience_create(house, "*", NULL);
    for (int i = 0; i < 200; i++) {
        ecs_id id = define(f, (ecs_definition){ECS_RELATION, format("Passing%d", i)});
        cr_assert(TICK(crowd, relate(f, bob, id, bob)));
        cr_assert(TICK(crowd, ASSERT_OK(ecs_undefine(f->world, id, NULL))));
    }
    cr_assert_lt(crowd->rows.types.by_number.count, 32);
}

FEED_TEST(memory, an_index_that_does_not_fit_is_done_without)
{
    for (int i = 0; i < 6000; i++)
        set_position(f, spawn(f, NULL), (float)i, 0);
    audience *crowd = audience_create(house, "distance(Position, Position(#1)) < 5", NULL);
    house->hub.budget.limit = house->hub.budget.used + 20000;
    for (int i = 1; i < 4; i++)
        cr_assert(TICK(crowd, set_position(f, 1, (float)i * 100, 0)));
}
