#include "ecs/base/buffer.h"

#include "ecs/base/array.h"

bool buffer_grow(ecs_buffer *buffer, size_t extra)
{
    bool allowed =
        !buffer->limit || (buffer->size <= buffer->limit && extra <= buffer->limit - buffer->size);
    if (allowed && !buffer->failed &&
        array_grow(buffer->allocator, &buffer->data, &buffer->capacity, buffer->size, extra, 1))
        return true;
    buffer->failed = true;
    return false;
}

ecs_buffer buffer_take(ecs_buffer *buffer)
{
    ecs_buffer taken = *buffer;
    *buffer = (ecs_buffer){.allocator = taken.allocator, .limit = taken.limit};
    return taken;
}

void ecs_buffer_clear(ecs_buffer *buffer)
{
    ecs_buffer old = buffer_take(buffer);
    memory_free(old.allocator, old.data, old.capacity);
}

void buffer_drop_front(ecs_buffer *buffer, size_t size)
{
    ECS_ASSERT(size <= buffer->size);
    buffer->size -= size;
    if (size && buffer->size)
        memmove(buffer->data, buffer->data + size, buffer->size);
}
