/* What a step keeps while it runs, and how it passes rows on. */
#ifndef ECS_QUERY_PLAN_STATE_H
#define ECS_QUERY_PLAN_STATE_H

#include "ecs/query/plan/plan.h"

typedef struct step_state {
    /* The rows that it is about to pass on: where each came from, and what it bound there. */
    size_t count;
    uint32_t picks[BLOCK_ROWS];
    uint32_t fresh[BLOCK_ROWS];
    block out;
    uint32_t *gathered; /* room for the columns that it keeps */

    const block *in;        /* while its subplans run */
    bool found[BLOCK_ROWS]; /* by them, for each row of that */
    run_store *store;
} step_state;

/* Passes on the picked rows of `in`, if there are any. Says whether the run goes on. */
bool step_flush(query_run *run, step *self, const block *in);

static inline void step_pick(step *self, size_t row)
{
    self->state->picks[self->state->count++] = (uint32_t)row;
}

/* Whether an enclosing STEP_EXISTS has already heard all that it needs of this row. */
static inline bool step_is_moot(const step *self, const block *in, size_t row)
{
    return self->owner && self->owner->kind == STEP_EXISTS &&
           self->owner->state->found[in->columns[ORIGIN][row]];
}

static inline void step_pass(query_run *run, step *self, const block *out)
{
    self->rows_out += out->count;
    plan_execute(run, self->next, out);
}

void step_generate(query_run *run, step *self, const block *in);
void step_filter(query_run *run, step *self, const block *in);

#endif
