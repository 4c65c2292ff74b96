/* Asking ahead for the memory that following and removing edges will need.
 *
 * A removal follows up to six pointers in a row: to the far end's record, lists and halves, and
 * then to the same of the neighbour whose half fills the gap. Taking each step for many edges at
 * once lets their waits overlap. Nothing here changes a world. */
#ifndef ECS_STORAGE_PREFETCH_H
#define ECS_STORAGE_PREFETCH_H

#include "ecs/storage/graph.h"

enum {
    REMOVALS_IN_A_BATCH = 64,
};

/* The record at the far end of the entity's first edge, which is mostly its parent's; or its own.
 */
ALWAYS_INLINE const entity_record *likely_parent(const entity_index *index, uint32_t slot)
{
    const edge_list *first = record_lists(record_at(index, slot));
    return record_at(index, first->count > 0 ? list_halves(first)->other : slot);
}

/* The way from a half to its twin. */
typedef struct {
    const graph *edges;
    half_edge half;
    uint32_t key;      /* of the half's list */
    uint32_t twin_key; /* of the twin's */
} crossing;

/* Only the count need start at zero. */
typedef struct {
    size_t count;
    crossing ways[REMOVALS_IN_A_BATCH];
} removal_batch;

/* Adds a list's edges, from its last, for as long as there is room. */
void removal_batch_add(removal_batch *batch, const graph *edges, const edge_list *list);

/* Asks for their memory, and empties the batch. */
void removal_batch_prefetch(const entity_index *index, removal_batch *batch);

#endif
