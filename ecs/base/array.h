/* The one growable array. It starts zeroed. The macros evaluate `array` more than once. */
#ifndef ECS_BASE_ARRAY_H
#define ECS_BASE_ARRAY_H

#include "ecs/base/memory.h"

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ARRAY_ITEM_SIZE(array) sizeof(__typeof__(*(array)->items))

/* Makes room for `extra` more items, or gives false and changes nothing. */
#define ARRAY_RESERVE(allocator, array, extra)                                                     \
    (((array)->capacity - (array)->count >= (extra) ||                                             \
      array_grow(allocator, &(array)->items, &(array)->capacity, (array)->count, extra,            \
                 ARRAY_ITEM_SIZE(array))) &&                                                       \
     array_is_backed((array)->items, (array)->capacity))

/* Appends into room that was reserved. */
#define ARRAY_APPEND(array, ...) ((array)->items[(array)->count++] = (__VA_ARGS__))

/* Reserves and appends, or gives false. */
#define ARRAY_PUSH(allocator, array, ...)                                                          \
    (ARRAY_RESERVE(allocator, array, 1) && (ARRAY_APPEND(array, __VA_ARGS__), true))

#define ARRAY_CLEAR(allocator, array)                                                              \
    (memory_free(allocator, (array)->items, ARRAY_ITEM_SIZE(array) * (array)->capacity),           \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Gives back the spare room, if it can. */
#define ARRAY_FIT(allocator, array)                                                                \
    ((array)->count == 0 ? (void)ARRAY_CLEAR(allocator, array)                                     \
                         : array_shrink(allocator, &(array)->items, &(array)->capacity,            \
                                        (array)->count, ARRAY_ITEM_SIZE(array)))

/* Empties a scratch array, keeping its memory unless one large job has inflated it. */
#define ARRAY_RECYCLE(allocator, array)                                                            \
    (ARRAY_ITEM_SIZE(array) * (array)->capacity > SCRATCH_KEPT_BYTES                               \
         ? ARRAY_CLEAR(allocator, array)                                                           \
         : ((array)->count = 0))

enum {
    SCRATCH_KEPT_BYTES = 64 * 1024,
};

typedef ARRAY(uint32_t) u32_array;
typedef ARRAY(uint64_t) u64_array;

/* `items` is the address of the array's pointer. */
ECS_NODISCARD bool array_grow(const ecs_allocator *allocator, void *items, size_t *capacity,
                              size_t count, size_t extra, size_t item_size);
void array_shrink(const ecs_allocator *allocator, void *items, size_t *capacity, size_t count,
                  size_t item_size);

/* Always true. It tells the compiler and the analyser that an array with room has memory. */
static inline bool array_is_backed(const void *items, size_t capacity)
{
    ASSUME(capacity == 0 || items);
    return true;
}

void u32_sort(uint32_t *items, size_t count);
bool u32_sorted_has(const uint32_t *items, size_t count, uint32_t item);

#endif
