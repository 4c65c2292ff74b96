/* A path that a join's rows are tested for, put as comparisons that its index can serve: the number
 * of one end must lie in the span of the other. In a forest that is all there is to a path. In
 * other graphs it rules out only some of the pairs that have none. */
#ifndef ECS_QUERY_PLAN_JOIN_PATH_H
#define ECS_QUERY_PLAN_JOIN_PATH_H

#include "ecs/query/plan/join_terms.h"

/* A pending path between the variable, which has just been bound, and an earlier one; or NULL. */
const goal *join_path_find(const agenda *todo, unsigned variable);

/* About the steps that join_path_add() takes. */
size_t join_path_cost(const goal *path);

void join_path_add(query_run *run, const goal *path, unsigned variable, join_terms *terms);

#endif
