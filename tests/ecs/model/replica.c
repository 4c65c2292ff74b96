/* Feeds a replica, and asserts that it matches its original. */
#include "tests/ecs/model/replica.h"

#include "tests/support/inspect.h"

static void copy_space(replica *copy, ecs_id_space *space,
                       ecs_status (*save)(ecs_id_space *space, ecs_buffer *out))
{
    ecs_buffer saved = {0};
    ASSERT_OK(save(space, &saved));
    if (saved.size > 0)
        ASSERT_OK(ecs_id_space_apply(copy->options.id_space, saved.data, saved.size));
    ecs_buffer_clear(&saved);
}

void replica_reload(replica *copy, ecs_world *original, ecs_id_space *space)
{
    replica_clear(copy);
    if (space) {
        ASSERT_OK(ecs_id_space_create(NULL, &copy->options.id_space));
        copy_space(copy, space, ecs_id_space_save);
    }
    copy->world = reloaded(original, &copy->options);
    assert_fingerprint(copy->world, fingerprint_of(original));
}

void replica_follow(replica *copy, ecs_world *original, ecs_id_space *space,
                    const ecs_buffer *changes)
{
    if (space)
        copy_space(copy, space, ecs_id_space_save_changes);
    if (changes->size > 0) {
        cr_assert_eq(ecs_changes_apply(copy->world, changes->data, changes->size), ECS_OK, "%s",
                     ecs_last_error(copy->world)->message);
    }
    assert_valid(copy->world);
    cr_assert_eq(ecs_world_digest(copy->world), ecs_world_digest(original));
    cr_assert_eq(peek_next_handle(copy->world), peek_next_handle(original));
}

void replica_clear(replica *copy)
{
    if (copy->world)
        ecs_world_destroy(copy->world);
    if (copy->options.id_space)
        ecs_id_space_destroy(copy->options.id_space);
    *copy = (replica){0};
}
