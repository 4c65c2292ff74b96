/* The bounds that a join's index relies on, against the kernels themselves at awkward numbers. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "ecs/query/value/interval.h"
#include "tests/support/rng.h"

enum {
    TRIALS = 20000, /* of each operation */
};

static const double rising[] = {-INFINITY, -DBL_MAX, -1e200,       -2.5,    -1,  -DBL_TRUE_MIN,
                                -0.0,      0,        DBL_TRUE_MIN, 0.1,     0.5, 2,
                                0x1p53,    1e200,    DBL_MAX,      INFINITY};

/* Gives a number, and an interval that holds it. */
static double draw(rng *random, interval *around)
{
    size_t at = rng_below(random, COUNT_OF(rising));
    *around = (interval){rising[at - rng_below(random, at + 1)],
                         rising[at + rng_below(random, COUNT_OF(rising) - at)]};
    return rising[at];
}

static void check_rule(const expression *node, const interval_rule *rule, rng *random)
{
    interval given[3];
    double numbers[3];
    for (size_t i = 0; i < COUNT_OF(given); i++)
        numbers[i] = draw(random, &given[i]);
    double result;
    node->operation->run(&result, &numbers[0], &numbers[1], &numbers[2], 1);
    interval bound = rule->apply(node, given);
    if (!(bound.least <= bound.greatest) || result < bound.least || result > bound.greatest)
        cr_assert_fail("%s of %g, %g and %g is %g, and its bounds are %g and %g", rule->name,
                       numbers[0], numbers[1], numbers[2], result, bound.least, bound.greatest);
}

Test(interval, every_result_is_within_its_bounds_and_no_bound_is_missing)
{
    rng random = {1};
    size_t rules = 0;
    expression argument = {0};
    for (const kernel_entry *operation = kernels; operation->name; operation++) {
        expression node = {.kind = EXPRESSION_KERNEL, .operation = operation};
        for (size_t i = 0; i < operation->arity; i++)
            node.arguments[i] = &argument;
        const interval_rule *rule = interval_rule_for(&node);
        for (int trial = 0; rule && trial < TRIALS; trial++)
            check_rule(&node, rule, &random);
        rules += rule != NULL;
    }
    cr_assert_gt(rules, 0);
}
