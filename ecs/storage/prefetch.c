#include "ecs/storage/prefetch.h"

void removal_batch_add(removal_batch *batch, const graph *edges, const edge_list *list)
{
    uint32_t twin_key = list_key(edges->relation, graph_opposite(edges, list_side(list)));
    for (uint32_t i = list->count; i-- > 0 && batch->count < REMOVALS_IN_A_BATCH;)
        batch->ways[batch->count++] = (crossing){edges, list_halves(list)[i], list->key, twin_key};
}

/* Each pass follows one more pointer, to what the pass before has asked for. Gives the twins'
 * lists, or NULL where graph_abandon() has emptied one. */
static void prefetch_twins(const entity_index *index, const removal_batch *batch,
                           const edge_list **twins)
{
    const crossing *ways = batch->ways;
    for (size_t i = 0; i < batch->count; i++)
        record_prefetch(record_at(index, ways[i].half.other));
    for (size_t i = 0; i < batch->count; i++)
        record_prefetch_lists(record_at(index, ways[i].half.other));
    for (size_t i = 0; i < batch->count; i++) {
        const edge_list *list = record_list(record_at(index, ways[i].half.other), ways[i].twin_key);
        twins[i] = list && list->count > 0 ? list : NULL;
        if (twins[i]) {
            __builtin_prefetch(list_halves(list) + size_min(ways[i].half.twin, list->count - 1));
            __builtin_prefetch(list_halves(list) + list->count - 1); /* which will fill the gap */
        }
    }
}

SIDE_PATH void removal_batch_prefetch(const entity_index *index, removal_batch *batch)
{
    const edge_list *twins[REMOVALS_IN_A_BATCH];
    prefetch_twins(index, batch, twins);
    size_t count = batch->count;
    batch->count = 0;
    for (size_t i = 0; i < count; i++) {
        crossing way = batch->ways[i];
        if (twins[i] && !graph_is_loose(way.edges, twins[i]->count - 1))
            batch->ways[batch->count++] =
                (crossing){way.edges, list_last(twins[i]), way.twin_key, way.key};
    }
    prefetch_twins(index, batch, twins);
    batch->count = 0;
}
