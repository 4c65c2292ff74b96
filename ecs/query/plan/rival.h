/* Another way to bind a variable, for a step that follows edges from each row.
 *
 * The planner goes by averages, and a hub or a long path can make such a step list the same edges
 * over and over, only for other goals to reject them. Once it has, those goals are planned as the
 * way to find the variable, with its own goal as a test. The two then share the rows so that
 * together they cost little more than the better of them. */
#ifndef ECS_QUERY_PLAN_RIVAL_H
#define ECS_QUERY_PLAN_RIVAL_H

#include "ecs/query/plan/agenda.h"

struct rival {
    plan_request request;
    size_t patience; /* the rows that its step may pass on before there is any need of it */
    step *first;     /* or NULL; its last step leads on to its step's next */
    uint64_t rows;   /* that it has taken */
    size_t steps;    /* that they cost */
};

/* For a step that has just bound the variable by `followed`, which is still pending. NULL if no
 * other goal could narrow that. */
rival *rival_create(query_run *run, const agenda *todo, unsigned variable, const goal *followed);

/* Says whether the step's rival has dealt with the row. Its results may then overtake those of
 * earlier rows. */
bool rival_take(query_run *run, step *self, const block *in, size_t row);

#endif
