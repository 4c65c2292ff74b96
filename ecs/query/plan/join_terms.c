#include "ecs/query/plan/join_terms.h"

typedef struct {
    query_run *run;
    variable_set own;
    join_terms *terms;
} reader;

static bool is_same_field(const expression *a, const expression *b)
{
    return a->kind == EXPRESSION_FIELD && b->kind == EXPRESSION_FIELD && a->field == b->field &&
           a->owner->subject == b->owner->subject &&
           operand_equals(a->owner->source, b->owner->source) &&
           operand_equals(a->owner->target, b->owner->target);
}

/* A field that comes up twice is one part, and is guessed to be bounded both above and below. Gives
 * false if there is no room for another. */
static bool add_part(join_terms *terms, formula *added, bool is_banded)
{
    part_list *parts = &terms->parts[added->source];
    while (added->part < parts->count && !is_same_field(parts->items[added->part], added->node))
        added->part++;
    if (added->part == MOST_PARTS)
        return false;
    if (added->source == SCANNED && (is_banded || added->part < parts->count))
        terms->banded |= 1U << added->part;
    if (added->part == parts->count)
        parts->items[parts->count++] = added->node;
    return true;
}

/* NULL if it cannot be bounded. */
// NOLINTNEXTLINE(misc-no-recursion): see run.h
static const formula *read_formula(const reader *with, expression *node, bool is_banded)
{
    formula *found = run_alloc(with->run, sizeof *found);
    if (!found)
        return NULL;
    if (node->mentioned == with->own || !(node->mentioned & with->own)) {
        *found = (formula){node->mentioned == with->own ? SCANNED : GIVEN, node};
        return add_part(with->terms, found, is_banded) ? found : NULL;
    }
    *found = (formula){MIXED, node, .rule = interval_rule_for(node)};
    if (!found->rule)
        return NULL;
    with->terms->operations++;
    for (size_t i = 0; i < node->operation->arity; i++) {
        found->arguments[i] =
            read_formula(with, node->arguments[i], is_banded || found->rule->measures);
        if (!found->arguments[i])
            return NULL;
    }
    return found;
}

static unsigned outcomes_of(const char *symbol)
{
    if (strcmp(symbol, "!=") == 0)
        return OUTCOME_BELOW | OUTCOME_ABOVE;
    return (strchr(symbol, '<') ? OUTCOME_BELOW : 0U) | (strchr(symbol, '=') ? OUTCOME_EQUAL : 0U) |
           (strchr(symbol, '>') ? OUTCOME_ABOVE : 0U);
}

static void read_comparison(const reader *with, const expression *test, unsigned outcomes)
{
    if (test->arguments[0]->kind == EXPRESSION_TEXT_ORDER)
        test = test->arguments[0];
    /* `$x != $this` rules out one pair, which is not worth an index. */
    if (comparison_breadth(outcomes) == 2 && test->arguments[0]->type == ECS_SCALAR_ENTITY)
        return;
    bool is_equality = outcomes == OUTCOME_EQUAL;
    size_t first = is_equality && test->arguments[1]->mentioned == with->own;
    join_terms before = *with->terms;
    comparison found = {.outcomes = outcomes};
    found.sides[0] = read_formula(with, test->arguments[first], is_equality);
    found.sides[1] = read_formula(with, test->arguments[1 - first], is_equality);
    if (!found.sides[0] || !found.sides[1]) {
        *with->terms = before;
        return;
    }
    if (comparison_is_key(&found))
        with->terms->equated |= 1U << found.sides[0]->part;
    with->terms->comparisons[with->terms->count++] = found;
}

static void read_proximity(const reader *with, const expression *test)
{
    proximity near;
    if (!proximity_read(test, &near))
        return;
    if (near.ends[1]->mentioned == with->own)
        near = (proximity){{near.ends[1], near.ends[0]}, near.radius};
    if (near.ends[0]->mentioned == with->own && !(near.ends[1]->mentioned & with->own))
        with->terms->near = near;
}

/* The test, if the goal compares the variable with some that were bound before it. */
static const expression *joining_test(const goal *subject, variable_set own, variable_set bound)
{
    bool joins = subject->kind == GOAL_TEST && (subject->mentioned & own) &&
                 subject->mentioned != own && !(subject->mentioned & ~bound) &&
                 subject->test->kind == EXPRESSION_KERNEL &&
                 subject->test->operation->result == RESULT_TRUTH;
    return joins ? subject->test : NULL;
}

void join_terms_read(query_run *run, const agenda *todo, unsigned variable, join_terms *terms)
{
    *terms = (join_terms){0};
    reader with = {run, variable_bit(variable), terms};
    for (unsigned breadth = 0; breadth <= 2; breadth++) {
        for (size_t i = 0; i < todo->count && terms->count < MOST_COMPARISONS; i++) {
            const expression *test = joining_test(todo->pending[i].subject, with.own, todo->bound);
            if (!test || comparison_breadth(outcomes_of(test->operation->name)) != breadth)
                continue;
            read_comparison(&with, test, outcomes_of(test->operation->name));
            if (!terms->near.radius)
                read_proximity(&with, test);
        }
    }
}
