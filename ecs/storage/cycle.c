#include "ecs/storage/cycle.h"

#include <math.h>
#include <stdlib.h>

#include "ecs/storage/depth.h"
#include "ecs/storage/lineage.h"

/* A breadth-first search from one end of the new edge, which advances one edge at a time. */
typedef struct {
    graph *edges;
    u32_array *reached;
    size_t next;
    const edge_list *list;
    uint32_t position;
    edge_side side;
    unsigned mark;

    /* Along the search, heights fall. What is lower than the other end cannot lead to it. */
    double limit;
    double floor; /* the greatest height that was passed over for being below the limit */
} search;

static double rank_of(const graph *edges, uint32_t slot)
{
    return slot < edges->ranks.by_slot.count ? edges->ranks.by_slot.items[slot] : slot;
}

/* Turns a rank into a height, and back. */
static double along(const search *walk, double number)
{
    return walk->side == SIDE_OUT ? number : -number;
}

static double height_of(const search *walk, uint32_t slot)
{
    return along(walk, rank_of(walk->edges, slot));
}

/* Gives the slot at the end of the next edge, or NO_SLOT when there are no more. */
static uint32_t search_step(const entity_index *index, search *walk)
{
    while (!walk->list || walk->position == walk->list->count) {
        if (walk->next == walk->reached->count)
            return NO_SLOT;
        walk->list = graph_list(index, walk->edges, walk->reached->items[walk->next++], walk->side);
        walk->position = 0;
    }
    return list_halves(walk->list)[walk->position++].other;
}

static ecs_status search_reach(const entity_index *index, search *walk, uint32_t slot)
{
    double height = height_of(walk, slot);
    if (walk->edges->ranks.holds && height < walk->limit) {
        walk->floor = fmax(walk->floor, height);
        return ECS_OK;
    }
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

static int compare_heights(const void *left, const void *right, void *walk)
{
    double a = height_of(walk, *(const uint32_t *)left);
    double b = height_of(walk, *(const uint32_t *)right);
    return (a > b) - (a < b);
}

/* Moves all that a finished search has reached to just past the other end, in the order it had.
 * Gives false if there is no room. */
static bool rerank(search *walk)
{
    ranking *ranks = &walk->edges->ranks;
    const u32_array *reached = walk->reached;
    qsort_r(reached->items, reached->count, sizeof *reached->items, compare_heights, walk);
    double gaps = (double)reached->count + 1;
    double step = fmin((walk->limit - walk->floor) / gaps, 1);
    double height = walk->limit;
    for (size_t i = reached->count; i-- > 0;) {
        double lower = height - step;
        if (lower == height || lower <= walk->floor || reached->items[i] >= ranks->by_slot.count)
            return false;
        height = lower;
        ranks->by_slot.items[reached->items[i]] = along(walk, height);
    }
    return true;
}

/* Searches up from the target and down from the source in turns. Either running dry proves that
 * there is no cycle, so the cost follows the smaller part, in whatever order a graph is built. */
static ecs_status search_both_ways(const entity_index *index, graph *edges, uint32_t source,
                                   uint32_t target, cycle_scratch *scratch)
{
    search walks[] = {
        {edges, &scratch->above, .side = SIDE_OUT, .mark = RECORD_ABOVE, .floor = -INFINITY},
        {edges, &scratch->below, .side = SIDE_IN, .mark = RECORD_BELOW, .floor = -INFINITY},
    };
    walks[0].limit = height_of(&walks[0], source);
    walks[1].limit = height_of(&walks[1], target);
    ecs_status status = search_reach(index, &walks[0], target);
    if (status == ECS_OK)
        status = search_reach(index, &walks[1], source);

    size_t steps = 0;
    for (uint32_t slot;
         status == ECS_OK && (slot = search_step(index, &walks[steps % 2])) != NO_SLOT; steps++)
        status = search_reach(index, &walks[steps % 2], slot);

    if (!edges->ranks.holds)
        edges->ranks.steps_searched += steps;
    else if (status == ECS_OK)
        edges->ranks.holds = rerank(&walks[steps % 2]);
    search_end(index, &walks[0]);
    search_end(index, &walks[1]);
    lineage_note_steps(index, edges, steps);
    return status;
}

/* Without the memory for it, searches go on as they were. */
SIDE_PATH static void rank_by_depth(const entity_index *index, graph *edges)
{
    ranking *ranks = &edges->ranks;
    ranks->steps_searched = ranks->by_slot.count = 0;
    if (!ARRAY_RESERVE(index->allocator, &ranks->by_slot, index->records.capacity) ||
        depths_refresh(index, edges, SIDE_OUT) != ECS_OK)
        return;
    while (ranks->by_slot.count < index->records.capacity)
        ARRAY_APPEND(&ranks->by_slot, 0);
    const u32_array *sources = &edges->rosters[SIDE_OUT];
    for (size_t i = 0; i < sources->count; i++)
        ranks->by_slot.items[sources->items[i]] = edges->depths[SIDE_OUT].by_roster.items[i];
    ranks->holds = true;
}

SIDE_PATH static ecs_status check_unranked_edge(const entity_index *index, graph *edges,
                                                uint32_t source, uint32_t target,
                                                cycle_scratch *scratch)
{
    if (source == target)
        return ECS_ERR_CYCLE;
    ranking *ranks = &edges->ranks;
    ranks->holds &= ranks->by_slot.count > 0 && !lineage_is_kept(edges);
    if (!ranks->holds && (graph_degree(index, edges, source, SIDE_IN) == 0 ||
                          graph_degree(index, edges, target, SIDE_OUT) == 0))
        return ECS_OK;
    if (lineage_is_kept(edges))
        return lineage_is_above(edges, source, target) ? ECS_ERR_CYCLE : ECS_OK;
    return search_both_ways(index, edges, source, target, scratch);
}

ecs_status cycle_check(const entity_index *index, graph *edges, uint32_t source, uint32_t target,
                       cycle_scratch *scratch)
{
    ranking *ranks = &edges->ranks;
    if (edges->edge_count == 0) {
        ranks->holds = true;
        ranks->steps_searched = ranks->by_slot.count = 0;
    }
    if (!ranks->holds && ranks->steps_searched > edges->edge_count + index->records.capacity)
        rank_by_depth(index, edges);
    if (ranks->holds && rank_of(edges, target) < rank_of(edges, source))
        return ECS_OK;
    return check_unranked_edge(index, edges, source, target, scratch);
}

void cycle_note_edge(graph *edges, uint32_t source, uint32_t target)
{
    edges->ranks.holds &= rank_of(edges, target) < rank_of(edges, source);
}
