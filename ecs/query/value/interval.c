#include "ecs/query/value/interval.h"

#include <float.h>
#include <math.h>

static const interval anything = {-INFINITY, INFINITY};

/* An end that is NaN, as infinity less infinity is, says nothing of the values near it. */
static interval between(double least, double greatest)
{
    return least <= greatest ? (interval){least, greatest} : anything;
}

static interval sum(interval a, interval b)
{
    return between(a.least + b.least, a.greatest + b.greatest);
}

static interval opposite(interval a)
{
    return (interval){-a.greatest, -a.least};
}

static interval magnitude(interval a)
{
    if (a.least >= 0)
        return a;
    return a.greatest <= 0 ? opposite(a) : (interval){0, fmax(-a.least, a.greatest)};
}

static interval squared(interval a)
{
    a = magnitude(a);
    return (interval){a.least * a.least, a.greatest * a.greatest};
}

/* The C library's results may be out of order by their last digit. These are not negative. */
static interval loosened(interval a)
{
    return (interval){fmin(a.least, DBL_MAX) * (1 - 0x1p-40) - DBL_MIN,
                      a.greatest * (1 + 0x1p-40) + DBL_MIN};
}

/* For an operation that never falls as any argument rises. */
static interval bound_rising(const expression *node, const interval *of)
{
    double ends[COUNT_OF(node->arguments)][2] = {0};
    for (size_t i = 0; i < node->operation->arity; i++) {
        ends[i][0] = of[i].least;
        ends[i][1] = of[i].greatest;
    }
    double results[2];
    node->operation->run(results, ends[0], ends[1], ends[2], 2);
    return between(results[0], results[1]);
}

/* For one that only rises or only falls with each of two arguments, while the other is fixed. */
static interval bound_corners(const expression *node, const interval *of)
{
    const double a[] = {of[0].least, of[0].least, of[0].greatest, of[0].greatest};
    const double b[] = {of[1].least, of[1].greatest, of[1].least, of[1].greatest};
    double corners[COUNT_OF(a)];
    node->operation->run(corners, a, b, NULL, COUNT_OF(corners));
    interval found = {INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (isnan(corners[i]))
            return anything;
        found.least = corners[i] < found.least ? corners[i] : found.least;
        found.greatest = corners[i] > found.greatest ? corners[i] : found.greatest;
    }
    return found;
}

static interval bound_quotient(const expression *node, const interval *of)
{
    return magnitude(of[1]).least > 0 ? bound_corners(node, of) : anything;
}

static interval bound_root(const expression *node, const interval *of)
{
    (void)node;
    return (interval){sqrt(fmax(of[0].least, 0)), sqrt(fmax(of[0].greatest, 0))};
}

static interval bound_difference(const expression *node, const interval *of)
{
    (void)node;
    return sum(of[0], opposite(of[1]));
}

static interval bound_opposite(const expression *node, const interval *of)
{
    (void)node;
    return opposite(of[0]);
}

static interval bound_magnitude(const expression *node, const interval *of)
{
    (void)node;
    return magnitude(of[0]);
}

static interval bound_square(const expression *node, const interval *of)
{
    (void)node;
    return squared(of[0]);
}

static interval bound_power(const expression *node, const interval *of)
{
    (void)node;
    return of[1].least == 2 && of[1].greatest == 2 ? loosened(squared(of[0])) : anything;
}

static interval bound_hypotenuse(const expression *node, const interval *of)
{
    return loosened(bound_rising(node, (interval[3]){magnitude(of[0]), magnitude(of[1])}));
}

static interval bound_gap(const expression *node, const interval *of)
{
    interval gap = squared(bound_difference(node, of));
    return node->arguments[2] ? sum(of[2], gap) : gap;
}

const interval_rule *interval_rule_for(const expression *node)
{
    static const interval_rule rules[] = {
        {"+", bound_rising},
        {"-", bound_difference},
        {"*", bound_corners},
        {"/", bound_quotient},
        {"negate", bound_opposite},
        {"sqrt", bound_root},
        {"floor", bound_rising},
        {"ceil", bound_rising},
        {"trunc", bound_rising},
        {"round", bound_rising},
        {"sign", bound_rising},
        {"min", bound_rising},
        {"max", bound_rising},
        {"clamp", bound_rising},
        {"abs", bound_magnitude, true},
        {"square", bound_square, true},
        {"pow", bound_power, true},
        {"hypot", bound_hypotenuse, true},
        {"(a-b)^2", bound_gap, true},
        {"(a-b)^2+c", bound_gap, true},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (expression_is(node, rules[i].name))
            return &rules[i];
    }
    return NULL;
}
