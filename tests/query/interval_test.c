/* The bounds that a join's index relies on, against the kernels themselves at awkward numbers. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "ecs/query/value/interval.h"
#include "tests/support/rng.h"

enum {
    TRIALS = 20000, /* of each operation */
};

static const double rising[] = {
    -INFINITY,    -DBL_MAX, -1e200, -7, -3, -2.5, -2, -1,     -DBL_TRUE_MIN, -0.0,    0,
    DBL_TRUE_MIN, 0.1,      0.5,    1,  2,  3,    7,  0x1p53, 1e200,         DBL_MAX, INFINITY};

static double draw_awkward(rng *random, interval *around)
{
    size_t at = rng_below(random, COUNT_OF(rising));
    *around = (interval){rising[at - rng_below(random, at + 1)],
                         rising[at + rng_below(random, COUNT_OF(rising) - at)]};
    return rising[at];
}

/* These are narrow enough to fall within one turn or period, or across the end of one. */
static double draw_ordinary(rng *random, interval *around)
{
    double number = ((double)rng_below(random, 161) - 80) / 8;
    *around = (interval){number - (double)rng_below(random, 16) / 8,
                         number + (double)rng_below(random, 16) / 8};
    return number;
}

/* Gives a value, and an interval that holds it. */
static double draw(rng *random, interval *around, bool *may_be_missing)
{
    double number = (rng_one_in(random, 2) ? draw_awkward : draw_ordinary)(random, around);
    if (rng_one_in(random, 3))
        *around = (interval){number, number};
    *may_be_missing = rng_one_in(random, 8);
    if (!*may_be_missing || rng_one_in(random, 2))
        return number;
    if (rng_one_in(random, 2))
        *around = EMPTY_INTERVAL;
    return NAN;
}

static void check_rule(const expression *node, const interval_rule *rule, rng *random)
{
    interval_arguments given;
    double numbers[3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = draw(random, &given.of[i], &given.may_be_missing[i]);
    double result;
    node->operation->run(&result, &numbers[0], &numbers[1], &numbers[2], 1);
    bool may_be_missing;
    interval bound = interval_apply(rule, node, &given, &may_be_missing);
    bool holds = isnan(result) ? may_be_missing : result >= bound.least && result <= bound.greatest;
    if (!holds || isunordered(bound.least, bound.greatest))
        cr_assert_fail("%s of %g, %g and %g is %g, and its bounds are %g and %g",
                       node->operation->name, numbers[0], numbers[1], numbers[2], result,
                       bound.least, bound.greatest);
}

Test(interval, every_result_is_within_its_bounds_and_no_bound_is_missing)
{
    rng random = {1};
    expression argument = {0};
    for (const kernel_entry *operation = kernels; operation->name; operation++) {
        expression node = {.kind = EXPRESSION_KERNEL, .operation = operation};
        for (size_t i = 0; i < operation->arity; i++)
            node.arguments[i] = &argument;
        const interval_rule *rule = interval_rule_for(&node);
        cr_assert(rule || operation->arity == 0, "%s has no rule", operation->name);
        for (int trial = 0; rule && trial < TRIALS; trial++)
            check_rule(&node, rule, &random);
    }
}
