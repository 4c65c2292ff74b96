/* What an operation can give, when each of its arguments is known only to lie in an interval.
 *
 * An interval holds every value exactly as the kernels compute it. Rounding never reverses an
 * order, so most bounds come of doing the same arithmetic on the ends. */
#ifndef ECS_QUERY_VALUE_INTERVAL_H
#define ECS_QUERY_VALUE_INTERVAL_H

#include <math.h>

#include "ecs/query/value/expression.h"

/* Of the values that are not missing. Neither end is NaN. Whether any may be missing is kept apart,
 * so that an interval fits in two registers. */
typedef struct {
    double least;
    double greatest;
} interval;

#define EMPTY_INTERVAL ((interval){INFINITY, -INFINITY})

typedef struct {
    interval of[3];
    bool may_be_missing[3];
} interval_arguments;

/* How one side of a comparison may stand to the other. */
enum {
    OUTCOME_BELOW = 1 << 0,
    OUTCOME_EQUAL = 1 << 1,
    OUTCOME_ABOVE = 1 << 2,
    OUTCOME_MISSING = 1 << 3, /* either of them is */
    ALL_OUTCOMES = (1 << 4) - 1,
};

/* Those for which a comparison is true. */
unsigned outcomes_of(const expression *test);

/* The comparison that a goal comes down to, or NULL; and the outcomes for which the goal holds.
 * Only a negated one holds of a missing value. */
const expression *comparison_in(const goal *subject, unsigned *outcomes);

static inline bool interval_is_empty(interval a)
{
    return a.least > a.greatest;
}

/* Those that are possible. */
static inline unsigned interval_compare(const interval_arguments *sides)
{
    interval a = sides->of[0];
    interval b = sides->of[1];
    if (interval_is_empty(a) || interval_is_empty(b))
        return OUTCOME_MISSING;
    return (a.least < b.greatest ? OUTCOME_BELOW : 0U) |
           (a.least <= b.greatest && a.greatest >= b.least ? OUTCOME_EQUAL : 0U) |
           (a.greatest > b.least ? OUTCOME_ABOVE : 0U) |
           (sides->may_be_missing[0] || sides->may_be_missing[1] ? OUTCOME_MISSING : 0U);
}

typedef struct {
    const char *name;

    /* For arithmetic, which keeps a missing value missing. Its arguments are not empty. Where
     * finite ones can give a missing value, its result must not be finite. */
    interval (*bound)(const expression *node, const interval *arguments);
    bool measures;          /* it is small only for arguments within a band */
    const interval *domain; /* of its one argument, outside which it is missing; or NULL */

    /* For anything else. */
    interval (*decide)(const expression *node, const interval_arguments *given,
                       bool *may_be_missing);
} interval_rule;

/* NULL unless the node is a kernel with arguments. */
const interval_rule *interval_rule_for(const expression *node);

/* It may narrow the arguments. */
interval interval_apply(const interval_rule *rule, const expression *node,
                        interval_arguments *given, bool *may_be_missing);

#endif
