/* Depths and cycles in a graph. Nothing here recurses, and a write pays nothing for depths. */
#ifndef ECS_STORAGE_DEPTH_H
#define ECS_STORAGE_DEPTH_H

#include "ecs/storage/graph.h"

/* Brings the depths along a side up to date. Fails with ECS_ERR_CYCLE if there are none. */
ECS_NODISCARD ecs_status depths_refresh(const entity_index *index, graph *edges, edge_side side);

ECS_NODISCARD ecs_status depth_of(const entity_index *index, graph *edges, edge_side side,
                                  uint32_t slot, uint32_t *depth);

/* Working memory for cycle_check(), kept between calls. */
typedef struct {
    u32_array above;
    u32_array below;
} cycle_scratch;

/* Fails with ECS_ERR_CYCLE if `target` is `source` or reaches it. */
ECS_NODISCARD ecs_status cycle_check(const entity_index *index, const graph *edges, uint32_t source,
                                     uint32_t target, cycle_scratch *scratch);

#endif
