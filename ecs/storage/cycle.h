/* Keeping a graph free of cycles. Nothing here recurses.
 *
 * An edge whose target is ranked before its source cannot close a cycle, and needs no search. Slots
 * serve as ranks for as long as they are in such an order, as when parents are spawned first. After
 * that there are none until searching has cost as much as working them out would, so only a graph
 * that gains by them pays for them. They change no answer. A forest whose searches are
 * long even so gets a lineage instead. */
#ifndef ECS_STORAGE_CYCLE_H
#define ECS_STORAGE_CYCLE_H

#include "ecs/storage/graph.h"

/* Working memory for cycle_check(), kept between calls. */
typedef struct {
    u32_array above;
    u32_array below;
} cycle_scratch;

/* Fails with ECS_ERR_CYCLE if `target` is `source` or reaches it. Otherwise the edge may be added.
 */
ECS_NODISCARD ecs_status cycle_check(const entity_index *index, graph *edges, uint32_t source,
                                     uint32_t target, cycle_scratch *scratch);

/* Call it for an edge that is put back without a check. */
void cycle_note_edge(graph *edges, uint32_t source, uint32_t target);

#endif
