/* Where the cheapest next step could make a plan quadratic, and what a wary plan does instead. */
#ifndef ECS_QUERY_PLAN_WARY_H
#define ECS_QUERY_PLAN_WARY_H

#include "ecs/query/plan/choice.h"

/* As choose_cheapest(), in the plan's manner. It also fills in `entered` and `needs_trial`. */
choice choose_binding(query_run *run, const agenda *todo, variable_set unbound, double crossed,
                      double rows);

#endif
