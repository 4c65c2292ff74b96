/* The data on one relation's edges, by the pair of slots. An edge that has no entry holds zeroes,
 * so edges without data cost nothing here. Only edge_values_trim() gives memory back. */
#ifndef ECS_STORAGE_EDGE_VALUES_H
#define ECS_STORAGE_EDGE_VALUES_H

#include "ecs/base/map.h"
#include "ecs/storage/column.h"

typedef struct {
    hash_map rows;
    u64_array keys; /* by row */
    column cells;
} edge_values;

/* The ends of the edge whose value is in a row. */
void edge_values_ends(const edge_values *values, size_t row, uint32_t *source, uint32_t *target);

/* The edge's entry, or NULL. */
void *edge_values_find(const edge_values *values, size_t size, uint32_t source, uint32_t target);
void edge_values_prefetch(const edge_values *values, uint32_t source, uint32_t target);

ECS_NODISCARD bool edge_values_reserve(const ecs_allocator *allocator, edge_values *values,
                                       size_t size);

/* Gives an uninitialised entry, in room that was reserved. */
void *edge_values_insert(edge_values *values, size_t size, uint32_t source, uint32_t target);

/* Drops the entry without releasing its value. */
void edge_values_remove(edge_values *values, size_t size, uint32_t source, uint32_t target);

void edge_values_trim(const ecs_allocator *allocator, edge_values *values);
void edge_values_clear(const ecs_allocator *allocator, edge_values *values,
                       const value_layout *layout);

#endif
