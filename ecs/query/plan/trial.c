#include "ecs/query/plan/trial.h"

#include "ecs/query/plan/state.h"

enum {
    STEPS_PER_ENTITY = 32,
};

struct trial {
    size_t steps_left;
    bool is_given_up;
    bool was_enough; /* for the steps after it, which have satisfied the run */

    /* While the budget is in force. */
    size_t outer_limit;
    size_t steps_before;
};

trial *trial_create(query_run *run)
{
    trial *created = run_alloc(run, sizeof *created);
    size_t for_entities = (run->world->entities.alive + BLOCK_ROWS) * STEPS_PER_ENTITY;
    /* Most of a large world may be no concern of the query, and the wary side needs steps too. */
    if (created)
        *created = (trial){size_min(for_entities, run->world->max_query_steps / 2)};
    return created;
}

static void impose_budget(query_run *run, trial *self)
{
    self->outer_limit = run->step_limit;
    self->steps_before = run->steps;
    run->step_limit = size_min(run->step_limit, run->steps + self->steps_left);
}

static void lift_budget(query_run *run, trial *self)
{
    self->steps_left -= size_min(self->steps_left, run->steps - self->steps_before);
    run->step_limit = self->outer_limit;
}

// NOLINTBEGIN(misc-no-recursion): see run.h

void trial_run(query_run *run, step *fork, const block *in)
{
    trial *self = fork->trial;
    if (!self->is_given_up) {
        impose_budget(run, self);
        plan_execute(run, fork->subplans->first, in);
        lift_budget(run, self);
        if (!run->is_satisfied || self->was_enough)
            return;
        run->is_satisfied = false;
        self->is_given_up = true;
    }
    plan_execute(run, fork->subplans->next->first, in);
}

void trial_pass(query_run *run, step *fork, const block *found)
{
    trial *self = fork->trial;
    if (!self->is_given_up)
        lift_budget(run, self);
    step_pass(run, fork, found);
    self->was_enough = run->is_satisfied;
    if (!self->is_given_up)
        impose_budget(run, self);
}

// NOLINTEND(misc-no-recursion)
