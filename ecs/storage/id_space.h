/* The sequence of handles: a count of the indexes ever issued, and a stack of handles to reuse.
 * Taking and releasing are undone in reverse order, which never needs memory. */
#ifndef ECS_STORAGE_ID_SPACE_H
#define ECS_STORAGE_ID_SPACE_H

#include "ecs/base/array.h"
#include "ecs/base/codec.h"

#define HANDLE_VERSION_STEP ((ecs_entity)1 << 32)
#define HANDLE_MAX (((ecs_entity)1 << 52) - 1)

struct ecs_id_space {
    const ecs_allocator *allocator;
    uint32_t last_index;
    uint32_t last_retired; /* indexes up to this are not reused; see ecs_id_space_skip() */
    u64_array reusable;    /* each already has its next version */

    /* What a saved delta need not repeat: the bottom of the stack, untouched since the last. */
    size_t untouched;
    bool changed;

    const ecs_world *borrower; /* the world that may yet undo what it did here */
};

/* The next handle, or 0 when the indexes have run out. Only one that exists can be taken. */
ecs_entity id_space_next(const ecs_id_space *space);
void id_space_take(ecs_id_space *space);
void id_space_undo_take(ecs_id_space *space, ecs_entity handle);

/* After the first, that many releases cannot fail. */
ECS_NODISCARD bool id_space_reserve(ecs_id_space *space, size_t releases);
ECS_NODISCARD bool id_space_release(ecs_id_space *space, ecs_entity handle);
void id_space_undo_release(ecs_id_space *space, ecs_entity handle);

/* Encodes all of the space, or what has changed since the last checkpoint. */
void id_space_encode(const ecs_id_space *space, bool whole, ecs_buffer *out);
void id_space_checkpoint(ecs_id_space *space);

/* Reads to the end of `in`, and changes nothing unless all of it is sound. */
ECS_NODISCARD ecs_status id_space_decode(ecs_id_space *space, decoder *in);

#endif
