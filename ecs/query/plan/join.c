/* Choosing a step's index, and when to build it. */
#include <math.h>

#include "ecs/query/plan/join_index.h"
#include "ecs/query/plan/join_path.h"

enum {
    STEPS_PER_TESTED_PATH = 4, /* at least, to pass a row on and reject it */
};

/* A scan finds whoever has any edge, and must then test each for one that leads back. */
static bool is_loop(const goal *subject)
{
    return (subject->kind == GOAL_EDGE || subject->kind == GOAL_PATH) &&
           operand_equals(subject->source, subject->target);
}

/* Whether it asks more than a scan of tables, or of one goal's edges, settles. */
static bool is_choosy(const plan_request *entries)
{
    for (size_t i = 0; entries->goal_count > 1 && i < entries->goal_count; i++) {
        const goal *subject = entries->goals[i];
        if ((subject->kind == GOAL_NOT ? subject->children : subject)->kind != GOAL_COMPONENT)
            return true;
    }
    return entries->goal_count == 1 &&
           (entries->goals[0]->kind == GOAL_NOT || is_loop(entries->goals[0]));
}

static const index_kind *kind_for_scan(const join_terms *terms)
{
    return terms->count == 0 || terms->equated || terms->near.radius ? &hash_index : &range_index;
}

/* A hash of cells is left as it is, since a range index is much slower at distances. */
static bool ignores_comparisons(const join *self)
{
    for (size_t i = 0; i < self->terms.count; i++) {
        if (!comparison_is_key(&self->terms.comparisons[i]))
            return self->kind == &hash_index && !self->terms.near.radius;
    }
    return false;
}

join *join_create(query_run *run, const agenda *todo, unsigned variable)
{
    if (todo->bound == variable_bit(variable))
        return NULL;
    join found = {.variable = variable, .path = join_path_find(todo, variable)};
    join_terms_read(run, todo, variable, &found.terms);
    variable_set linked = agenda_joined_to(todo, variable_bit(variable), LINKING_GOALS);
    found.entries = agenda_request(run, todo, linked, linked);
    found.entries.needed = variable_bit(variable);
    if (found.terms.count == 0 && !is_choosy(&found.entries))
        return NULL;
    found.kind = kind_for_scan(&found.terms);
    found.index = run_new_store(run);
    join *kept = run_alloc(run, sizeof *kept);
    return kept ? memcpy(kept, &found, sizeof found) : NULL;
}

bool join_is_narrow(const join *self)
{
    return self && self->terms.banded != 0;
}

/* The rows to put up with before the next stronger index, or 0 if there is none. A hash index was
 * only worth a try, but a path's labels are dear. */
static uint64_t patience_for(const step *scan)
{
    const join *self = scan->join;
    if (ignores_comparisons(self))
        return BLOCK_ROWS;
    if (!self->path)
        return 0;
    uint64_t steps = (uint64_t)scan->estimate * range_index.cost + join_path_cost(self->path);
    return BLOCK_ROWS + steps / STEPS_PER_TESTED_PATH;
}

static void turn_to_range_index(join *self)
{
    self->kind = &range_index;
    self->workspace = NULL;
}

static void strengthen(query_run *run, join *self)
{
    if (!ignores_comparisons(self)) {
        join_path_add(run, self->path, self->variable, &self->terms);
        self->path = NULL;
    }
    turn_to_range_index(self);
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static void build(query_run *run, const step *scan)
{
    join *self = scan->join;
    self->rows_when_built = scan->rows_out;
    self->index->bytes.count = 0;
    if (!self->kind->begin(run, self)) {
        turn_to_range_index(self);
        if (!self->kind->begin(run, self))
            return;
    }
    self->patience = patience_for(scan);
    plan_divert(run, plan_delivery(run, self->entries), self->kind->add, self);
    if (self->kind->finish && run_goes_on(run))
        self->kind->finish(run, scan);
}

bool join_is_indexed(query_run *run, step *self)
{
    if (step_has_index(run, self)) {
        if (join_is_outgrown(self)) {
            strengthen(run, self->join);
            build(run, self);
        }
        return run_goes_on(run);
    }
    double worthwhile = fmax(self->estimate * self->join->kind->cost, BLOCK_ROWS);
    if ((double)(self->rows_out - self->join->rows_when_built) < worthwhile)
        return false;
    build(run, self);
    return step_note_index(run, self);
}

size_t join_look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    return self->join->kind->look_up(run, self, in, first_row);
}

// NOLINTEND(misc-no-recursion)
