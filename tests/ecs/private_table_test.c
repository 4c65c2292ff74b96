/* Entities with so many components that a change gives each a table of its own. */
#include "ecs/world.h"
#include "tests/ecs/wide.h"
#include "tests/support/rng.h"

enum {
    MANY = 4000,
    FEW_ENTITIES = 3,
    CROWD = VAST_TABLE + 50,
    TOGGLES = 2000,
};

static void toggle(fixture *f, ecs_entity entity, ecs_id component)
{
    insist_ok(ecs_get(f->world, entity, component) ? ecs_remove(f->world, entity, component)
                                                   : ecs_set(f->world, entity, component, NULL));
}

static const table *table_of(const fixture *f, ecs_entity entity)
{
    return world_table_of(f->world, entity_index_find(&f->world->entities, entity));
}

/* The entities are the first few, and take turns. */
static void toggle_in_step(fixture *f, ecs_id first, size_t count)
{
    for (ecs_id id = first; id < first + count; id++) {
        for (ecs_entity entity = 1; entity <= FEW_ENTITIES; entity++)
            toggle(f, entity, id);
    }
}

/* Spawns entities that share a vast table, and gives the id of its first component. */
static ecs_id populate(fixture *f, size_t entity_count, size_t width)
{
    ecs_id first = define_many(f, width);
    for (size_t i = 0; i < entity_count; i++)
        spawn_with_many(f, first, width);
    return first;
}

WORLD_TEST(private_table, entities_that_gain_and_lose_in_step_take_linear_work)
{
    ecs_id first = define_many(f, MANY);
    for (size_t i = 0; i < FEW_ENTITIES; i++)
        spawn_with_many(f, first, VAST_TABLE);
    for (size_t gains_then_losses = 0; gains_then_losses < 2; gains_then_losses++) {
        test_heap start = *f->heap;
        toggle_in_step(f, first + VAST_TABLE, MANY - VAST_TABLE);
        assert_linear_since(f, &start, (size_t)FEW_ENTITIES * MANY);
        assert_valid(f->world);
    }
}

WORLD_TEST(private_table, toggling_moves_a_sharer_once_and_rolls_back_with_no_memory)
{
    populate(f, FEW_ENTITIES, MANY);
    fingerprint before = fingerprint_of(f->world);
    ecs_transaction transaction = ecs_begin(f->world);
    for (size_t i = 0; i < TOGGLES; i++)
        toggle(f, 1, f->health);
    size_t moves = 0;
    for (size_t i = 0; i < f->world->log.entries.count; i++)
        moves += f->world->log.entries.items[i].kind == LOG_MOVE;
    cr_assert_eq(moves, 1);

    heap_fail_after(f->heap, 0);
    ecs_rollback(f->world, transaction);
    cr_assert_not(heap_recover(f->heap));
    assert_fingerprint(f->world, before);
    cr_assert_eq(count_spans(f->world, "C0"), 1);
}

WORLD_TEST(private_table, more_entities_than_columns_gain_in_any_order_without_moving)
{
    populate(f, CROWD, VAST_TABLE);
    for (ecs_entity entity = 1; entity <= CROWD; entity++)
        toggle(f, entity, f->frozen);

    uint64_t last_rank = f->world->tables.last_rank;
    for (ecs_entity entity = CROWD; entity > 0; entity--)
        toggle(f, entity, f->health);
    rng random = {1};
    for (size_t i = 0; i < TOGGLES; i++)
        toggle(f, 1 + rng_below(&random, CROWD), f->health);
    cr_assert_eq(f->world->tables.last_rank, last_rank, "a table was taken into use");
}

WORLD_TEST(private_table, newcomers_share_a_table_with_each_other_even_after_a_load)
{
    ecs_id first = populate(f, 1, VAST_TABLE + 1);
    toggle(f, 1, first + VAST_TABLE);
    ecs_world *saved = f->world;
    f->world = reloaded(saved, &(ecs_world_options){.allocator = &f->heap->allocator});
    ecs_world_destroy(saved);

    for (size_t i = 0; i < FEW_ENTITIES; i++)
        spawn_with_many(f, first, VAST_TABLE);
    cr_assert_eq(count_spans(f->world, "C0"), 2);
}

WORLD_TEST(private_table, format_1_has_it_as_a_table_of_no_rows)
{
    ecs_id first = populate(f, 1, VAST_TABLE + 1);
    toggle(f, 1, first + VAST_TABLE);
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_world_save(f->world, &saved));
    /* One entity, no rows, 256 components, and the first of their ids. */
    const unsigned char heading[] = {1, 0, 0x80, 0x02, (unsigned char)first};
    cr_assert_not_null(memmem(saved.data, saved.size, heading, sizeof heading));
    ecs_buffer_clear(&saved);
}

WORLD_TEST(private_table, entities_that_are_no_longer_vast_share_again)
{
    ecs_id first = populate(f, FEW_ENTITIES, VAST_TABLE + 1);
    toggle_in_step(f, first + 1, 1);
    cr_assert_eq(count_spans(f->world, "C0"), FEW_ENTITIES);
    toggle_in_step(f, first + 2, 1);
    cr_assert_eq(count_spans(f->world, "C0"), 1);
}

WORLD_TEST(private_table, columns_are_not_put_in_order_until_a_reader_asks)
{
    ecs_id first = populate(f, 1, MANY);
    toggle(f, 1, f->frozen);
    for (ecs_id id = first; id < first + MANY / 2; id++) {
        toggle(f, 1, id);
        toggle(f, 1, id);
        if (table_index(table_of(f, 1))->has_order)
            cr_assert_fail("a write has sorted the columns");
    }
    cr_assert_eq(column_id(table_nth_column(table_of(f, 1), 1)), first);
}

WORLD_TEST(private_table, room_for_columns_is_given_back)
{
    ecs_id first = populate(f, 1, MANY);
    for (ecs_id id = first + VAST_TABLE; id < first + MANY; id++)
        toggle(f, 1, id);
    cr_assert_leq(table_of(f, 1)->column_capacity, 4 * VAST_TABLE);
}
