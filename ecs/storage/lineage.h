/* Ancestry in a deep forest that keeps changing, at a logarithm a question or change on average.
 *
 * It is a link-cut tree: the forest is cut into paths, and each is a splay tree ordered by depth.
 * A change costs many times more with one than without, so there is one only once long climbs have
 * cost as much as making it, and for as long as it goes on sparing them. It changes no answer. */
#ifndef ECS_STORAGE_LINEAGE_H
#define ECS_STORAGE_LINEAGE_H

#include "ecs/storage/graph.h"

static inline bool lineage_is_kept(const graph *edges)
{
    return edges->ancestry.nodes.count > 0;
}

/* Notes the steps of a climb or a search that a lineage would have spared. */
void lineage_note_steps(const entity_index *index, graph *edges, size_t steps);

void lineage_clear(const ecs_allocator *allocator, graph *edges);

/* The rest are for while it is kept. */

/* Follows a change of the slot's target, which may be to NO_SLOT. It never allocates, and ends the
 * lineage if it has no room for them or has stopped paying. */
void lineage_move(const ecs_allocator *allocator, graph *edges, uint32_t slot, uint32_t target);

uint32_t lineage_depth(graph *edges, uint32_t slot);

/* The two differ. */
bool lineage_is_above(graph *edges, uint32_t ancestor, uint32_t slot);

#endif
