/* A table's values as arrays: ecs_locate() and ecs_edit_range(). */
#include "tests/support/fixture.h"

enum {
    CROWD = 100,
};

/* Entities 1 to CROWD, each with its number as its health. The odd ones are in another table. */
static void spawn_crowd(fixture *f)
{
    for (int32_t number = 1; number <= CROWD; number++) {
        ecs_entity entity = spawn(f, NULL);
        set_health(f, entity, number);
        if (number % 2)
            ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
    }
}

WORLD_TEST(rows, a_location_leads_to_the_values_of_its_whole_table)
{
    spawn_crowd(f);
    delete_entity(f, 4);
    cr_assert_null(ecs_locate(f->world, 4).entities);

    ecs_location at = ecs_locate(f->world, 10);
    cr_assert_eq(at.count, CROWD / 2 - 1);
    cr_assert_eq(at.entities[at.row], 10);
    cr_assert_neq(ecs_locate(f->world, 11).entities, at.entities);
    const int32_t *healths = (const int32_t *)ecs_get(f->world, 10, f->health) - at.row;
    for (uint32_t row = 0; row < at.count; row++)
        cr_assert_eq((ecs_entity)healths[row], at.entities[row]);
}

/* Overwrites all that it is given, and gives how many values that is. */
static size_t clear_range(fixture *f, ecs_entity entity)
{
    ecs_range range;
    ASSERT_OK(ecs_edit_range(f->world, entity, f->health, &range));
    int32_t *healths = range.start;
    for (size_t i = 0; i < range.size / sizeof *healths; i++)
        healths[i] = 0;
    cr_assert_eq(health_of(f, entity), 0);
    return range.size / sizeof *healths;
}

WORLD_TEST(rows, a_range_grows_to_the_column_and_all_of_it_rolls_back)
{
    spawn_crowd(f);
    for (ecs_entity last = 2; last <= CROWD; last += 2) {
        ecs_transaction transaction = ecs_begin(f->world);
        cr_assert_eq(clear_range(f, 2), 1);
        size_t cleared = 0;
        for (ecs_entity entity = 2; entity <= last; entity += 2)
            cleared = clear_range(f, entity);
        cr_assert(last < CROWD || cleared == CROWD / 2);
        ecs_rollback(f->world, transaction);
        for (int32_t number = 1; number <= CROWD; number++)
            cr_assert_eq(health_of(f, (ecs_entity)number), number);
    }
}

WORLD_TEST(rows, a_range_is_refused_as_an_edit_is)
{
    spawn_crowd(f);
    ecs_range range;
    ASSERT_STATUS(ecs_edit_range(f->world, 1, f->health, &range), ECS_ERR_BUSY);
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_STATUS(ecs_edit_range(f->world, 1, f->position, &range), ECS_ERR_INVALID);
    ASSERT_STATUS(ecs_edit_range(f->world, CROWD + 1, f->health, &range), ECS_ERR_NO_ENTITY);
    ecs_rollback(f->world, transaction);
}
