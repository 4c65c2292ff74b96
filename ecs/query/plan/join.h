/* A scan that is repeated for every row, and then narrowed by other goals.
 *
 * After the first few rows, the entities that meet the goals which ask nothing of the row are
 * indexed by the values that are compared with the row's. Each later row gets only those that may
 * match it. The goals are still tested, so the index need only never miss one. It begins as the
 * cheapest that serves some of them, and gives way to a stronger one if rows still get many. */
#ifndef ECS_QUERY_PLAN_JOIN_H
#define ECS_QUERY_PLAN_JOIN_H

#include "ecs/query/plan/agenda.h"

/* For a scan that has just bound the variable, and whose goal is still pending. NULL if no index
 * would narrow it. */
join *join_create(query_run *run, const agenda *todo, unsigned variable);

/* Whether each row is likely to match few: some value is equated, or bounded on both sides. The
 * join may be NULL. */
bool join_is_narrow(const join *self);

/* Says whether the step has an index for its next row. It builds one once that is worthwhile. */
bool join_is_indexed(query_run *run, step *self);

/* Does the step's work by that index, for some rows from `first_row` on. Gives the next row. */
size_t join_look_up(query_run *run, step *self, const block *in, size_t first_row);

#endif
