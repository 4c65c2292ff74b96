#include "ecs/storage/id_space.h"

ecs_status ecs_id_space_create(const ecs_allocator *allocator, ecs_id_space **space)
{
    *space = memory_zeroed(allocator, sizeof **space);
    if (!*space)
        return ECS_ERR_NO_MEMORY;
    (*space)->allocator = allocator;
    return ECS_OK;
}

void ecs_id_space_destroy(ecs_id_space *space)
{
    if (!space)
        return;
    ARRAY_CLEAR(space->allocator, &space->reusable);
    memory_free(space->allocator, space, sizeof *space);
}

void ecs_id_space_retire_free(ecs_id_space *space)
{
    if (space->borrower || space->reusable.count == 0)
        return;
    ARRAY_CLEAR(space->allocator, &space->reusable);
    space->untouched = 0;
    space->changed = true;
}

uint32_t ecs_id_space_last_index(const ecs_id_space *space)
{
    return space->last_index;
}

void ecs_id_space_skip(ecs_id_space *space, uint32_t last_index)
{
    ECS_ASSERT(!space->borrower);
    ecs_id_space_retire_free(space);
    space->last_index = last_index > space->last_index ? last_index : space->last_index;
    space->last_retired = space->last_index;
    space->changed = true;
}

static void pop(ecs_id_space *space)
{
    space->untouched = size_min(space->untouched, --space->reusable.count);
}

static bool is_last_version(const ecs_id_space *space, ecs_entity handle)
{
    return handle + HANDLE_VERSION_STEP > HANDLE_MAX || (uint32_t)handle <= space->last_retired;
}

ecs_entity id_space_next(const ecs_id_space *space)
{
    if (space->reusable.count > 0)
        return space->reusable.items[space->reusable.count - 1];
    return space->last_index < UINT32_MAX ? space->last_index + 1 : 0;
}

void id_space_take(ecs_id_space *space)
{
    space->changed = true;
    if (space->reusable.count > 0)
        pop(space);
    else
        space->last_index++;
}

void id_space_undo_take(ecs_id_space *space, ecs_entity handle)
{
    space->changed = true;
    if (handle < HANDLE_VERSION_STEP)
        space->last_index--;
    else
        ARRAY_APPEND(&space->reusable, handle);
}

bool id_space_reserve(ecs_id_space *space, size_t releases)
{
    return ARRAY_RESERVE(space->allocator, &space->reusable, releases);
}

bool id_space_release(ecs_id_space *space, ecs_entity handle)
{
    space->changed = true;
    return is_last_version(space, handle) ||
           ARRAY_PUSH(space->allocator, &space->reusable, handle + HANDLE_VERSION_STEP);
}

void id_space_undo_release(ecs_id_space *space, ecs_entity handle)
{
    space->changed = true;
    if (!is_last_version(space, handle))
        pop(space);
}

void id_space_encode(const ecs_id_space *space, bool whole, ecs_buffer *out)
{
    size_t kept = whole ? 0 : space->untouched;
    encode_number(out, space->last_index);
    encode_number(out, kept);
    encode_number(out, space->reusable.count - kept);
    for (size_t i = kept; i < space->reusable.count; i++)
        encode_number(out, space->reusable.items[i]);
    if (space->last_retired > 0)
        encode_number(out, space->last_retired);
}

void id_space_checkpoint(ecs_id_space *space)
{
    space->untouched = space->reusable.count;
    space->changed = false;
}

/* Reads the rest, and keeps only what follows the handles. */
static bool check_rest(decoder in, size_t count, uint32_t last_index, uint32_t *last_retired)
{
    for (size_t i = 0; i < count; i++) {
        ecs_entity handle = decode_number(&in, HANDLE_MAX);
        uint32_t index = (uint32_t)handle;
        if (handle < HANDLE_VERSION_STEP || index == 0 || index > last_index)
            return false;
    }
    *last_retired = in.left > 0 ? (uint32_t)decode_number(&in, last_index) : 0;
    return !in.failed && in.left == 0;
}

ecs_status id_space_decode(ecs_id_space *space, decoder *in)
{
    uint32_t last_index = (uint32_t)decode_number(in, UINT32_MAX);
    size_t kept = decode_number(in, space->reusable.count);
    size_t count = decode_count(in);
    uint32_t last_retired;
    if (!check_rest(*in, count, last_index, &last_retired))
        return ECS_ERR_CORRUPT;
    if (!ARRAY_RESERVE(space->allocator, &space->reusable, count))
        return ECS_ERR_NO_MEMORY;

    space->last_index = last_index;
    space->reusable.count = kept;
    for (size_t i = 0; i < count; i++)
        ARRAY_APPEND(&space->reusable, decode_number(in, HANDLE_MAX));
    decode_raw(in, in->left);
    space->last_retired = last_retired;
    id_space_checkpoint(space);
    return ECS_OK;
}

static ecs_status save(ecs_id_space *space, bool whole, ecs_buffer *out)
{
    size_t start = out->size;
    if (whole || space->changed)
        id_space_encode(space, whole, out);
    if (!buffer_settle(out, start))
        return ECS_ERR_NO_MEMORY;
    id_space_checkpoint(space);
    return ECS_OK;
}

ecs_status ecs_id_space_save(ecs_id_space *space, ecs_buffer *out)
{
    return save(space, true, out);
}

ecs_status ecs_id_space_save_changes(ecs_id_space *space, ecs_buffer *out)
{
    return save(space, false, out);
}

ecs_status ecs_id_space_apply(ecs_id_space *space, const void *bytes, size_t size)
{
    if (space->borrower)
        return ECS_ERR_BUSY;
    return size ? id_space_decode(space, &(decoder){.at = bytes, .left = size}) : ECS_OK;
}
