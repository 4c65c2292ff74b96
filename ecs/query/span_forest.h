/* The quick way to the spans of a query that goes through a hierarchy by depth.
 *
 * Testing up(), measuring depth() and finding rows would each visit every match's record, and most
 * its parent's too. Here each record is read once, in the order of the tables, into a node a
 * quarter of its size, and all the rest is done among the nodes. That takes in the whole world, so
 * it is only for a query that matches a good share of it. */
#ifndef ECS_QUERY_SPAN_FOREST_H
#define ECS_QUERY_SPAN_FOREST_H

#include "ecs/query/goal.h"
#include "ecs/query/span_range.h"

typedef struct {
    uint32_t above; /* its parent; but once it has a depth, whom it inherits from. Or NO_SLOT */
    uint32_t depth;
    uint32_t row;
    uint32_t table : TABLE_ID_BITS;
    uint32_t is_holder : 1; /* of the inherited component */
} forest_node;

typedef struct {
    const definition *relation;
    bool is_descending;
    const goal *up; /* or NULL */
    bool is_up_required;
    step *candidates; /* a plan for the other terms */

    /* What forest_sort() finds. It lasts as long as the run. */
    forest_node *nodes; /* by slot; those of the dead are undefined */
    uint32_t *matches;  /* slots, in order of depth */
    size_t match_count;
} forest;

/* For a query that is ordered by depth. Gives false unless the relation is many-to-one, and its
 * terms are at most one up() along that, and components that the entity is to have or lack. */
bool forest_plan(query_run *run, forest *wood);

/* Takes what the plan has found. Gives false if that is too little to be worth it, or on failure.
 */
bool forest_sort(query_run *run, forest *wood, const row_ranges *candidates);

#endif
