/* Recognising `(a - b) % m == c` of whole numbers, which an index of their residues can serve. */
#ifndef ECS_QUERY_VALUE_CONGRUENCE_H
#define ECS_QUERY_VALUE_CONGRUENCE_H

#include "ecs/query/value/expression.h"

/* An equality that holds wherever the test does, with only the variable `own` on its left and only
 * others on its right. NULL if the test is not of that form, or on failure. */
const expression *congruence_key(query_run *run, const expression *test, variable_set own);

#endif
