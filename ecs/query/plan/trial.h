/* Trying a bold plan before a wary one; see plan_manner. They are the two sides of a fork.
 *
 * The bold side has a budget of about what the wary one costs at worst. Once it is past that, the
 * wary side does the block again, and all later ones. The rows that both give are dropped as any
 * fork's repeats are. */
#ifndef ECS_QUERY_PLAN_TRIAL_H
#define ECS_QUERY_PLAN_TRIAL_H

#include "ecs/query/plan/plan.h"

/* NULL on failure. */
trial *trial_create(query_run *run);

void trial_run(query_run *run, step *fork, const block *in);

/* Passes on the rows of either side. What comes of them is neither counted nor cut short. */
void trial_pass(query_run *run, step *fork, const block *found);

#endif
