/* Editing values in place, on both sides of the point where a column is saved whole. */
#include "ecs/base/buffer.h"
#include "tests/support/mirror.h"
#include "tests/support/rng.h"

enum {
    CROWD = 96,
    ABSENT = -1,
    MOST_DEPTH = 4,
};

/* The first entities of a world are 1, 2 and so on. */
typedef struct {
    int32_t of[CROWD + 1];
} healths;

static void spawn_crowd(fixture *f)
{
    for (int i = 0; i < CROWD; i++)
        set_health(f, spawn(f, NULL), 0);
}

static void edit(fixture *f, ecs_entity entity, int32_t health)
{
    void *value;
    if (ecs_edit(f->world, entity, f->health, &value) != ECS_OK)
        cr_assert_fail("%s", ecs_last_error(f->world)->message);
    *(int32_t *)value = health;
}

static void edit_all(fixture *f, int32_t health)
{
    for (ecs_entity entity = 1; entity <= CROWD; entity++) {
        if (ecs_get(f->world, entity, f->health))
            edit(f, entity, health);
    }
}

static healths healths_in(const fixture *f)
{
    healths found = {0};
    for (ecs_entity entity = 1; entity <= CROWD; entity++) {
        const int32_t *value = ecs_get(f->world, entity, f->health);
        found.of[entity] = value ? *value : ABSENT;
    }
    return found;
}

static void assert_healths(const fixture *f, const healths *expected)
{
    healths found = healths_in(f);
    cr_assert_arr_eq(&found, expected, sizeof found);
}

static mirror mirror_of_healths(const fixture *f)
{
    mirror copy = {{"Health"}};
    mirror_catch_up(&copy, f->world);
    return copy;
}

WORLD_TEST(edit, it_needs_a_transaction_and_a_present_component_without_texts)
{
    ecs_entity bob = spawn(f, "bob");
    set_health(f, bob, 1);
    set_label(f, bob, "text");
    ASSERT_OK(ecs_set(f->world, bob, f->frozen, NULL));
    void *value;
    ASSERT_STATUS(ecs_edit(f->world, bob, f->health, &value), ECS_ERR_BUSY);

    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_STATUS(ecs_edit(f->world, bob, f->position, &value), ECS_ERR_INVALID);
    ASSERT_STATUS(ecs_edit(f->world, bob, f->label, &value), ECS_ERR_INVALID);
    ASSERT_STATUS(ecs_edit(f->world, bob, f->likes, &value), ECS_ERR_INVALID);
    ASSERT_STATUS(ecs_edit(f->world, bob + 1, f->health, &value), ECS_ERR_NO_ENTITY);
    ecs_defer_begin(f->world);
    ASSERT_STATUS(ecs_edit(f->world, bob, f->health, &value), ECS_ERR_BUSY);
    ASSERT_OK(ecs_defer_end(f->world));
    ASSERT_OK(ecs_edit(f->world, bob, f->frozen, &value));
    cr_assert_not(ecs_has_written(f->world, transaction));
    ASSERT_OK(ecs_commit(f->world, transaction));
}

WORLD_TEST(edit, each_depth_is_rolled_back_alone)
{
    spawn_crowd(f);
    ecs_transaction open[MOST_DEPTH];
    healths before[MOST_DEPTH];
    for (int depth = 0; depth < MOST_DEPTH; depth++) {
        before[depth] = healths_in(f);
        open[depth] = ecs_begin(f->world);
        edit_all(f, depth + 1);
    }
    for (int depth = MOST_DEPTH; depth-- > 0;) {
        edit_all(f, 9); /* after the inner rollback has dropped its saved column */
        ecs_rollback(f->world, open[depth]);
        assert_healths(f, &before[depth]);
    }
}

WORLD_TEST(edit, a_value_that_ends_as_it_was_is_no_change)
{
    spawn_crowd(f);
    mirror heard = mirror_of_healths(f);
    ecs_transaction transaction = ecs_begin(f->world);
    edit_all(f, 5);
    edit_all(f, 0);
    edit(f, CROWD, 7);
    ASSERT_OK(ecs_changes_visit(f->world, mirror_hear, &heard));
    ASSERT_OK(ecs_commit(f->world, transaction));
    assert_mirrors(&heard, f->world);
    cr_assert_eq(health_of(f, CROWD), 7);
}

WORLD_TEST(edit, hooks_hear_of_edits_that_follow_an_early_run)
{
    spawn_crowd(f);
    mirror heard = mirror_of_healths(f);
    ASSERT_OK(
        ecs_hooks_set(f->world, f->health, &(ecs_hooks){.on_set = mirror_hook, .context = &heard}));
    ecs_transaction transaction = ecs_begin(f->world);
    edit_all(f, 1);
    ASSERT_OK(ecs_hooks_run(f->world));
    assert_mirrors(&heard, f->world);
    edit(f, 3, 2);
    ASSERT_OK(ecs_commit(f->world, transaction));
    assert_mirrors(&heard, f->world);
}

static void count_down(ecs_world *world, const ecs_change *change, void *context)
{
    (void)world;
    if (number_in(change->after) > 1)
        edit(context, change->entity, number_in(change->after) - 1);
}

WORLD_TEST(edit, what_a_hook_edits_runs_hooks_again)
{
    spawn_crowd(f);
    ASSERT_OK(ecs_hooks_set(f->world, f->health, &(ecs_hooks){.on_set = count_down, .context = f}));
    ecs_transaction transaction = ecs_begin(f->world);
    edit_all(f, 5);
    ASSERT_OK(ecs_commit(f->world, transaction));
    for (ecs_entity entity = 1; entity <= CROWD; entity++)
        cr_assert_eq(health_of(f, entity), 1);
}

WORLD_TEST(edit, without_memory_it_fails_and_the_rest_rolls_back)
{
    spawn_crowd(f);
    healths before = healths_in(f);
    for (size_t allowed = 0;; allowed++) {
        ecs_transaction transaction = ecs_begin(f->world);
        heap_fail_once(f->heap, allowed);
        for (ecs_entity entity = 1; entity <= CROWD; entity++) {
            void *value;
            if (ecs_edit(f->world, entity, f->health, &value) == ECS_OK)
                *(int32_t *)value = 1;
        }
        bool was_refused = heap_recover(f->heap);
        ecs_rollback(f->world, transaction);
        assert_healths(f, &before);
        if (!was_refused) {
            cr_assert_gt(allowed, 0, "no allocation was exercised");
            return;
        }
    }
}

static void move_somebody(fixture *f, rng *random, ecs_entity entity)
{
    size_t choice = rng_below(random, 40);
    if (choice < 12)
        ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
    else if (choice < 32)
        ASSERT_OK(ecs_remove(f->world, entity, f->frozen));
    else if (choice < 34)
        ASSERT_OK(ecs_remove(f->world, entity, f->health));
    else if (choice < 39)
        set_health(f, entity, 3);
    else
        delete_entity(f, entity);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH
static void write_at_random(fixture *f, rng *random, int depth, bool moves)
{
    for (size_t left = rng_below(random, 6); left > 0; left--) {
        size_t choice = rng_below(random, 4);
        ecs_entity entity = 1 + rng_below(random, CROWD);
        if (choice == 0 && depth < MOST_DEPTH) {
            healths before = healths_in(f);
            ecs_transaction inner = ecs_begin(f->world);
            write_at_random(f, random, depth + 1, moves);
            if (rng_one_in(random, 2)) {
                ASSERT_OK(ecs_commit(f->world, inner));
                continue;
            }
            ecs_rollback(f->world, inner);
            assert_healths(f, &before);
        } else if (choice == 1 && moves && ecs_is_alive(f->world, entity)) {
            move_somebody(f, random, entity);
        }
        for (size_t edits = rng_below(random, 80); choice > 1 && edits > 0; edits--) {
            entity = 1 + rng_below(random, CROWD);
            if (ecs_get(f->world, entity, f->health))
                edit(f, entity, (int32_t)rng_below(random, 3));
        }
    }
}

/* Postpones the open transaction or its values, or brings the replica up to date and says so. */
static bool journal(fixture *f, ecs_world *replica, rng *random)
{
    if (!rng_one_in(random, 4) && ecs_changes_postpone(f->world) == ECS_OK)
        return false;
    bool is_whole = rng_one_in(random, 2);
    ecs_buffer saved = {0};
    ASSERT_OK((is_whole ? ecs_changes_save : ecs_changes_save_structure)(f->world, &saved));
    if (saved.size > 0)
        ASSERT_OK(ecs_changes_apply(replica, saved.data, saved.size));
    ecs_buffer_clear(&saved);
    return is_whole;
}

Test(edit, random_edits_among_moves_reach_net_change_hooks_and_the_journal)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        fixture *f = fixture_create();
        rng random = {seed};
        spawn_crowd(f);
        ecs_world *replica = reloaded(f->world, NULL);
        mirror visited = mirror_of_healths(f);
        mirror hooked = visited;
        ecs_hooks hooks = {mirror_hook, mirror_hook, mirror_hook, .context = &hooked};
        ASSERT_OK(ecs_hooks_set(f->world, f->health, seed % 2 ? &hooks : NULL));
        for (int done = 0; done < 30; done++) {
            ecs_transaction transaction = ecs_begin(f->world);
            write_at_random(f, &random, 1, rng_one_in(&random, 2));
            ASSERT_OK(ecs_changes_visit(f->world, mirror_hear, &visited));
            bool is_saved = journal(f, replica, &random);
            ASSERT_OK(ecs_commit(f->world, transaction));
            assert_mirrors(&visited, f->world);
            assert_mirrors(seed % 2 ? &hooked : &visited, f->world);
            cr_assert(!is_saved || ecs_world_digest(replica) == ecs_world_digest(f->world),
                      "seed %d, transaction %d", (int)seed, done);
        }
        ecs_world_destroy(replica);
        fixture_destroy(f);
    }
}

Test(edit, rows_that_were_edited_before_their_column_was_saved_whole_are_journalled_once)
{
    for (int is_postponed = 0; is_postponed <= 1; is_postponed++) {
        fixture *f = fixture_create();
        spawn_crowd(f);
        ecs_transaction transaction = ecs_begin(f->world);
        edit_all(f, 1);
        if (is_postponed) {
            ASSERT_OK(ecs_changes_postpone(f->world));
            ASSERT_OK(ecs_commit(f->world, transaction));
            transaction = ecs_begin(f->world);
        }
        ecs_buffer saved = {0};
        ASSERT_OK(ecs_changes_save(f->world, &saved));
        const size_t heading = 3;
        cr_assert_eq(saved.size, heading + CROWD * (1 + sizeof(int32_t)));
        ecs_buffer_clear(&saved);
        ASSERT_OK(ecs_commit(f->world, transaction));
        fixture_destroy(f);
    }
}

WORLD_TEST(edit, a_column_is_read_as_format_1_has_it)
{
    spawn_crowd(f);
    const unsigned char delta[] = {
        10,   (unsigned char)f->health,
        3, /* a column of three rows */
        0xa0, 0x01,
        7,    0,
        0,    0, /* 80 forwards */
        2,    8,
        0,    0,
        0, /* 1 forwards */
        5,    0,
        1,    0,
        0, /* 3 backwards */
    };
    ASSERT_OK(ecs_changes_apply(f->world, delta, sizeof delta));
    assert_healths(f, &(healths){{[78] = 256, [80] = 7, [81] = 8}});
}
