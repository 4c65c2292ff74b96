/* A dense array of values, whose owner knows how many there are. */
#ifndef ECS_STORAGE_COLUMN_H
#define ECS_STORAGE_COLUMN_H

#include "ecs/storage/value.h"

typedef struct {
    char *data;
    size_t allocated; /* in bytes */
} column;

static inline void *column_cell(const column *cells, size_t size, size_t row)
{
    /* A tag has no bytes, but its value must not look absent. */
    return size ? cells->data + row * size : (void *)&zero_value;
}

/* Asks for the room that later appends will take, as a store that has to wait for its memory holds
 * up all those behind it. That may be past the end. */
ALWAYS_INLINE void column_prefetch_room(const void *appended)
{
    __builtin_prefetch((const char *)appended + (size_t)8 * CACHE_LINE);
}

ECS_NODISCARD bool column_reserve(const ecs_allocator *allocator, column *cells, size_t bytes);

/* Gives back what is allocated beyond `bytes`, if it can. At zero it always can. */
void column_trim(const ecs_allocator *allocator, column *cells, size_t bytes);

/* Spreads values of `field_count` fields out to the whole layout, in reserved room; and back. */
void column_widen(column *cells, size_t count, const value_layout *layout, size_t field_count);
void column_narrow(column *cells, size_t count, const value_layout *layout, size_t field_count);

void column_release_values(const ecs_allocator *allocator, const column *cells, size_t count,
                           const value_layout *layout);

#endif
