/* One of the shapes of wide/shapes.py, and the right answers about it, worked out without libecs.
 *
 * Entities are numbered from 1, the root, and those are their handles in a new world. */
#ifndef BENCH_WORKLOADS_LIBRARY_MODEL_H
#define BENCH_WORKLOADS_LIBRARY_MODEL_H

#include <stdbool.h>

#include "bench/common/random.h"

enum {
    ROOT = 1,
    MARKED_EVERY = 100,
};

typedef struct {
    uint32_t source;
    uint32_t target;
} numbered_edge;

typedef struct {
    size_t size;
    size_t kinds; /* the numbered tags of "definitions" and "archetypes" */
    bool exclusive;
    bool acyclic;
    bool has_long_strings;
    bool has_definitions;
    bool has_archetypes;

    size_t edge_count;
    numbered_edge *edges; /* in the order in which they are made */
    numbered_edge *shuffled_edges;
    size_t *shuffled; /* the entities */

    char **names;            /* by entity; NULL where it has none */
    uint32_t *depths;        /* by entity, if it is acyclic */
    size_t rooted;           /* the root, and those who reach it */
    size_t sources;          /* those who have a target */
    uint64_t sum_of_sources; /* over the edges */
    uint64_t sum_of_targets;
} model;

/* The file has the size, the kinds, the two traits, the number of edges and then their ends, each
 * as a uint32_t. A model lasts as long as the process. */
model model_read(const char *shape_name, const char *path, random_stream *random);

/* The items in the whole of it. */
static inline size_t model_items(const model *shape)
{
    return shape->size + shape->edge_count;
}

static inline uint64_t model_sum_of_entities(const model *shape)
{
    return (uint64_t)shape->size * (shape->size + 1) / 2;
}

#endif
