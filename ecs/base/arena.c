#include "ecs/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    SMALLEST_BLOCK = 2048,
    LARGEST_BLOCK = 64 * 1024, /* below malloc's threshold for mapping fresh pages */
};

/* Holds the arena's positions from `start` up to `end`. */
struct arena_block {
    arena_block *older;
    size_t start;
    size_t end;
    char bytes[];
};

SIDE_PATH static bool add_block(arena *memory, size_t size)
{
    size_t capacity = size_min(size_max(memory->used * 2, SMALLEST_BLOCK), LARGEST_BLOCK);
    capacity = size_max(capacity, size);
    arena_block *block = memory_alloc(memory->allocator, sizeof *block + capacity);
    if (!block)
        return false;
    block->older = memory->block;
    block->start = memory->used;
    block->end = memory->used + capacity;
    memory->block = block;
    return true;
}

static void drop_block(arena *memory)
{
    arena_block *block = memory->block;
    memory->block = block->older;
    memory_free(memory->allocator, block, sizeof *block + block->end - block->start);
}

void *arena_alloc(arena *memory, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        return NULL;
    size = size_align(size, ALIGNMENT);
    if ((!memory->block || memory->block->end - memory->used < size) && !add_block(memory, size))
        return NULL;
    char *bytes = memory->block->bytes + (memory->used - memory->block->start);
    memory->used += size;
    return bytes;
}

void *arena_copy(arena *memory, const void *bytes, size_t size)
{
    void *copy = arena_alloc(memory, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_copy_text(arena *memory, const char *text, size_t length)
{
    char *copy = arena_alloc(memory, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_alloc(memory, (size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_rewind(arena *memory, size_t used)
{
    while (memory->block && memory->block->start >= used &&
           (memory->block->older || memory->block->end > LARGEST_BLOCK))
        drop_block(memory);
    memory->used = used;
}

void arena_prefetch(const arena *memory)
{
    size_t end = memory->used;
    for (const arena_block *block = memory->block; block; block = block->older) {
        memory_prefetch(block->bytes, end - block->start);
        end = block->start;
    }
}

void arena_clear(arena *memory)
{
    while (memory->block)
        drop_block(memory);
    memory->used = 0;
}
