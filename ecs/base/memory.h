/* Allocation through an ecs_allocator, and the few macros that every layer shares. */
#ifndef ECS_BASE_MEMORY_H
#define ECS_BASE_MEMORY_H

#include <stddef.h>

#include "ecs/ecs.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A HOT_PATH is compiled as one piece with all that it calls, down to each SIDE_PATH. */
#define HOT_PATH __attribute__((flatten))
#define SIDE_PATH __attribute__((noinline))

/* A side path that most worlds never take, so that its callers keep no registers free for it. */
#define RARE_PATH __attribute__((noinline, cold))

/* A WIDE function is compiled for several widths of vector, and the loader picks. Every one gives
 * the same bits, as no loop fuses or reorders arithmetic. The sanitizers cannot start under that
 * mechanism. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                \
    !defined(__SANITIZE_THREAD__)
#define WIDE __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WIDE
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

enum {
    CACHE_LINE = 64,
};

/* For a function that does nothing else, whose calls GCC would drop as having no effect. */
ALWAYS_INLINE void prefetch_surely(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

/* Running past the end of a block is harmless, and NULL asks for nothing. */
ALWAYS_INLINE void memory_prefetch(const void *start, size_t size)
{
    for (size_t at = 0; start && at < size; at += CACHE_LINE)
        prefetch_surely((const char *)start + at);
}

/* Catches our own bugs, in every build. No input may reach a failing one. */
#define ECS_ASSERT(condition)                                                                      \
    (LIKELY(condition) ? (void)0 : assertion_failed(#condition, __FILE__, __LINE__))

_Noreturn void assertion_failed(const char *condition, const char *file, int line);

/* Sizes are never zero, except that freeing NULL is fine. Failure gives NULL. */
ECS_NODISCARD void *memory_resize(const ecs_allocator *allocator, void *block, size_t old_size,
                                  size_t new_size);
ECS_NODISCARD void *memory_alloc(const ecs_allocator *allocator, size_t size);
ECS_NODISCARD void *memory_zeroed(const ecs_allocator *allocator, size_t size);
void memory_free(const ecs_allocator *allocator, void *block, size_t size);

/* Allocates a zeroed struct that ends in a flexible array, at `name_offset`, holding `name`. */
ECS_NODISCARD void *memory_named(const ecs_allocator *allocator, size_t name_offset,
                                 const char *name);
void memory_free_named(const ecs_allocator *allocator, void *block, size_t name_offset);

/* How many items to add to a full block that is costly to copy. With malloc() the room that is not
 * yet used is mostly pages not yet touched, but a caller's allocator may count it against a limit.
 * Small blocks share their pages, and very large ones are moved without being copied. */
static inline size_t memory_growth(const ecs_allocator *allocator, size_t count)
{
    if (allocator)
        return count / 2;
    return count >= 1 << 12 && count < 1 << 20 ? 7 * count : count;
}

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* `alignment` is a power of two. */
static inline size_t size_align(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* For keys and the like, which are so short that a call to strcmp() would cost more. */
static inline bool is_same_word(const char *one, const char *other)
{
    for (; *one && *one == *other; one++)
        other++;
    return *one == *other;
}

#endif
