#include "ecs/storage/edge_values.h"

#include "ecs/base/hash.h"

static uint64_t key_of(uint32_t source, uint32_t target)
{
    return pair_key(source, target) + 1; /* a map has no key 0 */
}

void edge_values_ends(const edge_values *values, size_t row, uint32_t *source, uint32_t *target)
{
    uint64_t pair = values->keys.items[row] - 1;
    *source = (uint32_t)(pair >> 32);
    *target = (uint32_t)pair;
}

void *edge_values_find(const edge_values *values, size_t size, uint32_t source, uint32_t target)
{
    const map_entry *entry = map_find(&values->rows, key_of(source, target));
    return entry ? column_cell(&values->cells, size, entry->number) : NULL;
}

void edge_values_prefetch(const edge_values *values, uint32_t source, uint32_t target)
{
    map_prefetch(&values->rows, key_of(source, target));
}

bool edge_values_reserve(const ecs_allocator *allocator, edge_values *values, size_t size)
{
    return map_reserve(allocator, &values->rows, 1) && ARRAY_RESERVE(allocator, &values->keys, 1) &&
           column_reserve(allocator, &values->cells, values->keys.capacity * size);
}

void *edge_values_insert(edge_values *values, size_t size, uint32_t source, uint32_t target)
{
    size_t row = values->keys.count;
    map_insert(&values->rows, key_of(source, target))->number = row;
    ARRAY_APPEND(&values->keys, key_of(source, target));
    return column_cell(&values->cells, size, row);
}

SIDE_PATH void edge_values_remove(edge_values *values, size_t size, uint32_t source,
                                  uint32_t target)
{
    map_entry *entry = map_find(&values->rows, key_of(source, target));
    size_t row = entry->number;
    map_remove(&values->rows, entry);

    size_t last = --values->keys.count;
    if (row == last)
        return;
    values->keys.items[row] = values->keys.items[last];
    map_find(&values->rows, values->keys.items[row])->number = row;
    value_move(column_cell(&values->cells, size, row), column_cell(&values->cells, size, last),
               size);
}

static void free_memory(const ecs_allocator *allocator, edge_values *values)
{
    map_clear(allocator, &values->rows);
    ARRAY_CLEAR(allocator, &values->keys);
    column_trim(allocator, &values->cells, 0);
}

SIDE_PATH void edge_values_trim(const ecs_allocator *allocator, edge_values *values)
{
    if (values->keys.count == 0 && values->cells.allocated > SCRATCH_KEPT_BYTES)
        free_memory(allocator, values);
    else
        map_trim(allocator, &values->rows);
}

void edge_values_clear(const ecs_allocator *allocator, edge_values *values,
                       const value_layout *layout)
{
    column_release_values(allocator, &values->cells, values->keys.count, layout);
    free_memory(allocator, values);
}
