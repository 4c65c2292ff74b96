#include "server/room/shared_space.h"

#include <time.h>

shared_space *shared_space_find(const worker *owner, const char *name)
{
    char *found = map_find_name(&owner->id_spaces, name);
    return found ? CONTAINER_OF(found, shared_space, name) : NULL;
}

static void destroy(shared_space *space)
{
    ecs_id_space_destroy(space->ids);
    memory_free_named(NULL, space, offsetof(shared_space, name));
}

shared_space *shared_space_add(worker *owner, const char *name, bool is_durable)
{
    shared_space *space = memory_named(NULL, offsetof(shared_space, name), name);
    if (!space)
        return NULL;
    if (ecs_id_space_create(NULL, &space->ids) != ECS_OK ||
        !map_reserve(NULL, &owner->id_spaces, 1)) {
        destroy(space);
        return NULL;
    }
    space->owner = owner;
    space->is_durable = is_durable;
    map_insert_name(&owner->id_spaces, space->name);
    return space;
}

static void forget(shared_space *space)
{
    map_remove_name(&space->owner->id_spaces, space->name);
    destroy(space);
}

static ecs_status save_whole(void *ids, ecs_buffer *out)
{
    return ecs_id_space_save(ids, out);
}

static ecs_status save_changes(void *ids, ecs_buffer *out)
{
    return ecs_id_space_save_changes(ids, out);
}

bool shared_space_store(shared_space *space)
{
    if (space->is_stored)
        return true;
    worker *owner = space->owner;
    stream_identity identity = {atomic_fetch_add(&owner->shared->last_stream, 1) + 1,
                                STREAM_ID_SPACE, space->name, NULL};
    space->is_stored =
        stream_create(&space->stored, &owner->log, &identity, save_whole, space->ids);
    return space->is_stored;
}

shared_space *shared_space_enter(worker *owner, const char *name, bool is_durable, rpc_error *error)
{
    shared_space *space = shared_space_find(owner, name);
    if (!space)
        space = shared_space_add(owner, name, is_durable);
    if (!space)
        (void)rpc_fail_no_memory(error);
    else if (space->is_damaged)
        rpc_set_error(error, RPC_STORAGE, "the stored id_space \"%s\" is damaged", name);
    else if (space->is_durable != is_durable)
        rpc_set_error(error, RPC_CONFLICT, "the rooms of id_space \"%s\" %s durable", name,
                      is_durable ? "cannot be" : "must be");
    if (error->kind)
        return NULL;
    space->room_count++;
    return space;
}

void shared_space_leave(shared_space *space)
{
    if (--space->room_count == 0 && !space->is_stored)
        forget(space);
}

bool shared_space_journal(shared_space *space)
{
    return !space->is_durable || space->is_damaged ||
           stream_append(&space->stored, (moment){0}, save_changes, space->ids);
}

void shared_space_compact(shared_space *space)
{
    snapshot_info info = {.created_at = (uint64_t)time(NULL)};
    if (space->is_durable &&
        stream_wants_snapshot(&space->stored, space->owner->shared->settings->snapshot_after))
        stream_snapshot(&space->stored, &info, save_whole, space->ids); /* or next time */
}

void shared_spaces_clear(worker *owner)
{
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&owner->id_spaces, &cursor));)
        destroy(CONTAINER_OF(entry->pointer, shared_space, name));
    map_clear(NULL, &owner->id_spaces);
}
