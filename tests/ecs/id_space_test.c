/* Worlds that draw their handles from one sequence. */
#include "tests/support/fixture.h"

typedef struct {
    ecs_id_space *space;
    fixture *left;
    fixture *right;
} neighbours;

static neighbours neighbours_create(void)
{
    neighbours n;
    ASSERT_OK(ecs_id_space_create(NULL, &n.space));
    n.left = fixture_create_with((ecs_world_options){.id_space = n.space});
    n.right = fixture_create_with((ecs_world_options){.id_space = n.space});
    return n;
}

static void neighbours_destroy(neighbours n)
{
    fixture_destroy(n.left);
    fixture_destroy(n.right);
    ecs_id_space_destroy(n.space);
}

/* Applies the bytes to `space`, and frees them. */
static void apply_saved(ecs_id_space *space, ecs_buffer *saved)
{
    for (size_t size = 1; size < saved->size; size++)
        ASSERT_STATUS(ecs_id_space_apply(space, saved->data, size), ECS_ERR_CORRUPT);
    ASSERT_OK(ecs_id_space_apply(space, saved->data, saved->size));
    ecs_buffer_clear(saved);
}

Test(id_space, a_handle_is_alive_in_one_world_only)
{
    neighbours n = neighbours_create();
    cr_assert_eq(spawn(n.left, NULL), 1);
    cr_assert_eq(spawn(n.right, NULL), 2);
    cr_assert_not(ecs_is_alive(n.left->world, 2) || ecs_is_alive(n.right->world, 1));

    delete_entity(n.left, 1);
    cr_assert_eq(spawn(n.right, NULL), 1 + (UINT64_C(1) << 32));
    neighbours_destroy(n);
}

Test(id_space, an_uncommitted_spawn_holds_up_only_spawns_and_deletions)
{
    neighbours n = neighbours_create();
    ecs_entity resident = spawn(n.right, NULL);
    ecs_transaction transaction = ecs_begin(n.left->world);
    ecs_entity withdrawn = spawn(n.left, NULL);

    ASSERT_STATUS(ecs_spawn(n.right->world, NULL, NULL), ECS_ERR_BUSY);
    ASSERT_STATUS(ecs_delete(n.right->world, resident, NULL), ECS_ERR_BUSY);
    ASSERT_STATUS(ecs_world_reset(n.right->world), ECS_ERR_BUSY);
    set_health(n.right, resident, 1);

    ecs_rollback(n.left->world, transaction);
    cr_assert_eq(spawn(n.right, NULL), withdrawn);
    neighbours_destroy(n);
}

Test(id_space, retired_indexes_are_not_reused)
{
    neighbours n = neighbours_create();
    delete_entity(n.left, spawn(n.left, NULL));
    ecs_id_space_retire_free(n.space);
    cr_assert_eq(spawn(n.left, NULL), 2);
    neighbours_destroy(n);
}

static void assert_continues_alike(ecs_world *world, ecs_id_space *restored)
{
    ecs_world *copy = reloaded(world, &(ecs_world_options){.id_space = restored});
    assert_fingerprint(copy, fingerprint_of(world));
    ecs_world_destroy(copy);
}

Test(id_space, a_save_and_its_changes_restore_the_sequence)
{
    neighbours n = neighbours_create();
    ecs_id_space *restored;
    ASSERT_OK(ecs_id_space_create(NULL, &restored));
    ecs_buffer saved = {0};

    fixture_populate(n.left);
    ASSERT_OK(ecs_id_space_save(n.space, &saved));
    apply_saved(restored, &saved);
    ASSERT_OK(ecs_id_space_save_changes(n.space, &saved));
    cr_assert_eq(saved.size, 0);

    fixture_populate(n.right);
    delete_entity(n.left, named(n.left, "ship"));
    ASSERT_OK(ecs_id_space_save_changes(n.space, &saved));
    apply_saved(restored, &saved);

    assert_continues_alike(n.left->world, restored);
    ecs_id_space_destroy(restored);
    neighbours_destroy(n);
}

Test(id_space, rolling_back_saved_changes_is_a_change_of_its_own)
{
    neighbours n = neighbours_create();
    ecs_id_space *restored;
    ASSERT_OK(ecs_id_space_create(NULL, &restored));
    ecs_buffer saved = {0};
    ecs_entity resident = spawn(n.left, NULL);

    ecs_transaction transaction = ecs_begin(n.left->world);
    spawn(n.left, NULL);
    delete_entity(n.left, resident);
    ASSERT_OK(ecs_id_space_save_changes(n.space, &saved));
    apply_saved(restored, &saved);
    ecs_rollback(n.left->world, transaction);
    ASSERT_OK(ecs_id_space_save_changes(n.space, &saved));
    apply_saved(restored, &saved);

    assert_continues_alike(n.left->world, restored);
    ecs_id_space_destroy(restored);
    neighbours_destroy(n);
}

Test(id_space, a_world_loads_only_with_the_kind_of_space_it_was_saved_with)
{
    neighbours n = neighbours_create();
    fixture *alone = fixture_create();
    const struct {
        ecs_world *world;
        ecs_world_options options;
    } mismatches[] = {{n.left->world, {0}}, {alone->world, {.id_space = n.space}}};

    for (size_t i = 0; i < COUNT_OF(mismatches); i++) {
        ecs_buffer saved = {0};
        ecs_world *loaded;
        ASSERT_OK(ecs_world_save(mismatches[i].world, &saved));
        ASSERT_STATUS(ecs_world_load(&mismatches[i].options, saved.data, saved.size, &loaded, NULL),
                      ECS_ERR_INVALID);
        ecs_buffer_clear(&saved);
    }
    fixture_destroy(alone);
    neighbours_destroy(n);
}
