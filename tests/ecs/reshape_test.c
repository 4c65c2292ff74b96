/* Entities with so many components that their tables gain and lose columns in place. */
#include "ecs/base/hash.h"
#include "ecs/storage/table.h"
#include "tests/ecs/wide.h"
#include "tests/support/mirror.h"
#include "tests/support/rng.h"

enum {
    MANY = 2000,
    SHUFFLING_STEP = 777, /* shares no factor with MANY */

    CHANGING = 5,
    WIDE_ENTITIES = 6,
    CROWD = 2 * WIDE_TABLE,
};

static ecs_id shuffled(ecs_id first, size_t i)
{
    return first + (ecs_id)(i * SHUFFLING_STEP % MANY);
}

static void gain_many(fixture *f, ecs_entity entity, ecs_id first)
{
    for (size_t i = 0; i < MANY; i++)
        insist_ok(ecs_set(f->world, entity, shuffled(first, i), &(ecs_id){shuffled(first, i)}));
}

static void lose_many(fixture *f, ecs_entity entity, ecs_id first)
{
    for (ecs_id id = first; id < first + MANY; id++) {
        if (number_in(ecs_get(f->world, entity, id)) != (int32_t)id)
            cr_assert_fail("component %u has another's value", id);
        insist_ok(ecs_remove(f->world, entity, id));
    }
}

static ecs_entity spawn_wide(fixture *f, ecs_id first, size_t count)
{
    ecs_entity entity = spawn(f, NULL);
    for (ecs_id id = first; id < first + count; id++)
        insist_ok(ecs_set(f->world, entity, id, NULL));
    return entity;
}

WORLD_TEST(reshape, lone_gains_and_losses_take_linear_work)
{
    ecs_id first = define_many(f, MANY);
    ecs_entity entity = spawn(f, NULL);
    test_heap start = *f->heap;
    gain_many(f, entity, first);
    assert_linear_since(f, &start, MANY);

    start = *f->heap;
    lose_many(f, entity, first);
    assert_linear_since(f, &start, MANY);
}

WORLD_TEST(reshape, so_do_those_in_a_transaction_which_rolls_back_with_no_memory)
{
    ecs_id first = define_many(f, MANY);
    ecs_entity entity = spawn(f, NULL);
    fingerprint bare = fingerprint_of(f->world);
    test_heap start = *f->heap;
    ecs_transaction gains = ecs_begin(f->world);
    gain_many(f, entity, first);
    fingerprint full = fingerprint_of(f->world);
    ecs_transaction losses = ecs_begin(f->world);
    lose_many(f, entity, first);
    assert_linear_since(f, &start, (size_t)2 * MANY);

    heap_fail_after(f->heap, 0);
    ecs_rollback(f->world, losses);
    cr_assert_not(heap_recover(f->heap));
    assert_fingerprint(f->world, full);
    ecs_rollback(f->world, gains);
    assert_fingerprint(f->world, bare);
}

WORLD_TEST(reshape, so_does_undefining_what_one_entity_has)
{
    ecs_id first = define_many(f, MANY);
    gain_many(f, spawn(f, NULL), first);
    test_heap start = *f->heap;
    for (size_t i = 0; i < MANY; i++)
        insist_ok(ecs_undefine(f->world, shuffled(first, i), NULL));
    assert_linear_since(f, &start, MANY);
}

WORLD_TEST(reshape, entities_that_come_to_have_the_same_components_share_a_table)
{
    ecs_id first = define_many(f, VAST_TABLE);
    test_heap start = *f->heap;
    ecs_transaction transaction = ecs_begin(f->world);
    for (size_t i = 0; i < WIDE_ENTITIES; i++)
        spawn_wide(f, first, VAST_TABLE);
    assert_linear_since(f, &start, (size_t)WIDE_ENTITIES * VAST_TABLE);
    ASSERT_OK(ecs_commit(f->world, transaction));
    cr_assert_eq(count_spans(f->world, "C0"), 1);
}

WORLD_TEST(reshape, a_dropped_column_comes_back_to_a_table_that_has_grown)
{
    ecs_id first = define_many(f, WIDE_TABLE + 1);
    ecs_entity entity = spawn_wide(f, first, WIDE_TABLE + 1);
    fingerprint before = fingerprint_of(f->world);
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_OK(ecs_remove(f->world, entity, first + WIDE_TABLE));
    for (size_t i = 0; i < CROWD; i++)
        spawn_wide(f, first, WIDE_TABLE);
    ecs_rollback(f->world, transaction);
    assert_fingerprint(f->world, before);
}

WORLD_TEST(reshape, those_who_left_keep_their_unsaved_values_when_the_last_loses_the_column)
{
    ecs_id first = define_many(f, WIDE_TABLE);
    for (size_t i = 0; i < CROWD; i++)
        set_health(f, spawn_wide(f, first, WIDE_TABLE), 0);
    ecs_world *replica = reloaded(f->world, NULL);
    mirror heard = {{"Health"}};
    mirror_catch_up(&heard, f->world);

    ecs_transaction transaction = ecs_begin(f->world);
    for (ecs_entity entity = 1; entity <= CROWD; entity++) {
        void *health;
        insist_ok(ecs_edit(f->world, entity, f->health, &health));
        *(int32_t *)health = 7;
    }
    for (ecs_entity entity = 2; entity <= CROWD; entity++)
        insist_ok(ecs_set(f->world, entity, f->frozen, NULL));
    ASSERT_OK(ecs_remove(f->world, 1, f->health));
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_changes_save(f->world, &saved));
    ASSERT_OK(ecs_changes_visit(f->world, mirror_hear, &heard));
    ASSERT_OK(ecs_commit(f->world, transaction));

    assert_mirrors(&heard, f->world);
    ASSERT_OK(ecs_changes_apply(replica, saved.data, saved.size));
    cr_assert_eq(ecs_world_digest(replica), ecs_world_digest(f->world));
    ecs_buffer_clear(&saved);
    ecs_world_destroy(replica);
}

static void toggle_at_random(ecs_world *world, rng *random, ecs_id first)
{
    for (size_t left = rng_below(random, 12); left > 0; left--) {
        ecs_entity entity = 1 + rng_below(random, WIDE_ENTITIES);
        ecs_id id = first + (ecs_id)rng_below(random, CHANGING);
        insist_ok(ecs_get(world, entity, id) ? ecs_remove(world, entity, id)
                                             : ecs_set(world, entity, id, NULL));
    }
}

static void run_round(ecs_world *world, rng random, ecs_id first)
{
    toggle_at_random(world, &random, first);
    ecs_transaction kept = ecs_begin(world);
    toggle_at_random(world, &random, first);
    ecs_transaction undone = ecs_begin(world);
    toggle_at_random(world, &random, first);
    ecs_rollback(world, undone);
    toggle_at_random(world, &random, first);
    ASSERT_OK(ecs_commit(world, kept));
}

static bool hash_in_order(void *context, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)context = hash_mix(*(uint64_t *)context + entities[i]);
    return true;
}

static uint64_t order_of_matches(ecs_world *world)
{
    static const char *const queries[] = {"", "C0", "C1", "C2", "C3", "C4"};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        insist_ok(visit_matches(world, queries[i], hash_in_order, &hash));
    return hash;
}

/* The narrowest entities fall just short of `width`. */
static void compare_with_loaded(fixture *f, size_t width, uint64_t rounds)
{
    size_t widest = width + CHANGING - 1;
    ecs_id first = define_many(f, widest);
    for (size_t i = 0; i < WIDE_ENTITIES; i++)
        spawn_with_many(f, first, widest);
    for (uint64_t seed = 0; seed < rounds; seed++) {
        ecs_world *loaded = reloaded(f->world, NULL);
        run_round(f->world, (rng){seed}, first);
        run_round(loaded, (rng){seed}, first);
        assert_valid(f->world);
        cr_assert_eq(order_of_matches(loaded), order_of_matches(f->world), "seed %d", (int)seed);
        ecs_world_destroy(loaded);
    }
}

WORLD_TEST(reshape, a_loaded_world_goes_on_in_the_same_order)
{
    compare_with_loaded(f, WIDE_TABLE, 300);
}

WORLD_TEST(reshape, so_does_one_with_private_tables)
{
    compare_with_loaded(f, VAST_TABLE, 60);
}
