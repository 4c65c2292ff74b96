/* What a step keeps while it runs, and how it passes rows on. */
#ifndef ECS_QUERY_PLAN_STATE_H
#define ECS_QUERY_PLAN_STATE_H

#include "ecs/query/path_index.h"
#include "ecs/query/plan/plan.h"

enum {
    FIRST_TASTE = 4, /* of one row's bindings, that are passed on in case they are enough */
};

/* What a step's rows have cost, where it could deal with them all at once instead. */
typedef struct {
    size_t steps;
    size_t rows;
    size_t next_attempt;
} roaming_cost;

typedef struct step_state {
    /* The rows that it is about to pass on: where each came from, and what it bound there. */
    size_t count;
    uint32_t picks[BLOCK_ROWS];
    uint32_t fresh[BLOCK_ROWS];
    block out;
    uint32_t *gathered; /* room for the columns that it keeps */
    uint32_t picked_rows[BLOCK_ROWS];

    const block *in;        /* while its subplans run */
    bool found[BLOCK_ROWS]; /* by them, for each row of that */
    roaming_cost roamed;
    run_store *store;
    path_index *paths; /* once testing a path has roamed enough */
} step_state;

/* Passes on the picked rows of `in`, if there are any. Says whether the run goes on. */
bool step_flush(query_run *run, step *self, const block *in);

static inline void step_pick(step *self, size_t row)
{
    self->state->picks[self->state->count++] = (uint32_t)row;
}

static inline bool step_needs_only_one(const step *self)
{
    return self->owner && self->owner->kind == STEP_EXISTS;
}

/* Whether an enclosing STEP_EXISTS has already heard all that it needs of this row. */
static inline bool step_is_moot(const step *self, const block *in, size_t row)
{
    return step_needs_only_one(self) && self->owner->state->found[in->columns[ORIGIN][row]];
}

// NOLINTBEGIN(misc-no-recursion): see run.h

/* Passes on what it has so far, and says whether this row needs more. */
static inline bool step_flush_for(query_run *run, step *self, const block *in, size_t row)
{
    return step_flush(run, self, in) && !step_is_moot(self, in, row);
}

/* Adds a binding for a row of the input. Gives false when that row needs no more. */
static inline bool step_emit(query_run *run, step *self, const block *in, size_t row, uint32_t slot)
{
    step_state *state = self->state;
    state->fresh[state->count] = slot;
    step_pick(self, row);
    return state->count < BLOCK_ROWS || step_flush_for(run, self, in, row);
}

/* The same for one of many, so that a hub does not cost a whole block where one would do. */
static inline bool step_emit_nth(query_run *run, step *self, const block *in, size_t row,
                                 uint32_t slot, size_t position)
{
    return (position != FIRST_TASTE || !step_needs_only_one(self) ||
            step_flush_for(run, self, in, row)) &&
           step_emit(run, self, in, row, slot);
}

static inline void step_pass(query_run *run, step *self, const block *out)
{
    self->rows_out += out->count;
    plan_execute(run, self->next, out);
}

// NOLINTEND(misc-no-recursion)

/* Whether a step that binds a variable has an index. Values may change, and so that lasts only as
 * long as the run's verdicts. Noting one gives false on failure. */
bool step_has_index(const query_run *run, const step *self);
bool step_note_index(query_run *run, const step *self);

/* Runs one subplan for the rows listed in the step's `fresh`, which rise. */
void step_run_subplan(query_run *run, step *self, step *first, size_t count);

/* Sets the `found` of a STEP_EXISTS for each row. */
void step_search(query_run *run, step *self, const block *in);

void step_generate(query_run *run, step *self, const block *in);
void step_filter(query_run *run, step *self, const block *in);

#endif
