/* The edges that a server is asked to add, and what it must hold afterwards. */
#ifndef BENCH_LOAD_EDGES_H
#define BENCH_LOAD_EDGES_H

#include <stddef.h>
#include <stdint.h>

/* Entities are numbered from 1, as ecsd numbers those of a new room. */
typedef struct {
    uint32_t source;
    uint32_t target;
} edge;

/* Random pairs, for free(). The same pair may come up again. */
edge *edges_draw(size_t count, size_t entity_count, uint64_t seed);

/* Sorts the edges by source and drops the repeats. Gives how many are left. */
size_t edges_keep_distinct(edge *edges, size_t count);

#endif
