#include "ecs/query/plan/rival.h"

enum {
    TIMES_OVER_THE_EDGES = 2,
    BINDINGS_OF_A_CHEAP_ROW = 64,
    STEPS_PER_BINDING = 3, /* to find, pass on and reject it */
};

/* What a rival may spend for each step that its own step has, as it is doing worse or better. */
#define LOSING_SHARE 0.5
#define WINNING_SHARE 16.0

rival *rival_create(query_run *run, const agenda *todo, unsigned variable, const goal *followed)
{
    variable_set own = variable_bit(variable);
    plan_request request = agenda_request(run, todo, own, todo->bound);
    rival *created = request.goal_count > 1 ? run_alloc(run, sizeof *created) : NULL;
    if (!created)
        return NULL;
    request.bound = todo->bound & agenda_live_variables(todo) & ~own;
    request.only_tested = followed;
    size_t edges = followed->subject ? followed->subject->declared->edges.edge_count
                                     : run->world->entities.alive;
    *created = (rival){request, BLOCK_ROWS + edges * TIMES_OVER_THE_EDGES};
    return created;
}

/* Whether the rival is within its share of the steps. What its next row may cost is counted in
 * advance, as that may be a scan of the whole world. */
static bool is_due(const rival *other, double own_rows, double own_steps)
{
    double steps = (double)other->steps;
    bool is_winning = steps * own_rows < own_steps * (double)other->rows;
    return steps + other->first->estimate < own_steps * (is_winning ? WINNING_SHARE : LOSING_SHARE);
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
bool rival_take(query_run *run, step *self, const block *in, size_t row)
{
    rival *other = self->rival;
    uint64_t own_rows = self->rows_in - other->rows - (in->count - row);
    if (self->rows_out < other->patience || self->rows_out < own_rows * BINDINGS_OF_A_CHEAP_ROW)
        return false;
    if (!other->first)
        other->first = plan_instead_of(run, self, other->request);
    if (!other->first ||
        !is_due(other, (double)own_rows, (double)self->rows_out * STEPS_PER_BINDING))
        return false;

    block one = {.count = 1};
    for (variable_set left = other->request.bound | (self->keeps & variable_bit(ORIGIN)); left;) {
        unsigned variable = variable_take(&left);
        one.columns[variable] = in->columns[variable] + row;
    }
    size_t steps_before = run->steps;
    plan_execute(run, other->first, &one);
    other->steps += run->steps - steps_before;
    other->rows++;
    return true;
}
