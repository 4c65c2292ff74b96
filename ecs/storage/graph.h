/* The edges of one relation, kept in the lists of the entities at their ends.
 *
 * A symmetric edge is always named with its lower handle as the source: slots differ once a world
 * has been loaded, and the order of everything that is done to its two ends would differ with them.
 * A list that has become empty stays until graph_tidy(), so a removed edge can be put back without
 * allocating.
 *
 * In a many-to-one graph, a source is not told when its half moves among the LOOSE_POSITIONS at the
 * start of its target's list: to search those costs less than to visit a sibling. So a target
 * position that was read from the source's half is only a guess until graph_find_twin(). */
#ifndef ECS_STORAGE_GRAPH_H
#define ECS_STORAGE_GRAPH_H

#include "ecs/storage/edge_values.h"
#include "ecs/storage/entity_index.h"

enum {
    LOOSE_POSITIONS = 16,
};

/* Depths along one side; see depth.h. */
typedef struct {
    bool is_fresh;
    u32_array by_roster;

    /* While it is not fresh. */
    bool is_partial;   /* the cells are unknown, but for those that are listed */
    u32_array settled; /* since the graph had had so many changes */
    uint64_t changes;
    size_t steps;         /* that reading has cost since then */
    size_t earlier_steps; /* and before then, since it went stale */
} depth_cache;

/* An order in which every target comes before its sources; see cycle.h. */
typedef struct {
    bool holds;
    ARRAY(double) by_slot; /* a slot past the end is its own rank */
    size_t steps_searched; /* since it last held */
} ranking;

/* See lineage.h. */
typedef struct lineage_node lineage_node;
typedef struct {
    ARRAY(lineage_node) nodes;
    size_t steps; /* that it would have spared; or while it is kept, that it has, less its cost */
} lineage;

typedef struct {
    ecs_id relation;
    bool symmetric;
    bool is_many_to_one; /* exclusive, and not symmetric */
    size_t edge_count;
    uint64_t changes;     /* to its edges, or to the order of a roster */
    u32_array rosters[2]; /* by side: the slots that have a list */
    edge_values values;
    depth_cache depths[2];
    ranking ranks;
    lineage ancestry;
} graph;

/* An edge, and where its halves are. */
typedef struct {
    uint32_t source;
    uint32_t target;
    uint32_t source_position;
    uint32_t target_position;
} edge;

static inline edge_side graph_opposite(const graph *edges, edge_side side)
{
    return edges->symmetric || side == SIDE_IN ? SIDE_OUT : SIDE_IN;
}

/* The slot's list on this side, or NULL. */
static inline edge_list *graph_list(const entity_index *index, const graph *edges, uint32_t slot,
                                    edge_side side)
{
    return record_list(record_at(index, slot), list_key(edges->relation, side));
}

static inline uint32_t graph_degree(const entity_index *index, const graph *edges, uint32_t slot,
                                    edge_side side)
{
    const edge_list *list = graph_list(index, edges, slot, side);
    return list ? list->count : 0;
}

/* Where the slot's first edge on this side leads, or NO_SLOT. */
static inline uint32_t graph_first_end(const entity_index *index, const graph *edges, uint32_t slot,
                                       edge_side side)
{
    const edge_list *list = graph_list(index, edges, slot, side);
    return list && list->count > 0 ? list_halves(list)[0].other : NO_SLOT;
}

/* Whether `from` is the target of the edge that leads from it to `to` along `side`. */
static inline bool graph_is_backwards(const entity_index *index, const graph *edges, edge_side side,
                                      uint32_t from, uint32_t to)
{
    return edges->symmetric ? record_at(index, to)->handle < record_at(index, from)->handle
                            : side == SIDE_IN;
}

/* Names the edge between `from` and `to`, as it is read from `from` along `side`. */
static inline edge graph_orient(const entity_index *index, const graph *edges, edge_side side,
                                uint32_t from, uint32_t to)
{
    bool is_backwards = graph_is_backwards(index, edges, side, from, to);
    return is_backwards ? (edge){.source = to, .target = from}
                        : (edge){.source = from, .target = to};
}

static inline bool graph_is_loose(const graph *edges, uint32_t position)
{
    return edges->is_many_to_one && position < LOOSE_POSITIONS;
}

/* The position of the slot's half in `twins`, given where the slot has it. In a graph that is not
 * sound, that may be past the end. */
uint32_t graph_find_twin(const graph *edges, const edge_list *twins, uint32_t slot, uint32_t guess);

/* The edge that has a half at `position` in one of the slot's lists. */
edge graph_edge_at(const entity_index *index, const graph *edges, uint32_t slot,
                   const edge_list *list, uint32_t position);

/* The edge whose value is in a row, without its positions. */
static inline edge graph_edge_of_value(const graph *edges, size_t row)
{
    edge link = {0};
    edge_values_ends(&edges->values, row, &link.source, &link.target);
    return link;
}

/* Fills in the positions of an edge, if it exists. The target's may be a guess. */
bool graph_locate(const entity_index *index, const graph *edges, edge *found);

/* Gives the slot a new, empty list, or NULL without memory. */
edge_list *graph_open_list(entity_index *index, graph *edges, uint32_t slot, edge_side side);
void graph_close_list(entity_index *index, graph *edges, uint32_t slot, edge_side side);

/* Takes a list off the roster, as its entity is about to free all it has. */
void graph_strike_off(entity_index *index, graph *edges, const edge_list *list);

/* Trims the slot's list, or closes it if it is empty and that is allowed. */
void graph_tidy(entity_index *index, graph *edges, uint32_t slot, edge_side side, bool may_close);

/* What a removal has left of its two lists. Closing a list moves another up the roster, so when
 * that happens must not depend on capacities, which differ once a world has been loaded. */
typedef enum {
    LEFT_TIDY,
    LEFT_SLACK,
    LEFT_EMPTY,
} graph_remains;

/* Puts an edge at its positions, in lists that have room. Removal is the exact inverse, and
 * corrects a position that was a guess. Neither touches the edge's value. */
void graph_insert(const entity_index *index, graph *edges, edge link);
graph_remains graph_remove(const entity_index *index, graph *edges, edge *link);

/* Removes an edge of a many-to-one graph, and inserts one from its source to `target`, whose list
 * has room. What is left is said of the old target's list. */
graph_remains graph_retarget(const entity_index *index, graph *edges, edge *old, uint32_t target);

/* Removes the last edge in `out`, to a target whose whole list is about to go the same way. Of that
 * list only the count changes, so it is unsound until it is empty, or until all have rejoined it.
 * The relation is not symmetric. */
void graph_desert(const entity_index *index, graph *edges, edge_list *out, edge link);
void graph_rejoin(const entity_index *index, graph *edges, edge link);

/* Empties a list whose owner is about to go for good, down to its last half that leads to an entity
 * that stays, which is one that lives and is not RECORD_DOOMED. The twins are left to their owners.
 * The relation is not symmetric, and has no values. */
void graph_abandon(const entity_index *index, graph *edges, edge_list *list);

/* Frees what can be worked out again, and spare room. */
void graph_fit(const ecs_allocator *allocator, graph *edges);

/* Frees all but the lists, which belong to their entities. */
void graph_clear(const ecs_allocator *allocator, graph *edges, const value_layout *layout);

#endif
