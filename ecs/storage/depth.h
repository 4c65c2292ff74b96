/* Depths in a graph, worked out when they are asked for. Nothing here recurses.
 *
 * After a change, a read settles only what its entity leads to, or asks the lineage. Once reads
 * have cost about what all the depths would, those are worked out. They are then fresh, and follow
 * each change that is simple to. */
#ifndef ECS_STORAGE_DEPTH_H
#define ECS_STORAGE_DEPTH_H

#include "ecs/storage/graph.h"

/* Brings the depths along a side up to date. Fails with ECS_ERR_CYCLE if there are none. */
ECS_NODISCARD ecs_status depths_refresh(const entity_index *index, graph *edges, edge_side side);

ECS_NODISCARD ecs_status depth_of(const entity_index *index, graph *edges, edge_side side,
                                  uint32_t slot, uint32_t *depth);

/* Keeps fresh depths so if the slot's own is all that its gain or loss of `other` has changed. */
void depth_follow(const entity_index *index, graph *edges, edge_side side, uint32_t slot,
                  uint32_t other, bool is_gained);

#endif
