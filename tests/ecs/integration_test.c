/* Updates of the form A += B * k have a loop of their own. It must give what any other would. */
#include <stdio.h>

#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    MOVERS = 700, /* more than two blocks */
};

static void spawn_movers(fixture *f, ecs_type type)
{
    ecs_id place = define(f, (ecs_definition){.name = "A", FIELDS({"x", type}, {"y", type})});
    ecs_id rate = define(f, (ecs_definition){.name = "B", FIELDS({"x", type}, {"y", type})});
    rng random = {1};
    for (size_t i = 0; i < MOVERS; i++) {
        double doubles[4];
        float floats[4];
        for (size_t lane = 0; lane < COUNT_OF(doubles); lane++)
            floats[lane] =
                (float)(doubles[lane] = (double)rng_below(&random, 1 << 30) / 977 - 1000);
        ecs_value values[] = {{place, type == ECS_F32 ? (void *)floats : doubles},
                              {rate, type == ECS_F32 ? (void *)(floats + 2) : doubles + 2},
                              {f->frozen, NULL}};
        size_t count = i % 3 ? 2 : 3;
        ASSERT_OK(ecs_spawn(f->world, &(ecs_spawn_options){NULL, values, count}, NULL));
    }
}

static ecs_status update(fixture *f, const char *x, const char *y)
{
    ecs_assignment set[] = {{"A.x", x}, {"A.y", y}};
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(f->world, &(ecs_query_text){"B", .set = set, .set_count = 2},
                                    &query));
    ecs_status status = ecs_query_update(query, &(ecs_query_options){.dt = 1.0 / 60}, NULL);
    ecs_query_destroy(query);
    return status;
}

static uint64_t digest_after(ecs_type type, const char *x, const char *y)
{
    fixture *f = fixture_create();
    spawn_movers(f, type);
    uint64_t before = ecs_world_digest(f->world);
    ASSERT_OK(update(f, x, y));
    uint64_t after = ecs_world_digest(f->world);
    cr_assert_neq(after, before);
    fixture_destroy(f);
    return after;
}

Test(integration, it_and_its_look_alikes_give_the_general_paths_bits)
{
    const char *const cases[][2] = {
        {"A.x + B.x * dt", "A.y + B.y * dt"}, {"A.x - 0.3 * B.x", "A.y - 0.3 * B.y"},
        {"A.x + B.x", "A.y + B.y"},           {"A.x + A.x * (dt / 7)", "A.y + A.y * (dt / 7)"},
        {"A.x + B.x * 2", "A.y + B.y * 3"},   {"A.x + B.y * dt", "A.y + B.x * dt"},
        {"A.x + B.x * dt", "A.y - B.y * dt"}, {"A.x + B.x * B.y", "A.y + B.y * B.y"},
        {"B.x + A.x * dt", "B.y + A.y * dt"}, {"A.x + B.x * dt", "A.y + A.y * dt"},
    };
    for (ecs_type type = ECS_F32; type <= ECS_F64; type++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            char disguised[64];
            snprintf(disguised, sizeof disguised, "1 * (%s)", cases[i][0]);
            cr_assert_eq(digest_after(type, cases[i][0], cases[i][1]),
                         digest_after(type, disguised, cases[i][1]), "%s", cases[i][0]);
        }
    }
}

WORLD_TEST(integration, a_result_that_overflows_changes_nothing)
{
    spawn_movers(f, ECS_F32);
    uint64_t before = ecs_world_digest(f->world);
    ASSERT_STATUS(update(f, "A.x + B.x * 1e33", "A.y + B.y * 1e33"), ECS_ERR_BAD_VALUE);
    cr_assert_eq(ecs_world_digest(f->world), before);
}
