#include "ecs/query/plan/join_terms.h"

#include "ecs/query/value/congruence.h"

typedef struct {
    query_run *run;
    variable_set own;
    join_terms *terms;
} reader;

/* What a comparison asks of one of its expressions. */
typedef struct {
    bool is_banded;
    bool is_required;
} demand;

static bool is_same_part(const expression *a, const expression *b)
{
    if (a == b)
        return true;
    return a->kind == EXPRESSION_FIELD && b->kind == EXPRESSION_FIELD && a->field == b->field &&
           a->owner->subject == b->owner->subject &&
           operand_equals(a->owner->source, b->owner->source) &&
           operand_equals(a->owner->target, b->owner->target);
}

/* A value that comes up twice is one part, and is guessed to be bounded both above and below. Gives
 * false if there is no room for another. */
static bool add_part(join_terms *terms, formula *added, demand asked)
{
    part_list *parts = &terms->parts[added->source];
    while (added->part < parts->count && !is_same_part(parts->items[added->part], added->node))
        added->part++;
    if (added->part == MOST_PARTS)
        return false;
    if (added->source == SCANNED && (asked.is_banded || added->part < parts->count))
        terms->banded |= 1U << added->part;
    if (asked.is_required)
        parts->required |= 1U << added->part;
    if (added->part == parts->count)
        parts->items[parts->count++] = added->node;
    return true;
}

/* NULL if it cannot be bounded. */
// NOLINTNEXTLINE(misc-no-recursion): see run.h
static const formula *read_formula(const reader *with, expression *node, demand asked)
{
    formula *found = run_alloc(with->run, sizeof *found);
    if (!found)
        return NULL;
    if (node->mentioned == with->own || !(node->mentioned & with->own)) {
        *found = (formula){node->mentioned == with->own ? SCANNED : GIVEN, node};
        return add_part(with->terms, found, asked) ? found : NULL;
    }
    *found = (formula){MIXED, node, .rule = interval_rule_for(node)};
    if (!found->rule)
        return NULL;
    with->terms->operations++;
    asked.is_banded |= found->rule->measures;
    asked.is_required &= node->operation->result == RESULT_NUMBER;
    for (size_t i = 0; i < node->operation->arity; i++) {
        found->arguments[i] = read_formula(with, node->arguments[i], asked);
        if (!found->arguments[i])
            return NULL;
    }
    return found;
}

static void read_comparison(const reader *with, const expression *test, unsigned outcomes)
{
    if (with->terms->count == MOST_COMPARISONS)
        return;
    if (test->arguments[0]->kind == EXPRESSION_TEXT_ORDER)
        test = test->arguments[0];
    /* `$x != $this` rules out one pair, which is not worth an index. */
    if (comparison_breadth(outcomes) == 2 && test->arguments[0]->type == ECS_SCALAR_ENTITY)
        return;
    bool is_equality = comparison_breadth(outcomes) == 0;
    demand asked = {.is_banded = is_equality, .is_required = !(outcomes & OUTCOME_MISSING)};
    size_t first = is_equality && test->arguments[1]->mentioned == with->own;
    join_terms before = *with->terms;
    comparison found = {.outcomes = outcomes};
    found.sides[0] = read_formula(with, test->arguments[first], asked);
    found.sides[1] = read_formula(with, test->arguments[1 - first], asked);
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

/* For a goal that compares the variable with some that were bound before it. */
static void read_goal(const reader *with, const goal *subject, unsigned breadth)
{
    unsigned outcomes = 0;
    const expression *test = comparison_in(subject, &outcomes);
    if (!test || comparison_breadth(outcomes) != breadth)
        return;
    bool is_negated = outcomes & OUTCOME_MISSING;
    const expression *key = is_negated ? NULL : congruence_key(with->run, test, with->own);
    if (key)
        read_comparison(with, key, OUTCOME_EQUAL);
    read_comparison(with, test, outcomes);
    if (!is_negated && !with->terms->near.radius)
        read_proximity(with, test);
}

void join_terms_read(query_run *run, const agenda *todo, unsigned variable, join_terms *terms)
{
    *terms = (join_terms){0};
    reader with = {run, variable_bit(variable), terms};
    for (unsigned breadth = 0; breadth <= 2; breadth++) {
        for (size_t i = 0; i < todo->count && terms->count < MOST_COMPARISONS; i++) {
            const goal *subject = todo->pending[i].subject;
            if ((subject->mentioned & with.own) && subject->mentioned != with.own &&
                !(subject->mentioned & ~todo->bound))
                read_goal(&with, subject, breadth);
        }
    }
}

void join_terms_add(query_run *run, unsigned variable, const expression *test, join_terms *terms)
{
    read_comparison(&(reader){run, variable_bit(variable), terms}, test, outcomes_of(test));
}
