/* What a plan has still to do: the goals that no step has settled, and the state of its variables.
 *
 * Conjunctions are flattened, and the goals are in an order that does not depend on how they were
 * typed, with the cheapest kinds first. */
#ifndef ECS_QUERY_PLAN_AGENDA_H
#define ECS_QUERY_PLAN_AGENDA_H

#include "ecs/query/plan/plan.h"

typedef struct {
    goal *subject;
    variable_set uses; /* the variables that must be bound, or that it binds, for the others */
} pending_goal;

typedef struct {
    pending_goal *pending;
    size_t count;
    variable_set bound; /* by the steps so far */
    variable_set needed;
    variable_set nullable; /* those of them that only one ? or || binds */
    const goal *only_tested;
    bool is_turned_round;
    bool drops_repeats; /* as a subplan does not */
    plan_setting setting;
} agenda;

/* Sets of the kinds of goal. */
enum {
    LINKING_GOALS =
        1 << GOAL_SAME | 1 << GOAL_EDGE | 1 << GOAL_PATH, /* find one end from the other */
    LEADING_GOALS = LINKING_GOALS | 1 << GOAL_EITHER,     /* may do so */
    ALL_GOALS = (1 << GOAL_ALL) - 1,
};

/* Gives false if the run has failed. */
bool agenda_init(agenda *todo, query_run *run, const plan_request *request);

/* Gives a copy of an agenda its own list of goals, or false on failure. */
bool agenda_detach(agenda *todo, query_run *run);

/* Removes a goal, and keeps the rest in order. */
pending_goal agenda_take(agenda *todo, size_t position);

/* Those that are needed, or that a pending goal uses. */
variable_set agenda_live_variables(const agenda *todo);

/* One of some variables, of which there is at least one. */
unsigned agenda_first_variable(const agenda *todo, variable_set among);

/* Those given, and the unbound variables that pending goals of some kinds join to them. */
variable_set agenda_joined_to(const agenda *todo, variable_set seed, unsigned kinds);

/* The unbound variables that goals of some kinds use together with a bound one. */
variable_set agenda_beside_the_bound(const agenda *todo, unsigned kinds);

/* A request of just the pending goals that use one of `some`, and nothing outside `within`. */
plan_request agenda_request(query_run *run, const agenda *todo, variable_set some,
                            variable_set within);

#endif
