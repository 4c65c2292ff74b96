/* Pushing blocks through a plan, and the steps that own subplans. */
#include "ecs/base/hash.h"
#include "ecs/query/plan/state.h"
#include "ecs/query/plan/trial.h"

// NOLINTBEGIN(misc-no-recursion): see run.h

static bool prepare(query_run *run, step *self)
{
    size_t columns = (size_t)__builtin_popcountll(self->keeps | self->inputs);
    step_state *state = run_alloc(run, sizeof *state);
    uint32_t *gathered = run_alloc(run, columns * BLOCK_ROWS * sizeof *gathered);
    run_store *store = run_new_store(run);
    if (!state || !gathered || !store)
        return false;
    state->count = 0;
    state->out.rows = NULL;
    state->gathered = gathered;
    state->roamed = (roaming_cost){0};
    state->store = store;
    state->paths = NULL;
    self->state = state;
    return true;
}

/* Keeps track of where the scanned entities are, which spares reading their records. */
static void gather_table_rows(step_state *state, const block *in, const uint32_t *rows,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        state->picked_rows[i] = block_row(in, rows[i]);
    state->out.rows = in->rows;
    state->out.picked_rows = state->picked_rows;
    state->out.scanned_variable = in->scanned_variable;
}

/* Fills the step's block with some columns of some rows. */
static block *gather(step_state *state, const block *in, variable_set columns, const uint32_t *rows,
                     size_t count)
{
    state->out.rows = NULL;
    if (in->rows && (columns & variable_bit(in->scanned_variable)))
        gather_table_rows(state, in, rows, count);
    for (uint32_t *to = state->gathered; columns; to += BLOCK_ROWS) {
        unsigned variable = variable_take(&columns);
        const uint32_t *from = in->columns[variable];
        for (size_t i = 0; i < count; i++)
            to[i] = from[rows[i]];
        state->out.columns[variable] = to;
    }
    state->out.count = count;
    return &state->out;
}

bool step_flush(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    size_t count = state->count;
    state->count = 0;
    if (count == 0 || !run_goes_on(run))
        return run_goes_on(run);
    if (self->variable == NO_VARIABLE) {
        step_pass(run, self,
                  count == in->count ? in : gather(state, in, self->keeps, state->picks, count));
        return run_goes_on(run);
    }
    block *out =
        gather(state, in, self->keeps & ~variable_bit(self->variable), state->picks, count);
    out->columns[self->variable] = state->fresh;
    step_pass(run, self, out);
    return run_goes_on(run);
}

void step_run_subplan(query_run *run, step *self, step *first, size_t count)
{
    step_state *state = self->state;
    const block *in = state->in;
    bool is_whole = count == in->count;
    block *rows = gather(state, in, is_whole ? 0 : self->inputs, state->fresh, count);
    for (variable_set left = is_whole ? self->inputs : 0; left;) {
        unsigned variable = variable_take(&left);
        rows->columns[variable] = in->columns[variable];
    }
    if (is_whole && in->rows && (self->inputs & variable_bit(in->scanned_variable))) {
        rows->rows = in->rows;
        rows->first_row = in->first_row;
        rows->picked_rows = in->picked_rows;
        rows->scanned_variable = in->scanned_variable;
    }
    rows->columns[ORIGIN] = state->fresh;
    plan_execute(run, first, rows);
}

static void keep_existing(query_run *run, step *self, const block *in)
{
    step_search(run, self, in);
    step_state *state = self->state;
    size_t kept = 0;
    for (size_t row = 0; row < in->count; row++) {
        state->picks[kept] = (uint32_t)row;
        kept += state->found[row] != self->is_negated;
    }
    state->count = kept;
    step_flush(run, self, in);
}

/* Passes on rows of a branching step's input, with the variables in `bound` from `found`. */
static void pass_branch(query_run *run, step *self, step_state *scratch, const uint32_t *rows,
                        const block *found, variable_set bound)
{
    block *out = gather(scratch, self->state->in, self->keeps & ~self->outputs, rows, found->count);
    memset(scratch->picks, 0xff, sizeof scratch->picks); /* all NO_SLOT */
    for (variable_set left = self->keeps & self->outputs; left;) {
        unsigned variable = variable_take(&left);
        out->columns[variable] =
            bound & variable_bit(variable) ? found->columns[variable] : scratch->picks;
    }
    step_pass(run, self, out);
}

static void give_back(query_run *run, step *self, const block *in)
{
    step *owner = self->owner;
    const uint32_t *origins = in->columns[ORIGIN];
    for (size_t row = 0; row < in->count; row++)
        owner->state->found[origins[row]] = true;
    if (owner->kind != STEP_EXISTS)
        pass_branch(run, owner, self->state, origins, in, self->outputs);
}

static void branch_out(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    state->in = in;
    for (size_t row = 0; row < in->count; row++) {
        state->found[row] = false;
        state->fresh[row] = (uint32_t)row;
    }
    for (const subplan *branch = self->subplans; branch; branch = branch->next)
        step_run_subplan(run, self, branch->first, in->count);

    block unmatched = {.count = 0};
    for (size_t row = 0; self->kind == STEP_OPTIONAL && row < in->count; row++) {
        if (!state->found[row])
            state->fresh[unmatched.count++] = (uint32_t)row;
    }
    if (unmatched.count > 0)
        pass_branch(run, self, state, state->fresh, &unmatched, 0);
}

static void run_each_side(query_run *run, step *self, const block *in)
{
    if (self->trial) {
        trial_run(run, self, in);
        return;
    }
    for (const subplan *side = self->subplans; side; side = side->next)
        plan_execute(run, side->first, in);
}

/* Whether the row is new. Up to two slots are their own key; more are kept beside a hash. */
static bool is_first_sight(query_run *run, step *self, const block *in, size_t row)
{
    uint32_t slots[VARIABLE_SLOTS];
    slots[0] = slots[1] = 0;
    size_t width = 0;
    for (variable_set left = self->keeps; left;)
        slots[width++] = in->columns[variable_take(&left)][row];

    run_store *seen = self->state->store;
    if (width == 1)
        return run_add_slot(run, seen, slots[0]);
    size_t size = width > 2 ? width * sizeof *slots : 0;
    /* A map has no key 0, and no slot is NO_SLOT - 1. */
    uint64_t key = size ? hash_bytes(slots, size, 0) | 1 : pair_key(slots[0] + 2, slots[1]);
    for (const map_entry *entry = map_find(&seen->map, key); entry;
         entry = map_find_next(&seen->map, entry)) {
        if (!size || memcmp(seen->bytes.items + entry->number, slots, size) == 0)
            return false;
    }
    size_t offset = seen->bytes.count;
    void *kept = size ? run_extend(run, seen, size) : NULL;
    if (kept)
        memcpy(kept, slots, size);
    map_entry *entry = run_remember(run, seen, key);
    if (entry)
        entry->number = offset;
    return entry != NULL;
}

static void keep_distinct(query_run *run, step *self, const block *in)
{
    for (size_t row = 0; row < in->count; row++) {
        if (is_first_sight(run, self, in, row))
            step_pick(self, row);
    }
    step_flush(run, self, in);
}

void plan_execute(query_run *run, step *first, const block *bindings)
{
    static void (*const performers[])(query_run *, step *, const block *) = {
        [STEP_TABLES] = step_generate, [STEP_ROSTER] = step_generate,
        [STEP_FOLLOW] = step_generate, [STEP_REACH] = step_generate,
        [STEP_COPY] = step_generate,   [STEP_FILTER] = step_filter,
        [STEP_EXISTS] = keep_existing, [STEP_UNION] = branch_out,
        [STEP_OPTIONAL] = branch_out,  [STEP_DISTINCT] = keep_distinct,
        [STEP_FORK] = run_each_side,   [STEP_RETURN] = give_back,
    };
    if (!run_charge(run, bindings->count))
        return;
    first->rows_in += bindings->count;
    if (first->kind == STEP_DELIVER)
        run->deliver(run, bindings);
    else if (first->kind == STEP_REJOIN)
        (first->fork->trial ? trial_pass : step_pass)(run, first->fork, bindings);
    else if (first->state || prepare(run, first))
        performers[first->kind](run, first, bindings);
}

void plan_start(query_run *run, step *first)
{
    if (first)
        plan_execute(run, first, &no_bindings);
}

void plan_divert(query_run *run, step *first, void (*deliver)(query_run *, const block *),
                 void *receiver)
{
    void (*usual_deliver)(query_run *, const block *) = run->deliver;
    void *usual_receiver = run->receiver;
    run->deliver = deliver;
    run->receiver = receiver;
    plan_start(run, first);
    run->deliver = usual_deliver;
    run->receiver = usual_receiver;
}

// NOLINTEND(misc-no-recursion)

bool plan_holds(query_run *run, step *guard, const uint32_t *slots)
{
    if (!guard || !run_charge(run, 1) || (!guard->state && !prepare(run, guard)))
        return false;
    block binding;
    binding.count = 1;
    binding.rows = NULL;
    for (variable_set left = guard->inputs; left;) {
        unsigned variable = variable_take(&left);
        binding.columns[variable] = &slots[variable];
    }
    step_search(run, guard, &binding);
    return guard->state->found[0];
}
