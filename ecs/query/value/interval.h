/* What an operation can give, when each of its arguments is known only to lie in an interval.
 *
 * An interval holds every value that is not missing, exactly as the kernels compute it. Rounding
 * never reverses an order, so most bounds come of doing the same arithmetic on the ends. */
#ifndef ECS_QUERY_VALUE_INTERVAL_H
#define ECS_QUERY_VALUE_INTERVAL_H

#include "ecs/query/value/expression.h"

/* Neither end is NaN. */
typedef struct {
    double least;
    double greatest;
} interval;

/* Only an operation that keeps a missing value missing has one. */
typedef struct {
    const char *name;
    interval (*apply)(const expression *node, const interval *arguments);
    bool measures; /* it is small only for arguments within a band */
} interval_rule;

/* NULL if there is none for the node's operation. */
const interval_rule *interval_rule_for(const expression *node);

#endif
