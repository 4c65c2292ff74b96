/* Areas of interest in a world that is large enough for a spatial index. */
#include <math.h>

#include "tests/live/audience.h"
#include "tests/support/rng.h"

enum {
    CROWD = 6000,
    SIDE = 2400,
};

static float anywhere(rng *random)
{
    return (float)rng_below(random, SIDE) - SIDE / 2.0F;
}

static void scatter(fixture *f, rng *random)
{
    set_position(f, spawn(f, "me"), 0, 0);
    set_health(f, 1, 60);
    for (int i = 1; i < CROWD; i++) {
        ecs_value place = {f->position, &(position){anywhere(random), anywhere(random)}};
        if (ecs_spawn(f->world, &(ecs_spawn_options){NULL, &place, 1}, NULL) != ECS_OK)
            cr_assert_fail("cannot spawn");
    }
}

static void shift_all(fixture *f)
{
    ecs_query *query;
    ecs_assignment shift = {"Position.y", "Position.y + Position.x % 40"};
    ASSERT_OK(ecs_query_create_with(
        f->world, &(ecs_query_text){"Position", .set = &shift, .set_count = 1}, &query));
    ASSERT_OK(ecs_query_update(query, NULL, NULL));
    ecs_query_destroy(query);
}

static void stir(fixture *f, rng *random)
{
    set_position(f, 1, anywhere(random) / 16, anywhere(random) / 16);
    if (rng_one_in(random, 5))
        shift_all(f);
    for (int i = 0; i < 20; i++) {
        ecs_entity entity = 2 + rng_below(random, CROWD - 1);
        size_t choice = rng_below(random, 8);
        if (choice == 0 || !ecs_is_alive(f->world, entity))
            set_position(f, spawn(f, NULL), anywhere(random) / 16, anywhere(random) / 16);
        else if (choice == 1)
            delete_entity(f, entity);
        else if (choice == 2)
            ASSERT_OK(ecs_remove(f->world, entity, f->position));
        else if (choice == 3)
            set_health(f, entity, 1);
        else
            set_position(f, entity, anywhere(random) / 16,
                         choice == 4 ? 3e38F : anywhere(random) / 16);
    }
}

FEED_TEST(near, each_way_to_write_a_circle_is_indexed_and_equals_a_fresh_query)
{
    static const char *const circles[] = {
        "Position, distance(Position, Position(me)) < 50",
        "distance(Position(me), Position) <= 64, ?Health",
        "Position, Health(me).hp > distance(Position, Position(me))",
        "has(distance(Position, Position(me)) < 4)",
    };
    rng random = {3};
    scatter(f, &random);
    audience *crowds[COUNT_OF(circles)];
    for (size_t i = 0; i < COUNT_OF(circles); i++)
        crowds[i] = audience_create(house, circles[i], NULL);
    for (int done = 0; done < 30; done++) {
        ecs_transaction tick = ecs_begin(f->world);
        stir(f, &random);
        for (size_t i = 0; i < COUNT_OF(circles) && done != 20; i++) {
            audience_update(crowds[i]);
            cr_assert_lt(ecs_watch_steps(crowds[i]->rows.watch), CROWD / 2, "%s", circles[i]);
        }
        ASSERT_OK(ecs_commit(f->world, tick));
    }
}

FEED_TEST(near, what_is_no_circle_round_a_fixed_point_is_still_right)
{
    static const char *const others[] = {
        "Health, distance(Position, Position(me)) > 50",
        "Health, !(distance(Position, Position(me)) < 50)",
        "distance(Position, Position(me)) < 20 || Health",
        "distance(Position, Position(me)) < abs(Position.y) / 2, Position.y < 1000",
        "distance(Position, Position(me)) < 0 - 1",
        "distance(Position, Position(me)) < 1e300, Position.x > 1190",
    };
    rng random = {4};
    scatter(f, &random);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        audience *crowd = audience_create(house, others[i], NULL);
        for (int done = 0; done < 4; done++)
            TICK(crowd, stir(f, &random));
    }
}

FEED_TEST(near, the_very_edge_of_the_circle_is_found)
{
    rng random = {5};
    scatter(f, &random);
    audience *crowd = audience_create(house, "distance(Position, Position(me)) <= 64", NULL);
    for (int step = -4; step <= 4; step++) {
        float centre = (float)step * 16;
        TICK(crowd, set_position(f, 1, centre, centre), set_position(f, 2, centre - 64, centre),
             set_position(f, 3, centre, centre + 64),
             set_position(f, 4, nextafterf(centre + 64, 1000) + 1e-5F, centre));
        cr_assert(map_find(&crowd->listeners[0].copy.rows, 2));
        cr_assert(map_find(&crowd->listeners[0].copy.rows, 3));
        cr_assert_not(map_find(&crowd->listeners[0].copy.rows, 4));
    }
}

FEED_TEST(near, the_index_outlives_a_change_of_its_component)
{
    rng random = {6};
    scatter(f, &random);
    audience *crowd =
        audience_create(house, "Position, distance(Position, Position(me)) < 80", NULL);
    TICK(crowd, stir(f, &random));
    ecs_definition solid = {ECS_COMPONENT, "Position",
                            FIELDS({"x", ECS_F32}, {"y", ECS_F32}, {"z", ECS_F32})};
    TICK(crowd, shift_all(f), define(f, solid));
    cr_assert(TICK(crowd, shift_all(f)));
    cr_assert(TICK(crowd, ASSERT_OK(ecs_undefine(f->world, f->position, NULL))));
    ecs_definition narrow = {ECS_COMPONENT, "Position", FIELDS({"y", ECS_I8}, {"x", ECS_I8})};
    cr_assert(TICK(crowd, ASSERT_OK(ecs_set(f->world, 1, define(f, narrow), NULL))));
}
