#include "ecs/storage/graph.h"

edge graph_edge_at(const entity_index *index, const graph *edges, uint32_t slot,
                   const edge_list *list, uint32_t position)
{
    half_edge half = list_halves(list)[position];
    bool is_backwards = graph_is_backwards(index, edges, list_side(list), slot, half.other);
    return is_backwards ? (edge){half.other, slot, half.twin, position}
                        : (edge){slot, half.other, position, half.twin};
}

bool graph_locate(const entity_index *index, const graph *edges, edge *found)
{
    const edge_list *list = graph_list(index, edges, found->source, SIDE_OUT);
    uint32_t position = list ? edge_list_find(list, found->target) : NO_POSITION;
    if (position == NO_POSITION)
        return false;
    found->source_position = position;
    found->target_position = list_halves(list)[position].twin;
    return true;
}

edge_list *graph_open_list(entity_index *index, graph *edges, uint32_t slot, edge_side side)
{
    u32_array *roster = &edges->rosters[side];
    if (!ARRAY_RESERVE(index->allocator, roster, 1))
        return NULL;
    edge_list *list =
        record_add_list(index->allocator, record_at(index, slot), list_key(edges->relation, side));
    if (!list)
        return NULL;
    list->roster = (uint32_t)roster->count;
    ARRAY_APPEND(roster, slot);
    edges->revision++;
    return list;
}

void graph_strike_off(entity_index *index, graph *edges, const edge_list *list)
{
    u32_array *roster = &edges->rosters[list_side(list)];
    uint32_t last = roster->items[--roster->count];
    roster->items[list->roster] = last;
    record_list(record_at(index, last), list->key)->roster = list->roster;
    edges->revision++;
    if (roster->count == 0)
        ARRAY_RECYCLE(index->allocator, roster);
}

void graph_close_list(entity_index *index, graph *edges, uint32_t slot, edge_side side)
{
    edge_list *list = graph_list(index, edges, slot, side);
    ECS_ASSERT(list && list->count == 0);
    graph_strike_off(index, edges, list);
    record_drop_list(index->allocator, record_at(index, slot), list);
}

void graph_tidy(entity_index *index, graph *edges, uint32_t slot, edge_side side, bool may_close)
{
    edge_list *list = graph_list(index, edges, slot, side);
    if (list && list->count > 0)
        edge_list_trim(index->allocator, list);
    else if (list && may_close)
        graph_close_list(index, edges, slot, side);
}

/* Tells the twin of the half at `from` that it is about to move. A symmetric edge from an entity
 * to itself is a single half that is its own twin, which is why this comes before the move. */
static void forewarn_twin(const entity_index *index, const graph *edges, const edge_list *list,
                          uint32_t from, uint32_t to)
{
    half_edge half = list_halves(list)[from];
    edge_list *twins = graph_list(index, edges, half.other, graph_opposite(edges, list_side(list)));
    list_halves(twins)[half.twin].twin = to;
}

static void insert_half(const entity_index *index, const graph *edges, edge_list *list,
                        uint32_t position, half_edge half)
{
    if (position < list->count)
        forewarn_twin(index, edges, list, position, list->count);
    edge_list_insert(list, position, half);
}

static bool remove_half(const entity_index *index, const graph *edges, edge_list *list,
                        uint32_t position)
{
    if (position < list->count - 1)
        forewarn_twin(index, edges, list, list->count - 1, position);
    edge_list_remove(list, position);
    return edge_list_is_slack(list);
}

void graph_insert(const entity_index *index, graph *edges, edge link)
{
    edge_list *out = graph_list(index, edges, link.source, SIDE_OUT);
    edge_list *in = graph_list(index, edges, link.target, graph_opposite(edges, SIDE_OUT));
    ECS_ASSERT(out && in);
    insert_half(index, edges, out, link.source_position,
                (half_edge){link.target, link.target_position});
    if (in != out)
        insert_half(index, edges, in, link.target_position,
                    (half_edge){link.source, link.source_position});
    edges->edge_count++;
    edges->revision++;
}

graph_remains graph_remove(const entity_index *index, graph *edges, edge link)
{
    edge_list *out = graph_list(index, edges, link.source, SIDE_OUT);
    edge_list *in = graph_list(index, edges, link.target, graph_opposite(edges, SIDE_OUT));
    ECS_ASSERT(out && in);
    bool is_slack = in != out && remove_half(index, edges, in, link.target_position);
    is_slack |= remove_half(index, edges, out, link.source_position);
    edges->edge_count--;
    edges->revision++;
    if (!is_slack)
        return LEFT_TIDY;
    return out->count == 0 || in->count == 0 ? LEFT_EMPTY : LEFT_SLACK;
}

void graph_clear(const ecs_allocator *allocator, graph *edges, const value_layout *layout)
{
    for (size_t side = 0; side < COUNT_OF(edges->rosters); side++) {
        ARRAY_CLEAR(allocator, &edges->rosters[side]);
        ARRAY_CLEAR(allocator, &edges->depths[side].by_roster);
    }
    edge_values_clear(allocator, &edges->values, layout);
}
