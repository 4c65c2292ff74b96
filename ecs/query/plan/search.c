/* Asking whether a step's subplans find anything for each row.
 *
 * A subplan that roams may cost as much as the whole world for every row. So once that has begun to
 * add up, the question is also put the other way round, for all entities at once. Each such attempt
 * is given up when it has cost what the rows have so far, so the two ways together cost little more
 * than the better of them. */
#include "ecs/base/hash.h"
#include "ecs/query/plan/state.h"

enum {
    STEPS_BEFORE_AN_ATTEMPT = 256,
    STEPS_OF_A_CHEAP_ROW = 16,
    ATTEMPT_GROWTH = 4,
};

/* What is remembered of a search from one entity. Under NO_SLOT is whether the entities with no
 * verdict are all known to find nothing; or, for a step that binds a variable, that it has an
 * index. */
enum {
    VERDICT_NO,
    VERDICT_YES,
    VERDICT_PENDING,
};

// NOLINTBEGIN(misc-no-recursion): see run.h

static uint32_t input_slot(const step *self, const block *in, size_t row)
{
    variable_set inputs = self->inputs;
    return inputs ? in->columns[variable_take(&inputs)][row] : 0;
}

static map_entry *find_verdict(const query_run *run, const step *self, uint32_t slot)
{
    return map_find(&run->verdicts->map, pair_key(self->number, slot));
}

static void add_verdict(query_run *run, const step *self, uint32_t slot, uint64_t verdict)
{
    map_entry *added = run_remember(run, run->verdicts, pair_key(self->number, slot));
    if (added)
        added->number = verdict;
}

bool step_has_index(const query_run *run, const step *self)
{
    return find_verdict(run, self, NO_SLOT) != NULL;
}

bool step_note_index(query_run *run, const step *self)
{
    add_verdict(run, self, NO_SLOT, VERDICT_YES);
    return run_goes_on(run);
}

/* Tries each subplan in turn on the rows listed in the step's `fresh`, until they are found. */
static void try_subplans(query_run *run, step *self, size_t count)
{
    step_state *state = self->state;
    for (const subplan *branch = self->subplans; branch && count > 0; branch = branch->next) {
        step_run_subplan(run, self, branch->first, count);
        size_t searched = branch->next ? count : 0;
        count = 0;
        for (size_t i = 0; i < searched; i++) {
            uint32_t row = state->fresh[i];
            state->fresh[count] = row;
            count += !state->found[row];
        }
    }
}

/* Lists the rows whose entity has not been searched from before, each entity once. */
static size_t list_unknown(query_run *run, step *self, const block *in)
{
    size_t count = 0;
    for (size_t row = 0; row < in->count; row++) {
        if (find_verdict(run, self, input_slot(self, in, row)))
            continue;
        add_verdict(run, self, input_slot(self, in, row), VERDICT_PENDING);
        self->state->fresh[count++] = (uint32_t)row;
    }
    return count;
}

static void search_block(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    if (!self->remembers) {
        for (size_t row = 0, count = in->count; row < count; row++)
            state->fresh[row] = (uint32_t)row;
        try_subplans(run, self, in->count);
        return;
    }
    try_subplans(run, self, list_unknown(run, self, in));
    /* The first row of each entity is the one that was searched. */
    for (size_t row = 0; run_goes_on(run) && row < in->count; row++) {
        map_entry *verdict = find_verdict(run, self, input_slot(self, in, row));
        if (verdict->number == VERDICT_PENDING)
            verdict->number = state->found[row] ? VERDICT_YES : VERDICT_NO;
        state->found[row] = verdict->number == VERDICT_YES;
    }
}

static void note_found(query_run *run, const block *found)
{
    const step *self = run->receiver;
    for (size_t row = 0; row < found->count; row++) {
        if (!find_verdict(run, self, input_slot(self, found, row)))
            add_verdict(run, self, input_slot(self, found, row), VERDICT_YES);
    }
}

/* Gives a verdict for every entity, unless that takes more than so many steps. */
static bool search_everybody(query_run *run, step *self, size_t steps)
{
    for (const subplan *branch = self->subplans; branch; branch = branch->next) {
        step *first =
            plan_delivery(run, (plan_request){branch->goals, branch->goal_count,
                                              .needed = self->inputs, .is_turned_round = true});
        size_t limit = run->step_limit;
        run->step_limit = size_min(limit, run->steps + steps);
        plan_divert(run, first, note_found, self);
        run->step_limit = limit;
        if (!run_goes_on(run)) {
            run->is_satisfied = false;
            return false;
        }
    }
    add_verdict(run, self, NO_SLOT, VERDICT_NO);
    return run_goes_on(run);
}

/* Gives the steps since `run->steps - run->steps_roamed` was `before`, and counts them as roamed.
 * So they are no enclosing step's, whose attempts would otherwise multiply with the nesting. */
static size_t claim_steps(query_run *run, size_t before)
{
    size_t claimed = run->steps - run->steps_roamed - before;
    run->steps_roamed += claimed;
    return claimed;
}

/* Says whether it has now searched everybody. */
static bool attempt_if_due(query_run *run, step *self)
{
    roaming_cost *cost = &self->state->roamed;
    if (cost->steps < size_max(cost->next_attempt, STEPS_BEFORE_AN_ATTEMPT) ||
        cost->steps < cost->rows * STEPS_OF_A_CHEAP_ROW)
        return false;
    cost->next_attempt = cost->steps * ATTEMPT_GROWTH;
    size_t before = run->steps - run->steps_roamed;
    bool is_done = search_everybody(run, self, cost->steps);
    claim_steps(run, before);
    if (is_done)
        *cost = (roaming_cost){0};
    return is_done;
}

static void search_row_by_row(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    bool knows_all = find_verdict(run, self, NO_SLOT);
    for (size_t row = 0; row < in->count && run_goes_on(run); row++) {
        knows_all = knows_all || attempt_if_due(run, self);
        const map_entry *verdict = find_verdict(run, self, input_slot(self, in, row));
        if (verdict || knows_all) {
            state->found[row] = verdict && verdict->number == VERDICT_YES;
            continue;
        }
        size_t before = run->steps - run->steps_roamed;
        state->fresh[0] = (uint32_t)row;
        try_subplans(run, self, 1);
        state->roamed.steps += claim_steps(run, before);
        state->roamed.rows++;
        if (self->remembers)
            add_verdict(run, self, input_slot(self, in, row),
                        state->found[row] ? VERDICT_YES : VERDICT_NO);
    }
}

void step_search(query_run *run, step *self, const block *in)
{
    self->state->in = in;
    memset(self->state->found, 0, in->count);
    (self->roams ? search_row_by_row : search_block)(run, self, in);
}

// NOLINTEND(misc-no-recursion)
