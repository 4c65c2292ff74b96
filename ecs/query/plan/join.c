/* Finding what a scan is compared by, and when to index it. */
#include <math.h>

#include "ecs/base/hash.h"
#include "ecs/query/plan/join_index.h"
#include "ecs/query/value/compiler.h"
#include "ecs/query/value/proximity.h"

/* The test, if the goal is one between the variable and some that were bound before it. */
static expression *joining_test(const agenda *todo, size_t position, unsigned variable)
{
    const goal *subject = todo->pending[position].subject;
    variable_set own = variable_bit(variable);
    bool joins = subject->kind == GOAL_TEST && (subject->mentioned & own) &&
                 subject->mentioned != own && !(subject->mentioned & ~todo->bound);
    return joins ? subject->test : NULL;
}

/* Puts the variable's side first. Gives false unless it has one side to itself. */
static bool orient(comparison *sides, unsigned variable)
{
    variable_set own = variable_bit(variable);
    if (sides->given->mentioned == own) {
        unsigned mirrored = (sides->outcomes & OUTCOME_EQUAL) |
                            (sides->outcomes & OUTCOME_BELOW ? OUTCOME_ABOVE : 0U) |
                            (sides->outcomes & OUTCOME_ABOVE ? OUTCOME_BELOW : 0U);
        *sides = (comparison){sides->given, sides->scanned, mirrored};
    }
    return sides->scanned->mentioned == own && !(sides->given->mentioned & own);
}

static expression *axis_of(query_run *run, const goal *owner, const char *name, text_place at)
{
    return compiler_field(&(compiler){.run = run}, owner,
                          numeric_field(&owner_type(owner)->view, name), at);
}

static bool read_proximity(query_run *run, const expression *test, join *found)
{
    static const char *const axes[] = {"x", "y"};
    proximity near;
    if (!proximity_read(test, &near))
        return false;
    comparison sides[COUNT_OF(axes)];
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        sides[i] = (comparison){axis_of(run, near.ends[0], axes[i], test->at),
                                axis_of(run, near.ends[1], axes[i], test->at), OUTCOME_EQUAL};
        if (!run_is_sound(run) || !orient(&sides[i], found->variable))
            return false;
    }
    memcpy(found->comparisons, sides, sizeof sides);
    found->count = COUNT_OF(axes);
    found->radius = near.radius;
    return true;
}

static unsigned outcomes_of(const char *symbol)
{
    if (strcmp(symbol, "!=") == 0)
        return OUTCOME_BELOW | OUTCOME_ABOVE;
    return (strchr(symbol, '<') ? OUTCOME_BELOW : 0U) | (strchr(symbol, '=') ? OUTCOME_EQUAL : 0U) |
           (strchr(symbol, '>') ? OUTCOME_ABOVE : 0U);
}

static bool read_comparison(const expression *test, unsigned variable, comparison *found)
{
    if (test->kind != EXPRESSION_KERNEL || test->operation->result != RESULT_TRUTH)
        return false;
    unsigned outcomes = outcomes_of(test->operation->name);
    if (test->arguments[0]->kind == EXPRESSION_TEXT_ORDER)
        test = test->arguments[0];
    *found = (comparison){test->arguments[0], test->arguments[1], outcomes};
    /* `$x != $this` rules out one pair, which is not worth an index. */
    return orient(found, variable) && (found->scanned->kind != EXPRESSION_ENTITY ||
                                       outcomes != (OUTCOME_BELOW | OUTCOME_ABOVE));
}

/* The first is what an index is sorted by, so those that are likely to match fewer come earlier. */
static unsigned breadth_of(comparison sides)
{
    return (sides.outcomes & OUTCOME_BELOW ? 1U : 0U) + (sides.outcomes & OUTCOME_ABOVE ? 1U : 0U);
}

static void add_comparisons(const agenda *todo, unsigned breadth, join *found)
{
    for (size_t i = 0; i < todo->count && found->count < MOST_COMPARISONS; i++) {
        const expression *test = joining_test(todo, i, found->variable);
        comparison sides;
        if (test && read_comparison(test, found->variable, &sides) && breadth_of(sides) == breadth)
            found->comparisons[found->count++] = sides;
    }
}

join *join_create(query_run *run, const agenda *todo, unsigned variable)
{
    if (todo->bound == variable_bit(variable))
        return NULL;
    join found = {.variable = variable};
    for (size_t i = 0; i < todo->count && !found.radius; i++) {
        const expression *test = joining_test(todo, i, variable);
        if (test)
            read_proximity(run, test, &found);
    }
    for (unsigned breadth = 0; breadth <= 2 && !found.radius; breadth++)
        add_comparisons(todo, breadth, &found);
    if (found.count == 0)
        return NULL;
    bool is_one_key = found.radius || (found.count == 1 && join_is_narrow(&found));
    found.kind = is_one_key ? &hash_index : &range_index;
    found.index = run_new_store(run);
    join *kept = run_alloc(run, sizeof *kept);
    return kept ? memcpy(kept, &found, sizeof found) : NULL;
}

bool join_is_narrow(const join *self)
{
    return self && self->comparisons[0].outcomes == OUTCOME_EQUAL;
}

/* Puts a step, that is to run on its own, in front of `next`. NULL on failure. */
static step *prepend_copy(query_run *run, const step *original, unsigned variable, step *next)
{
    step *copy = run_alloc(run, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *original;
    copy->next = next;
    copy->keeps = variable_bit(variable);
    copy->owner = NULL;
    copy->join = NULL;
    copy->state = NULL;
    return copy;
}

/* A plan of the scan and the tests of its variable alone, so that what fails them is left out. */
static step *plan_entries(query_run *run, const step *scan)
{
    step *first = prepend_copy(run, &(step){.kind = STEP_DELIVER}, scan->variable, NULL);
    for (const step *test = scan->next; test->kind == STEP_FILTER || test->kind == STEP_EXISTS;
         test = test->next) {
        if (test->kind == STEP_FILTER && test->subject->mentioned == variable_bit(scan->variable))
            first = prepend_copy(run, test, scan->variable, first);
    }
    return prepend_copy(run, scan, scan->variable, first);
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static bool build(query_run *run, const step *scan)
{
    join *self = scan->join;
    self->rows_when_built = scan->rows_out;
    self->index->bytes.count = 0;
    if (self->kind->begin && !self->kind->begin(run, self))
        return false;
    plan_divert(run, plan_entries(run, scan), self->kind->add, self);
    if (self->kind->finish && run_goes_on(run))
        self->kind->finish(self);
    return true;
}

/* An index lasts as long as the verdicts do, so its step's number among those stands for it. */
bool join_is_indexed(query_run *run, step *self)
{
    uint64_t key = pair_key(self->number, NO_SLOT);
    if (map_find(&run->verdicts->map, key))
        return true;
    double scanned = (double)(self->rows_out - self->join->rows_when_built);
    return scanned >= fmax(self->estimate * self->join->kind->cost, BLOCK_ROWS) &&
           build(run, self) && run_remember(run, run->verdicts, key);
}

void join_look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    self->join->kind->look_up(run, self, in, first_row);
}

// NOLINTEND(misc-no-recursion)
