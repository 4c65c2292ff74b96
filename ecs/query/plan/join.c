/* Choosing a scan's index, and when to build it. */
#include <math.h>

#include "ecs/base/hash.h"
#include "ecs/query/plan/join_index.h"

/* Whether it asks more than a scan of tables, or of one goal's edges, settles. */
static bool is_choosy(const plan_request *entries)
{
    for (size_t i = 0; entries->goal_count > 1 && i < entries->goal_count; i++) {
        const goal *subject = entries->goals[i];
        if ((subject->kind == GOAL_NOT ? subject->children : subject)->kind != GOAL_COMPONENT)
            return true;
    }
    return entries->goal_count == 1 && entries->goals[0]->kind == GOAL_NOT;
}

static const index_kind *best_kind(const join_terms *terms)
{
    size_t keys = 0;
    while (keys < terms->count && comparison_is_key(&terms->comparisons[keys]))
        keys++;
    return keys == terms->count || terms->near.radius ? &hash_index : &range_index;
}

join *join_create(query_run *run, const agenda *todo, unsigned variable)
{
    variable_set own = variable_bit(variable);
    if (todo->bound == own)
        return NULL;
    join found = {.variable = variable};
    join_terms_read(run, todo, variable, &found.terms);
    variable_set linked = agenda_joined_to(todo, own, LINKING_GOALS);
    found.entries = agenda_request(run, todo, linked, linked);
    found.entries.needed = own;
    if (found.terms.count == 0 && !is_choosy(&found.entries))
        return NULL;
    found.kind = best_kind(&found.terms);
    found.index = run_new_store(run);
    join *kept = run_alloc(run, sizeof *kept);
    return kept ? memcpy(kept, &found, sizeof found) : NULL;
}

bool join_is_narrow(const join *self)
{
    return self && self->terms.banded != 0;
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static void build(query_run *run, const step *scan)
{
    join *self = scan->join;
    self->rows_when_built = scan->rows_out;
    self->index->bytes.count = 0;
    if (!self->kind->begin(run, self)) {
        self->kind = &range_index;
        self->workspace = NULL;
        if (!self->kind->begin(run, self))
            return;
    }
    plan_divert(run, plan_delivery(run, self->entries), self->kind->add, self);
    if (self->kind->finish && run_goes_on(run))
        self->kind->finish(self);
}

/* An index lasts as long as the verdicts do, so its step's number among those stands for it. */
bool join_is_indexed(query_run *run, step *self)
{
    uint64_t key = pair_key(self->number, NO_SLOT);
    if (map_find(&run->verdicts->map, key))
        return true;
    double scanned = (double)(self->rows_out - self->join->rows_when_built);
    if (scanned < fmax(self->estimate * self->join->kind->cost, BLOCK_ROWS))
        return false;
    build(run, self);
    return run_remember(run, run->verdicts, key) != NULL;
}

void join_look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    self->join->kind->look_up(run, self, in, first_row);
}

// NOLINTEND(misc-no-recursion)
