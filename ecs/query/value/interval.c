#include "ecs/query/value/interval.h"

#include <float.h>

enum {
    CORNERS = 4,
};

static const interval anything = {-INFINITY, INFINITY};
static const interval not_negative = {0, INFINITY};
static const interval within_one = {-1, 1};

unsigned outcomes_of(const expression *test)
{
    const char *symbol = test->operation->name;
    if (symbol[0] == '!')
        return OUTCOME_BELOW | OUTCOME_ABOVE;
    return (symbol[0] == '<' ? OUTCOME_BELOW : 0U) | (symbol[1] == '=' ? OUTCOME_EQUAL : 0U) |
           (symbol[0] == '>' ? OUTCOME_ABOVE : 0U);
}

const expression *comparison_in(const goal *subject, unsigned *outcomes)
{
    bool is_negated;
    const expression *test = goal_sole_test(subject, &is_negated);
    if (!test || !expression_is_comparison(test))
        return NULL;
    *outcomes = outcomes_of(test) ^ (is_negated ? ALL_OUTCOMES : 0U);
    return test;
}

/* An end that is NaN, as infinity less infinity is, says nothing of the values near it. */
static interval between(double least, double greatest)
{
    return least <= greatest ? (interval){least, greatest} : anything;
}

static interval sum(interval a, interval b)
{
    return between(a.least + b.least, a.greatest + b.greatest);
}

static interval around(const double corners[CORNERS])
{
    interval found = EMPTY_INTERVAL;
    for (size_t i = 0; i < CORNERS; i++) {
        if (isnan(corners[i]))
            return anything;
        found.least = corners[i] < found.least ? corners[i] : found.least;
        found.greatest = corners[i] > found.greatest ? corners[i] : found.greatest;
    }
    return found;
}

static interval product(interval a, interval b)
{
    return around((double[]){a.least * b.least, a.least * b.greatest, a.greatest * b.least,
                             a.greatest * b.greatest});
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

static interval either(interval a, interval b)
{
    return (interval){fmin(a.least, b.least), fmax(a.greatest, b.greatest)};
}

static double just_above(double number)
{
    number = number < -DBL_MAX ? -DBL_MAX : number;
    return number + fabs(number) * 0x1p-40 + DBL_MIN;
}

/* The C library's results may be out of order by their last digit. */
static interval loosened(interval a)
{
    return (interval){-just_above(-a.least), just_above(a.greatest)};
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
    const double a[CORNERS] = {of[0].least, of[0].least, of[0].greatest, of[0].greatest};
    const double b[CORNERS] = {of[1].least, of[1].greatest, of[1].least, of[1].greatest};
    double corners[CORNERS];
    node->operation->run(corners, a, b, NULL, CORNERS);
    return around(corners);
}

static interval bound_product(const expression *node, const interval *of)
{
    (void)node;
    return product(of[0], of[1]);
}

static interval bound_quotient(const expression *node, const interval *of)
{
    return magnitude(of[1]).least > 0 ? bound_corners(node, of) : anything;
}

static interval bound_root(const expression *node, const interval *of)
{
    (void)node;
    return (interval){sqrt(of[0].least), sqrt(of[0].greatest)};
}

static interval bound_sum(const expression *node, const interval *of)
{
    (void)node;
    return sum(of[0], of[1]);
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

/* It rises with the dividend, except where it starts again at a multiple of the divisor. */
static interval bound_remainder(const expression *node, const interval *of)
{
    (void)node;
    interval divisor = magnitude(of[1]);
    if (divisor.least == 0)
        return anything;
    if (divisor.least == divisor.greatest && of[0].greatest - of[0].least < divisor.least) {
        interval ends = {fmod(of[0].least, divisor.least), fmod(of[0].greatest, divisor.least)};
        if (!interval_is_empty(ends))
            return ends;
    }
    if (magnitude(of[0]).greatest < divisor.least)
        return of[0];
    double most = nextafter(divisor.greatest, 0);
    return (interval){fmax(fmin(of[0].least, 0), -most), fmin(fmax(of[0].greatest, 0), most)};
}

static interval bound_power(const expression *node, const interval *of)
{
    interval base = of[0];
    interval exponent = of[1];
    bool is_fixed = exponent.least == exponent.greatest;
    if (is_fixed && exponent.least == 2)
        return loosened(squared(base));
    double parity = is_fixed ? fabs(fmod(exponent.least, 2)) : NAN;
    if (parity == 0)
        base = magnitude(base);
    /* A negative power leaps at 0, and a negative base has only whole powers. */
    bool is_steady = parity == 1
                         ? exponent.least > 0 || magnitude(base).least > 0
                         : base.least > 0 || (base.least == 0 && (is_fixed || exponent.least > 0));
    return is_steady ? loosened(bound_corners(node, (interval[]){base, exponent})) : anything;
}

static interval bound_blend(const expression *node, const interval *of)
{
    (void)node;
    return sum(of[0], product(sum(of[1], opposite(of[0])), of[2]));
}

/* For a function of the C library that only rises or only falls. */
static interval bound_curve(const expression *node, const interval *of)
{
    double ends[2];
    node->operation->run(ends, (double[]){of[0].least, of[0].greatest}, NULL, NULL, 2);
    return loosened((interval){fmin(ends[0], ends[1]), fmax(ends[0], ends[1])});
}

/* Within less than half a turn, it turns only if its slopes at the two ends disagree. */
static interval bound_wave(const expression *node, const interval *of)
{
    if (!(of[0].greatest - of[0].least < 3))
        return within_one;
    bool is_sine = expression_is(node, "sin");
    bool starts_rising = is_sine ? cos(of[0].least) > 0 : sin(of[0].least) < 0;
    bool ends_rising = is_sine ? cos(of[0].greatest) > 0 : sin(of[0].greatest) < 0;
    interval found = bound_curve(node, of);
    return (interval){!starts_rising && ends_rising ? -1 : found.least,
                      starts_rising && !ends_rising ? 1 : found.greatest};
}

/* Within less than a quarter of a turn, it passes a pole only from above 0 to below. */
static interval bound_tangent(const expression *node, const interval *of)
{
    bool is_steady =
        of[0].greatest - of[0].least < 1.5 && !(tan(of[0].least) > 0 && tan(of[0].greatest) < 0);
    return is_steady ? bound_curve(node, of) : anything;
}

/* It leaps at the origin, and across the negative half of the x axis. */
static interval bound_angle(const expression *node, const interval *of)
{
    bool is_steady = of[1].least > 0 || magnitude(of[0]).least > 0;
    return loosened(is_steady ? bound_corners(node, of) : (interval){-M_PI, M_PI});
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

static interval decide_truth(const expression *node, const interval_arguments *given,
                             bool *may_be_missing)
{
    unsigned possible = interval_compare(given);
    unsigned wanted = outcomes_of(node);
    *may_be_missing = false;
    return (interval){possible & ~wanted ? 0 : 1, possible & wanted ? 1 : 0};
}

static interval decide_choice(const expression *node, const interval_arguments *given,
                              bool *may_be_missing)
{
    (void)node;
    bool may_hold = given->of[0].greatest > 0;
    bool may_fail = given->of[0].least <= 0 || given->may_be_missing[0];
    *may_be_missing =
        (may_hold && given->may_be_missing[1]) || (may_fail && given->may_be_missing[2]);
    return either(may_hold ? given->of[1] : EMPTY_INTERVAL,
                  may_fail ? given->of[2] : EMPTY_INTERVAL);
}

static interval decide_fallback(const expression *node, const interval_arguments *given,
                                bool *may_be_missing)
{
    (void)node;
    *may_be_missing = given->may_be_missing[0] && given->may_be_missing[1];
    return given->may_be_missing[0] ? either(given->of[0], given->of[1]) : given->of[0];
}

const interval_rule *interval_rule_for(const expression *node)
{
    static const interval_rule comparison = {.decide = decide_truth};
    static const interval_rule rules[] = {
        {"+", bound_sum},
        {"-", bound_difference},
        {"*", bound_product},
        {"/", bound_quotient},
        {"%", bound_remainder},
        {"negate", bound_opposite},
        {"sqrt", bound_root, .domain = &not_negative},
        {"floor", bound_rising},
        {"ceil", bound_rising},
        {"trunc", bound_rising},
        {"round", bound_rising},
        {"sign", bound_rising},
        {"min", bound_rising},
        {"max", bound_rising},
        {"clamp", bound_rising},
        {"lerp", bound_blend},
        {"abs", bound_magnitude, true},
        {"square", bound_square, true},
        {"pow", bound_power, true},
        {"hypot", bound_hypotenuse, true},
        {"(a-b)^2", bound_gap, true},
        {"(a-b)^2+c", bound_gap, true},
        {"exp", bound_curve},
        {"log", bound_curve, .domain = &not_negative},
        {"log2", bound_curve, .domain = &not_negative},
        {"log10", bound_curve, .domain = &not_negative},
        {"sin", bound_wave},
        {"cos", bound_wave},
        {"tan", bound_tangent},
        {"asin", bound_curve, .domain = &within_one},
        {"acos", bound_curve, .domain = &within_one},
        {"atan", bound_curve},
        {"atan2", bound_angle, true},
        {"if", .decide = decide_choice},
        {"coalesce", .decide = decide_fallback},
    };
    if (expression_is_comparison(node))
        return &comparison;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (expression_is(node, rules[i].name))
            return &rules[i];
    }
    return NULL;
}

static void confine(interval_arguments *given, interval domain)
{
    interval a = given->of[0];
    if (a.least >= domain.least && a.greatest <= domain.greatest)
        return;
    a = (interval){fmax(a.least, domain.least), fmin(a.greatest, domain.greatest)};
    given->of[0] = interval_is_empty(a) ? EMPTY_INTERVAL : a;
    given->may_be_missing[0] = true;
}

/* An empty one is not. */
static bool is_finite(interval a)
{
    return isfinite(a.greatest - a.least);
}

interval interval_apply(const interval_rule *rule, const expression *node,
                        interval_arguments *given, bool *may_be_missing)
{
    if (rule->decide)
        return rule->decide(node, given, may_be_missing);
    if (rule->domain)
        confine(given, *rule->domain);
    *may_be_missing = false;
    for (size_t i = 0; i < node->operation->arity; i++) {
        /* Many operations make a missing value of an infinite one. */
        if (!given->may_be_missing[i] && is_finite(given->of[i]))
            continue;
        *may_be_missing = true;
        if (interval_is_empty(given->of[i]))
            return EMPTY_INTERVAL;
    }
    interval found = rule->bound(node, given->of);
    *may_be_missing |= !is_finite(found);
    return found;
}
