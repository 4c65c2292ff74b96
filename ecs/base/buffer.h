/* Appending to an ecs_buffer. A failed append sets `failed`, so a writer checks once at its end
 * and then cuts back to where it began. */
#ifndef ECS_BASE_BUFFER_H
#define ECS_BASE_BUFFER_H

#include <string.h>

#include "ecs/base/memory.h"

ECS_NODISCARD bool buffer_grow(ecs_buffer *buffer, size_t extra);

/* Room for `extra` bytes at the end, not yet counted in `size`; or NULL. `extra` is not zero. */
static inline char *buffer_reserve(ecs_buffer *buffer, size_t extra)
{
    bool fits = buffer->capacity - buffer->size >= extra &&
                (!buffer->limit || buffer->size + extra <= buffer->limit);
    return fits || buffer_grow(buffer, extra) ? buffer->data + buffer->size : NULL;
}

static inline void buffer_append(ecs_buffer *buffer, const void *bytes, size_t size)
{
    char *space = size ? buffer_reserve(buffer, size) : NULL;
    if (space) {
        memcpy(space, bytes, size);
        buffer->size += size;
    }
}

static inline void buffer_append_byte(ecs_buffer *buffer, char byte)
{
    buffer_append(buffer, &byte, 1);
}

static inline void buffer_append_text(ecs_buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

/* Cuts back to `size` bytes and forgets any failure. */
static inline void buffer_truncate(ecs_buffer *buffer, size_t size)
{
    buffer->size = size;
    buffer->failed = false;
}

/* Ends a run of appends that began at `start`: all of them stand, or none does. */
static inline bool buffer_settle(ecs_buffer *buffer, size_t start)
{
    if (!buffer->failed)
        return true;
    buffer_truncate(buffer, start);
    return false;
}

void buffer_drop_front(ecs_buffer *buffer, size_t size);

/* Moves the bytes out, leaving the buffer empty. */
ecs_buffer buffer_take(ecs_buffer *buffer);

#endif
