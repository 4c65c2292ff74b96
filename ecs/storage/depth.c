#include "ecs/storage/depth.h"

/* A cell holds how many of its targets are unsettled until none is, and then its depth. Settled
 * slots are taken in order, so the last target to settle is a deepest one. */
static void settle(const entity_index *index, const graph *edges, edge_side side, uint32_t *cells,
                   u32_array *settled)
{
    for (size_t next = 0; next < settled->count; next++) {
        uint32_t slot = settled->items[next];
        const edge_list *own = graph_list(index, edges, slot, side);
        const edge_list *below = graph_list(index, edges, slot, graph_opposite(edges, side));
        uint32_t depth = own ? cells[own->roster] : 0;
        for (uint32_t i = 0; below && i < below->count; i++) {
            uint32_t source = list_halves(below)[i].other;
            uint32_t *cell = &cells[graph_list(index, edges, source, side)->roster];
            if (--*cell == 0) {
                *cell = depth + 1;
                ARRAY_APPEND(settled, source);
            }
        }
    }
}

ecs_status depths_refresh(const entity_index *index, graph *edges, edge_side side)
{
    depth_cache *cache = &edges->depths[side];
    if (cache->revision == edges->revision)
        return ECS_OK;

    const u32_array *sources = &edges->rosters[side];
    const u32_array *targets = &edges->rosters[graph_opposite(edges, side)];
    u32_array settled = {0};
    cache->by_roster.count = 0;
    if (!ARRAY_RESERVE(index->allocator, &cache->by_roster, sources->count) ||
        !ARRAY_RESERVE(index->allocator, &settled, sources->count + targets->count + 1))
        return ECS_ERR_NO_MEMORY;

    ECS_ASSERT(settled.items);
    size_t expected = 0;
    for (size_t i = 0; i < sources->count; i++) {
        uint32_t degree = graph_degree(index, edges, sources->items[i], side);
        ARRAY_APPEND(&cache->by_roster, degree);
        expected += degree > 0;
    }
    for (size_t i = 0; i < targets->count; i++) {
        if (graph_degree(index, edges, targets->items[i], side) == 0)
            ARRAY_APPEND(&settled, targets->items[i]);
    }
    expected += settled.count;
    settle(index, edges, side, cache->by_roster.items, &settled);

    bool is_acyclic = settled.count == expected;
    ARRAY_CLEAR(index->allocator, &settled);
    if (!is_acyclic)
        return ECS_ERR_CYCLE;
    cache->revision = edges->revision;
    cache->steps_walked = 0;
    return ECS_OK;
}

/* Counts the steps up a chain of single targets. It gives up once walking has cost as much as a
 * refresh would, so neither many reads nor alternating reads and writes are slow. */
static bool walk_up(const entity_index *index, graph *edges, edge_side side, uint32_t slot,
                    uint32_t *depth)
{
    depth_cache *cache = &edges->depths[side];
    for (*depth = 0; cache->steps_walked <= edges->edge_count; ++*depth, cache->steps_walked++) {
        const edge_list *list = graph_list(index, edges, slot, side);
        if (!list || list->count != 1)
            return !list || list->count == 0;
        slot = list_halves(list)[0].other;
    }
    return false;
}

ecs_status depth_of(const entity_index *index, graph *edges, edge_side side, uint32_t slot,
                    uint32_t *depth)
{
    const depth_cache *cache = &edges->depths[side];
    if (cache->revision != edges->revision && walk_up(index, edges, side, slot, depth))
        return ECS_OK;
    ecs_status status = depths_refresh(index, edges, side);
    const edge_list *list = graph_list(index, edges, slot, side);
    *depth = status == ECS_OK && list ? cache->by_roster.items[list->roster] : 0;
    return status;
}

/* A breadth-first search that advances one edge at a time. */
typedef struct {
    u32_array *reached;
    size_t next;
    const edge_list *list;
    uint32_t position;
    edge_side side;
    unsigned mark;
} search;

/* Gives the slot at the end of the next edge, or NO_SLOT when there are no more. */
static uint32_t search_step(const entity_index *index, const graph *edges, search *walk)
{
    while (!walk->list || walk->position == walk->list->count) {
        if (walk->next == walk->reached->count)
            return NO_SLOT;
        walk->list = graph_list(index, edges, walk->reached->items[walk->next++], walk->side);
        walk->position = 0;
    }
    return list_halves(walk->list)[walk->position++].other;
}

static ecs_status search_reach(const entity_index *index, search *walk, uint32_t slot)
{
    entity_record *record = record_at(index, slot);
    if (record_is(record, walk->mark))
        return ECS_OK;
    if (record_is(record, RECORD_ABOVE | RECORD_BELOW))
        return ECS_ERR_CYCLE;
    if (!ARRAY_PUSH(index->allocator, walk->reached, slot))
        return ECS_ERR_NO_MEMORY;
    record_mark(record, walk->mark);
    return ECS_OK;
}

static void search_end(const entity_index *index, search *walk)
{
    for (size_t i = 0; i < walk->reached->count; i++)
        record_unmark(record_at(index, walk->reached->items[i]), walk->mark);
    ARRAY_RECYCLE(index->allocator, walk->reached);
}

/* Searches up from the target and down from the source in turns. Either running dry proves that
 * there is no cycle, so the cost follows the smaller part, in whatever order a graph is built. */
ecs_status cycle_check(const entity_index *index, const graph *edges, uint32_t source,
                       uint32_t target, cycle_scratch *scratch)
{
    if (source == target)
        return ECS_ERR_CYCLE;
    if (graph_degree(index, edges, source, SIDE_IN) == 0 ||
        graph_degree(index, edges, target, SIDE_OUT) == 0)
        return ECS_OK;

    search walks[] = {
        {.reached = &scratch->above, .side = SIDE_OUT, .mark = RECORD_ABOVE},
        {.reached = &scratch->below, .side = SIDE_IN, .mark = RECORD_BELOW},
    };
    ecs_status status = search_reach(index, &walks[0], target);
    if (status == ECS_OK)
        status = search_reach(index, &walks[1], source);
    for (size_t turn = 0; status == ECS_OK; turn ^= 1) {
        uint32_t slot = search_step(index, edges, &walks[turn]);
        if (slot == NO_SLOT)
            break;
        status = search_reach(index, &walks[turn], slot);
    }
    search_end(index, &walks[0]);
    search_end(index, &walks[1]);
    return status;
}
