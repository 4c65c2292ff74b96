#include "ecs/storage/graph.h"

#include "ecs/storage/depth.h"
#include "ecs/storage/lineage.h"

enum {
    ROSTER_AHEAD = 4,
};

uint32_t graph_find_twin(const graph *edges, const edge_list *twins, uint32_t slot, uint32_t guess)
{
    const half_edge *halves = list_halves(twins);
    if (!graph_is_loose(edges, guess) || (guess < twins->count && halves[guess].other == slot))
        return guess;
    for (uint32_t position = 0; position < size_min(twins->count, LOOSE_POSITIONS); position++) {
        if (halves[position].other == slot)
            return position;
    }
    return NO_POSITION;
}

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
        record_add_list(&index->lists, record_at(index, slot), list_key(edges->relation, side));
    if (!list)
        return NULL;
    list->roster = (uint32_t)roster->count;
    ARRAY_APPEND(roster, slot);
    depth_cache *depths = &edges->depths[side];
    depths->is_fresh = depths->is_fresh && ARRAY_PUSH(index->allocator, &depths->by_roster, 0);
    return list;
}

/* Moves the one that has just been dropped from the roster's end to the list's place. */
static void fill_gap(const entity_index *index, const u32_array *roster, const edge_list *list)
{
    uint32_t last = roster->items[roster->count];
    roster->items[list->roster] = last;
    if (roster->count >= (size_t)2 * ROSTER_AHEAD) { /* those that will fill the next gaps */
        const uint32_t *sooner = &roster->items[roster->count - ROSTER_AHEAD];
        record_prefetch(record_at(index, sooner[-ROSTER_AHEAD]));
        record_prefetch_spilled(record_at(index, *sooner));
    }
    record_list(record_at(index, last), list->key)->roster = list->roster;
}

void graph_strike_off(entity_index *index, graph *edges, const edge_list *list)
{
    u32_array *roster = &edges->rosters[list_side(list)];
    if (list->roster < --roster->count)
        fill_gap(index, roster, list);
    edges->changes++;
    depth_cache *depths = &edges->depths[list_side(list)];
    if (depths->is_fresh)
        depths->by_roster.items[list->roster] = depths->by_roster.items[--depths->by_roster.count];
    if (roster->count == 0)
        ARRAY_RECYCLE(index->allocator, roster);
}

SIDE_PATH void graph_close_list(entity_index *index, graph *edges, uint32_t slot, edge_side side)
{
    edge_list *list = graph_list(index, edges, slot, side);
    ECS_ASSERT(list && list->count == 0);
    graph_strike_off(index, edges, list);
    record_drop_list(&index->lists, record_at(index, slot), list);
}

void graph_tidy(entity_index *index, graph *edges, uint32_t slot, edge_side side, bool may_close)
{
    edge_list *list = graph_list(index, edges, slot, side);
    if (list && list->count > 0)
        edge_list_trim(&index->lists, list);
    else if (list && may_close)
        graph_close_list(index, edges, slot, side);
}

/* Tells the twin of the half at `from` that it is about to move, unless both positions are loose.
 * A symmetric edge from an entity to itself is a single half that is its own twin, which is why
 * this comes before the move. */
static void forewarn_twin(const entity_index *index, const graph *edges, const edge_list *list,
                          uint32_t from, uint32_t to)
{
    if (graph_is_loose(edges, (uint32_t)size_max(from, to)))
        return;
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

static void remove_half(const entity_index *index, const graph *edges, edge_list *list,
                        uint32_t position)
{
    if (position < list->count - 1)
        forewarn_twin(index, edges, list, list->count - 1, position);
    edge_list_remove(list, position);
}

SIDE_PATH static void follow_lineage(const entity_index *index, graph *edges, uint32_t source)
{
    lineage_move(index->allocator, edges, source, graph_first_end(index, edges, source, SIDE_OUT));
}

/* Brings what is worked out from the edges into line with one that has come or gone. */
static void follow_change(const entity_index *index, graph *edges, edge link, bool is_added)
{
    edges->changes++;
    if (lineage_is_kept(edges))
        follow_lineage(index, edges, link.source);
    if (edges->depths[SIDE_OUT].is_fresh)
        depth_follow(index, edges, SIDE_OUT, link.source, link.target, is_added);
    if (edges->depths[SIDE_IN].is_fresh)
        depth_follow(index, edges, SIDE_IN, link.target, link.source, is_added);
}

static graph_remains remains_of(const edge_list *list)
{
    if (!edge_list_is_slack(list))
        return LEFT_TIDY;
    return list->count == 0 ? LEFT_EMPTY : LEFT_SLACK;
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
    follow_change(index, edges, link, true);
}

graph_remains graph_remove(const entity_index *index, graph *edges, edge *link)
{
    edge_list *out = graph_list(index, edges, link->source, SIDE_OUT);
    edge_list *in = graph_list(index, edges, link->target, graph_opposite(edges, SIDE_OUT));
    ECS_ASSERT(out && in);
    link->target_position = graph_find_twin(edges, in, link->source, link->target_position);
    if (in != out)
        remove_half(index, edges, in, link->target_position);
    remove_half(index, edges, out, link->source_position);
    edges->edge_count--;
    graph_remains left = (graph_remains)size_max(remains_of(out), remains_of(in));
    follow_change(index, edges, *link, false);
    return left;
}

graph_remains graph_retarget(const entity_index *index, graph *edges, edge *old, uint32_t target)
{
    edge_list *out = graph_list(index, edges, old->source, SIDE_OUT);
    edge_list *to = graph_list(index, edges, target, SIDE_IN);
    ECS_ASSERT(out && to && out->doublings == 0);
    out->one = (half_edge){target, to->count};
    insert_half(index, edges, to, to->count, (half_edge){old->source, 0});

    /* The old target comes last, as its record is the last to arrive. */
    edge_list *from = graph_list(index, edges, old->target, SIDE_IN);
    ECS_ASSERT(from);
    old->target_position = graph_find_twin(edges, from, old->source, old->target_position);
    remove_half(index, edges, from, old->target_position);
    graph_remains left = remains_of(from);
    follow_change(index, edges, *old, false);
    if (edges->depths[SIDE_IN].is_fresh) /* the source's depth has just been read again */
        depth_follow(index, edges, SIDE_IN, target, old->source, true);
    return left;
}

/* The target's depth from below would be read from its halves. */
static void follow_desertion(const entity_index *index, graph *edges, edge link, bool is_added)
{
    edges->depths[SIDE_IN].is_fresh = false;
    follow_change(index, edges, link, is_added);
}

void graph_desert(const entity_index *index, graph *edges, edge_list *out, edge link)
{
    edge_list *in = graph_list(index, edges, link.target, SIDE_IN);
    ECS_ASSERT(in && link.source_position == out->count - 1);
    edge_list_remove(out, out->count - 1);
    in->count--;
    edges->edge_count--;
    follow_desertion(index, edges, link, false);
}

void graph_rejoin(const entity_index *index, graph *edges, edge link)
{
    edge_list *out = graph_list(index, edges, link.source, SIDE_OUT);
    edge_list *in = graph_list(index, edges, link.target, SIDE_IN);
    ECS_ASSERT(out && in);
    insert_half(index, edges, out, link.source_position,
                (half_edge){link.target, link.target_position});
    in->count++;
    edges->edge_count++;
    follow_desertion(index, edges, link, true);
}

void graph_abandon(const entity_index *index, graph *edges, edge_list *list)
{
    const half_edge *halves = list_halves(list);
    uint32_t count = list->count;
    for (; count > 0; count--) {
        const entity_record *other = record_at(index, halves[count - 1].other);
        if (record_is(other, RECORD_ALIVE) && !record_is(other, RECORD_DOOMED))
            break;
    }
    if (list_side(list) == SIDE_OUT)
        edges->edge_count -= list->count - count;
    if (count == list->count)
        return;
    edge_list_truncate(list, count);
    edges->depths[SIDE_OUT].is_fresh = edges->depths[SIDE_IN].is_fresh = false;
    edges->changes++;
    if (list_side(list) == SIDE_OUT && lineage_is_kept(edges))
        follow_lineage(index, edges, edges->rosters[SIDE_OUT].items[list->roster]);
}

void graph_fit(const ecs_allocator *allocator, graph *edges)
{
    for (size_t side = 0; side < COUNT_OF(edges->rosters); side++) {
        ARRAY_FIT(allocator, &edges->rosters[side]);
        ARRAY_CLEAR(allocator, &edges->depths[side].by_roster);
        ARRAY_CLEAR(allocator, &edges->depths[side].settled);
        edges->depths[side].is_fresh = edges->depths[side].is_partial = false;
    }
    lineage_clear(allocator, edges);
    edges->ranks.holds &= edges->ranks.by_slot.count == 0;
    ARRAY_CLEAR(allocator, &edges->ranks.by_slot);
}

void graph_clear(const ecs_allocator *allocator, graph *edges, const value_layout *layout)
{
    edges->rosters[SIDE_OUT].count = edges->rosters[SIDE_IN].count = 0;
    graph_fit(allocator, edges);
    edge_values_clear(allocator, &edges->values, layout);
}
