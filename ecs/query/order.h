/* Putting bindings in the order of a query's order_by. */
#ifndef ECS_QUERY_ORDER_H
#define ECS_QUERY_ORDER_H

#include "ecs/query/value/expression.h"

typedef void (*block_receiver)(query_run *run, const block *bindings);

/* Plans and runs the query, and gives `receive` each distinct binding of `variables` once, in order
 * and within the offset and limit. */
void order_deliver(query_run *run, variable_set variables, block_receiver receive, void *receiver);

/* Fails the run if the order_by is bad, where nothing is to be sorted. */
void order_check(query_run *run);

/* Entities by depth, where their order within one depth does not matter. */
typedef struct {
    const uint32_t *slots;
    const uint32_t *level_ends; /* some levels may be empty */
    size_t level_count;
} depth_levels;

/* Whether the query's order_by is one depth(R) of $this, and nothing else. */
bool order_is_by_depth(const query_syntax *syntax);

/* For such a query: finds, in linear time, the levels of the entities that meet these goals. */
depth_levels order_by_depth(query_run *run, goal *const *goals, size_t goal_count);

#endif
