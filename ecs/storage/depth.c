#include "ecs/storage/depth.h"

#include "ecs/storage/prefetch.h"

/* What a cell holds until it has its depth. */
#define UNKNOWN UINT32_MAX
#define PENDING (UINT32_MAX - 1)

enum {
    SOURCES_AHEAD = 12,
};

/* A list whose owner waits for the depths of its targets. */
typedef struct {
    const edge_list *list;
    uint32_t position;
    uint32_t depth; /* by the targets before that position */
} climb;

typedef ARRAY(climb) climb_stack;

/* Settles a list's owner, and before it whatever is above it and unsettled. */
static ecs_status settle(const entity_index *index, const edge_list *start, uint32_t *cells,
                         climb_stack *waiting)
{
    ECS_ASSERT(start);
    for (climb now = {start};;) {
        if (now.position == now.list->count) {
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

SIDE_PATH static ecs_status work_out(const entity_index *index, graph *edges, edge_side side)
{
    depth_cache *cache = &edges->depths[side];
    const u32_array *roster = &edges->rosters[side];
    u32_array *cells = &cache->by_roster;
    cells->count = 0;
    if (!ARRAY_RESERVE(index->allocator, cells, roster->count))
        return ECS_ERR_NO_MEMORY;
    while (cells->count < roster->count)
        ARRAY_APPEND(cells, UNKNOWN);

    climb_stack waiting = {0};
    ecs_status status = ECS_OK;
    for (size_t i = 0; status == ECS_OK && i < roster->count; i++) {
        if (roster->count - i > (size_t)2 * SOURCES_AHEAD) {
            record_prefetch(record_at(index, roster->items[i + (size_t)2 * SOURCES_AHEAD]));
            record_prefetch(likely_parent(index, roster->items[i + SOURCES_AHEAD]));
        }
        if (cells->items[i] == UNKNOWN)
            status = settle(index, graph_list(index, edges, roster->items[i], side), cells->items,
                            &waiting);
    }
    ARRAY_CLEAR(index->allocator, &waiting);
    cache->is_fresh = status == ECS_OK;
    cache->steps_walked = 0;
    return status;
}

ecs_status depths_refresh(const entity_index *index, graph *edges, edge_side side)
{
    return edges->depths[side].is_fresh ? ECS_OK : work_out(index, edges, side);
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
    if (!cache->is_fresh && walk_up(index, edges, side, slot, depth))
        return ECS_OK;
    ecs_status status = depths_refresh(index, edges, side);
    const edge_list *list = graph_list(index, edges, slot, side);
    *depth = status == ECS_OK && list ? cache->by_roster.items[list->roster] : 0;
    return status;
}
