/* Draws the load's edges, and works out the graph that they make. */
#include "bench/load/edges.h"

#include <stdlib.h>

#include "bench/common/random.h"
#include "bench/common/support.h"
#include "ecs/base/hash.h"

edge *edges_draw(size_t count, size_t entity_count, uint64_t seed)
{
    random_stream random = {seed};
    edge *edges = allocate(count, sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        edges[i].source = (uint32_t)(1 + random_below(&random, entity_count));
        edges[i].target = (uint32_t)(1 + random_below(&random, entity_count));
    }
    return edges;
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    uint64_t a_key = pair_key(a->source, a->target);
    uint64_t b_key = pair_key(b->source, b->target);
    return (a_key > b_key) - (a_key < b_key);
}

size_t edges_keep_distinct(edge *edges, size_t count)
{
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare_edges(&edges[kept - 1], &edges[i]) != 0)
            edges[kept++] = edges[i];
    }
    return kept;
}
