/* An update costs what changed, and not what exists. The work is counted in steps, never timed. */
#include "tests/live/audience.h"

enum {
    SMALL = 200,
    LARGE = 5000,
    FAMILY = 4,
};

/* Families of a parent and its children, each of whom likes the next family's parent. */
static void populate(fixture *f, ecs_entity count)
{
    ecs_value parts[] = {{f->position}, {f->health, &(int32_t){50}}};
    ecs_transaction all = ecs_begin(f->world);
    bool failed = ecs_spawn(f->world, &(ecs_spawn_options){"first", parts, 2}, NULL) != ECS_OK;
    for (ecs_entity entity = 2; entity <= count; entity++)
        failed |= ecs_spawn(f->world, &(ecs_spawn_options){NULL, parts, 2}, NULL) != ECS_OK;
    for (ecs_entity entity = 1; entity + FAMILY <= count; entity++) {
        ecs_entity parent = entity - (entity - 1) % FAMILY;
        failed |= ecs_relate(f->world, entity, f->likes, parent + FAMILY, NULL) != ECS_OK;
        failed |=
            entity != parent && ecs_relate(f->world, entity, ECS_CHILD_OF, parent, NULL) != ECS_OK;
    }
    cr_assert_not(failed);
    ASSERT_OK(ecs_commit(f->world, all));
}

static void move(fixture *f)
{
    set_position(f, 5, 1, 1);
}

static void wound(fixture *f)
{
    set_health(f, 5, 1);
}

static void adopt(fixture *f)
{
    relate(f, 5, ECS_CHILD_OF, 1);
}

static void replace(fixture *f)
{
    delete_entity(f, 5);
    set_position(f, spawn(f, "newcomer"), 0, 0);
}

static void do_something_else(fixture *f)
{
    set_label(f, 5, "unseen");
    relate(f, 5, f->needs, 6);
}

static void define_something_else(fixture *f)
{
    define(f, (ecs_definition){ECS_COMPONENT, "Unseen"});
    ASSERT_OK(ecs_property_set(f->world, "unseen", "1"));
}

static void (*const writes[])(fixture *f) = {
    do_something_else, define_something_else, move, wound, adopt, replace};

static void count_steps(const char *terms, ecs_entity count, size_t *steps)
{
    fixture *f = fixture_create();
    populate(f, count);
    theatre *house = theatre_create(f->world);
    feed rows;
    cr_assert(feed_init(&rows, &house->hub, &house->call, terms));
    cr_assert(feed_update(&rows, &house->call, NULL), "%s", house->call.error.message);
    for (size_t i = 0; i < COUNT_OF(writes); i++) {
        ecs_transaction tick = ecs_begin(f->world);
        writes[i](f);
        cr_assert(feed_update(&rows, &house->call, NULL));
        steps[i] = ecs_watch_steps(rows.watch);
        ASSERT_OK(ecs_commit(f->world, tick));
    }
    feed_clear(&rows);
    theatre_destroy(house);
    fixture_destroy(f);
}

Test(cost, one_write_takes_the_same_steps_in_a_world_of_any_size)
{
    static const char *const queries[] = {
        "",
        "Position, Health",
        "Position, !Frozen, Health.hp > 10",
        "Frozen || Health.hp < 10",
        "Position, ChildOf(first)",
        "Likes($x), Health($x).hp < 10",
        "Likes -> (Health, ?ChildOf -> (Position))",
        "Position, ChildOf+(first)",
        "up(ChildOf, Position)",
        "depth(ChildOf) == 1",
        "Health.hp < Health($x).hp, Frozen($x)",
        "ChildOf(#2, $x), distance(Position, Position($x)) > 100",
        "Likes($x) || ChildOf($x), Health($x).hp < 10",
        "Health, !(ChildOf($x, $this), Health($x).hp < 10)",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        size_t small[COUNT_OF(writes)];
        size_t large[COUNT_OF(writes)];
        count_steps(queries[i], SMALL, small);
        count_steps(queries[i], LARGE, large);
        cr_assert_eq(large[0], 0, "\"%s\" spent steps on what it does not read", queries[i]);
        for (size_t write = 1; write < COUNT_OF(writes); write++)
            cr_assert(large[write] <= small[write] * 2 && large[write] < (size_t)SMALL * 2,
                      "\"%s\" took %zu steps for write %zu, against %zu", queries[i], large[write],
                      write, small[write]);
    }
}

static void edit_all(fixture *f, ecs_entity count, ecs_entity changed)
{
    for (ecs_entity entity = 1; entity <= count; entity++) {
        void *value;
        if (ecs_edit(f->world, entity, f->position, &value) != ECS_OK)
            cr_assert_fail("%s", ecs_last_error(f->world)->message);
        ((position *)value)->x += entity <= changed ? 1.0F : 0.0F;
    }
}

FEED_TEST(cost, a_column_that_is_written_whole_visits_no_row)
{
    populate(f, 1000);
    audience *crowd = audience_create(house, "Position, Health", NULL);
    TICK(crowd, edit_all(f, 1000, 1000));
    cr_assert_eq(ecs_watch_steps(crowd->rows.watch), 1000);
    TICK(crowd, edit_all(f, 1000, 50));
    cr_assert_lt(ecs_watch_steps(crowd->rows.watch), 200);
}

FEED_TEST(cost, a_small_result_pays_little_for_a_crowd_that_moves)
{
    populate(f, LARGE);
    audience *crowd = audience_create(house, "Position, ChildOf(first), Position.x < 5", NULL);
    cr_assert(TICK(crowd, edit_all(f, LARGE, LARGE)));
    cr_assert_lt(ecs_watch_steps(crowd->rows.watch), 100);
}

FEED_TEST(cost, a_small_result_pays_little_for_a_change_to_a_hub)
{
    static const char *const queries[] = {
        "Needs($x) || Owns($x), Health($x).hp < 10",
        "Needs, Guards($x), Health($x).hp < 10",
        "Needs, Guards+($x), Health($x).hp < 10",
    };
    populate(f, LARGE);
    for (ecs_entity entity = 2; entity <= LARGE; entity++)
        relate(f, entity, f->guards, 1);
    relate(f, 2, f->needs, 1);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        set_health(f, 1, 50);
        audience *crowd = audience_create(house, queries[i], NULL);
        cr_assert(TICK(crowd, set_health(f, 1, 5)));
        cr_expect_lt(ecs_watch_steps(crowd->rows.watch), 100, "%s", queries[i]);
    }
}
