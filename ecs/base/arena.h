/* Many small allocations that are freed together. Start from zero, or with only `allocator` set. */
#ifndef ECS_BASE_ARENA_H
#define ECS_BASE_ARENA_H

#include "ecs/base/memory.h"

typedef struct arena_block arena_block;

typedef struct {
    const ecs_allocator *allocator;
    arena_block *block; /* the newest */
    size_t used;        /* a position that only grows with allocation; see arena_rewind() */
} arena;

/* Aligned for any field type. Gives NULL only on failure, even for size 0. */
ECS_NODISCARD void *arena_alloc(arena *memory, size_t size);
ECS_NODISCARD void *arena_copy(arena *memory, const void *bytes, size_t size);
ECS_NODISCARD char *arena_copy_text(arena *memory, const char *text, size_t length);
ECS_NODISCARD PRINTF_LIKE(2) char *arena_format(arena *memory, const char *format, ...);

/* Frees what was allocated since `used` had this value, keeping the first block for reuse. */
void arena_rewind(arena *memory, size_t used);
void arena_clear(arena *memory);

/* Asks for all that it holds. */
void arena_prefetch(const arena *memory);

#endif
