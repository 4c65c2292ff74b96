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
    interval found = {INFINITY, -INFINITY};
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
    return (interval){fmin(a.least, b.least), fmax(a.greatest, b.greatest),
                      a.may_be_missing || b.may_be_missing};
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

/* The bounds of arithmetic are given arguments that are not empty. They need not say whether the
 * result may be missing, but where finite arguments can make it so, they must not be finite. */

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

/* The next three can make a value of a missing one, and so see to that themselves. */

static interval bound_truth(const expression *node, const interval *of)
{
    unsigned possible = interval_compare(of[0], of[1]);
    unsigned wanted = outcomes_of(node);
    return (interval){possible & ~wanted ? 0 : 1, possible & wanted ? 1 : 0};
}

static interval bound_choice(const expression *node, const interval *of)
{
    (void)node;
    if (!(of[0].greatest > 0))
        return of[2];
    return of[0].least > 0 && !of[0].may_be_missing ? of[1] : either(of[1], of[2]);
}

static interval bound_fallback(const expression *node, const interval *of)
{
    (void)node;
    return of[0].may_be_missing ? either((interval){of[0].least, of[0].greatest}, of[1]) : of[0];
}

const interval_rule *interval_rule_for(const expression *node)
{
    static const interval_rule comparison = {.bound = bound_truth};
    static const interval_rule rules[] = {
        {"+", bound_sum},
        {"-", bound_difference},
        {"*", bound_product},
        {"/", bound_quotient},
        {"%", bound_remainder},
        {"negate", bound_opposite},
        {"sqrt", bound_rising, .domain = &not_negative},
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
        {"if", bound_choice},
        {"coalesce", bound_fallback},
    };
    if (expression_is_comparison(node))
        return &comparison;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (expression_is(node, rules[i].name))
            return &rules[i];
    }
    return NULL;
}

static interval confined(interval a, interval domain)
{
    if (a.least >= domain.least && a.greatest <= domain.greatest)
        return a;
    return (interval){fmax(a.least, domain.least), fmin(a.greatest, domain.greatest), true};
}

/* Many operations make a missing value of an infinite one. */
static bool is_unsafe(interval a)
{
    return a.may_be_missing || !(fabs(a.greatest - a.least) <= DBL_MAX);
}

interval interval_apply(const interval_rule *rule, const expression *node, interval *arguments)
{
    if (node->operation->result != RESULT_NUMBER)
        return rule->bound(node, arguments);
    if (rule->domain)
        arguments[0] = confined(arguments[0], *rule->domain);
    bool may_be_missing = false;
    for (size_t i = 0; i < node->operation->arity; i++) {
        if (!is_unsafe(arguments[i]))
            continue;
        if (interval_is_empty(arguments[i]))
            return SURELY_MISSING;
        may_be_missing = true;
    }
    interval found = rule->bound(node, arguments);
    found.may_be_missing = may_be_missing || is_unsafe(found);
    return found;
}
