#include "ecs/storage/depth.h"

#include "ecs/storage/lineage.h"
#include "ecs/storage/prefetch.h"

/* What a cell holds until it has its depth. */
#define UNKNOWN UINT32_MAX
#define PENDING (UINT32_MAX - 1)

enum {
    SOURCES_AHEAD = 12,
    PART_READ_SINGLY = 8, /* one in so many edges */
    STEPS_PER_QUESTION = 4,
    MOST_REREAD = 8,
};

/* A list whose owner waits for the depths of its targets. */
typedef struct {
    const edge_list *list;
    uint32_t position;
    uint32_t depth; /* by the targets before that position */
} climb;

typedef ARRAY(climb) climb_stack;

/* Settles a list's owner, and before it whatever is above it and unsettled. */
static ecs_status settle(const entity_index *index, const edge_list *start, depth_cache *cache,
                         climb_stack *waiting)
{
    ECS_ASSERT(start);
    uint32_t *cells = cache->by_roster.items;
    for (climb now = {start};;) {
        if (now.position == now.list->count) {
            if (cache->is_partial &&
                !ARRAY_PUSH(index->allocator, &cache->settled, now.list->roster))
                return ECS_ERR_NO_MEMORY;
            cache->steps += now.position;
            cells[now.list->roster] = now.depth;
            if (waiting->count == 0)
                return ECS_OK;
            now = waiting->items[--waiting->count];
        }
        uint32_t target = list_halves(now.list)[now.position].other;
        const edge_list *above = record_list(record_at(index, target), start->key);
        uint32_t depth = above ? cells[above->roster] : 0;
        if (depth == PENDING)
            return ECS_ERR_CYCLE;
        if (depth == UNKNOWN) {
            if (!ARRAY_PUSH(index->allocator, waiting, now))
                return ECS_ERR_NO_MEMORY;
            cells[now.list->roster] = PENDING;
            now = (climb){above};
        } else {
            now.depth = (uint32_t)size_max(now.depth, depth + 1);
            now.position++;
        }
    }
}

static void forget_if_changed(const graph *edges, depth_cache *cache)
{
    if (cache->changes == edges->changes)
        return;
    for (size_t i = 0; cache->is_partial && i < cache->settled.count; i++)
        cache->by_roster.items[cache->settled.items[i]] = UNKNOWN;
    cache->earlier_steps += cache->steps;
    cache->settled.count = cache->steps = 0;
    cache->changes = edges->changes;
}

/* Gives every list a cell that is right or unknown. */
static bool prepare_cells(const entity_index *index, const u32_array *roster, depth_cache *cache)
{
    u32_array *cells = &cache->by_roster;
    if (!cache->is_partial)
        cells->count = cache->settled.count = 0;
    cells->count = size_min(cells->count, roster->count);
    if (!ARRAY_RESERVE(index->allocator, cells, roster->count - cells->count))
        return false;
    while (cells->count < roster->count)
        ARRAY_APPEND(cells, UNKNOWN);
    return true;
}

SIDE_PATH static ecs_status work_out(const entity_index *index, graph *edges, edge_side side)
{
    depth_cache *cache = &edges->depths[side];
    const u32_array *roster = &edges->rosters[side];
    forget_if_changed(edges, cache);
    if (!prepare_cells(index, roster, cache))
        return ECS_ERR_NO_MEMORY;
    cache->is_partial = false;
    ARRAY_RECYCLE(index->allocator, &cache->settled);

    climb_stack waiting = {0};
    ecs_status status = ECS_OK;
    for (size_t i = 0; status == ECS_OK && i < roster->count; i++) {
        if (roster->count - i > (size_t)2 * SOURCES_AHEAD) {
            record_prefetch(record_at(index, roster->items[i + (size_t)2 * SOURCES_AHEAD]));
            record_prefetch(likely_parent(index, roster->items[i + SOURCES_AHEAD]));
        }
        if (cache->by_roster.items[i] == UNKNOWN)
            status =
                settle(index, graph_list(index, edges, roster->items[i], side), cache, &waiting);
    }
    ARRAY_CLEAR(index->allocator, &waiting);
    cache->is_fresh = status == ECS_OK;
    cache->steps = cache->earlier_steps = 0;
    return status;
}

ecs_status depths_refresh(const entity_index *index, graph *edges, edge_side side)
{
    return edges->depths[side].is_fresh ? ECS_OK : work_out(index, edges, side);
}

static ecs_status settle_one(const entity_index *index, graph *edges, const edge_list *list)
{
    edge_side side = list_side(list);
    depth_cache *cache = &edges->depths[side];
    if (!prepare_cells(index, &edges->rosters[side], cache))
        return ECS_ERR_NO_MEMORY;
    cache->is_partial = true;
    if (cache->by_roster.items[list->roster] != UNKNOWN)
        return ECS_OK;
    climb_stack waiting = {0};
    size_t steps_before = cache->steps;
    ecs_status status = settle(index, list, cache, &waiting);
    ARRAY_CLEAR(index->allocator, &waiting);
    cache->is_partial = status == ECS_OK;
    if (side == SIDE_OUT)
        lineage_note_steps(index, edges, cache->steps - steps_before);
    return status;
}

SIDE_PATH static ecs_status read_after_a_change(const entity_index *index, graph *edges,
                                                const edge_list *list, uint32_t slot,
                                                uint32_t *depth)
{
    edge_side side = list_side(list);
    depth_cache *cache = &edges->depths[side];
    forget_if_changed(edges, cache);
    bool is_one_of_few = cache->steps <= edges->edge_count / PART_READ_SINGLY &&
                         cache->earlier_steps <= edges->edge_count;
    if (is_one_of_few && side == SIDE_OUT && lineage_is_kept(edges)) {
        cache->steps += STEPS_PER_QUESTION;
        *depth = lineage_depth(edges, slot);
        return ECS_OK;
    }
    ecs_status status =
        is_one_of_few ? settle_one(index, edges, list) : work_out(index, edges, side);
    *depth = status == ECS_OK ? cache->by_roster.items[list->roster] : 0;
    return status;
}

ecs_status depth_of(const entity_index *index, graph *edges, edge_side side, uint32_t slot,
                    uint32_t *depth)
{
    const depth_cache *cache = &edges->depths[side];
    const edge_list *list = graph_list(index, edges, slot, side);
    if (list && !cache->is_fresh)
        return read_after_a_change(index, edges, list, slot, depth);
    *depth = list ? cache->by_roster.items[list->roster] : 0;
    return ECS_OK;
}

static uint32_t depth_through(const entity_index *index, const graph *edges, edge_side side,
                              uint32_t other)
{
    const edge_list *list = graph_list(index, edges, other, side);
    return 1 + (list ? edges->depths[side].by_roster.items[list->roster] : 0);
}

/* For a list that has lost one of its deepest. Gives UNKNOWN rather than read a long one whole. */
static uint32_t reread(const entity_index *index, const graph *edges, const edge_list *list,
                       uint32_t former)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; i < list->count && depth < former; i++) {
        if (i == MOST_REREAD)
            return UNKNOWN;
        depth = (uint32_t)size_max(
            depth, depth_through(index, edges, list_side(list), list_halves(list)[i].other));
    }
    return depth;
}

SIDE_PATH void depth_follow(const entity_index *index, graph *edges, edge_side side, uint32_t slot,
                            uint32_t other, bool is_gained)
{
    depth_cache *cache = &edges->depths[side];
    const edge_list *list = graph_list(index, edges, slot, side);
    uint32_t *cell = &cache->by_roster.items[list->roster];
    uint32_t depth = depth_through(index, edges, side, other);
    if (is_gained ? depth <= *cell : depth < *cell)
        return;
    depth = is_gained ? depth : reread(index, edges, list, *cell);
    bool has_dependants = graph_degree(index, edges, slot, graph_opposite(edges, side)) > 0;
    cache->is_fresh = depth != UNKNOWN && (depth == *cell || !has_dependants);
    *cell = depth;
}
