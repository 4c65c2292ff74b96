/* Worlds in which a query's cost is shown by the limit on steps, and not by the clock. */
#ifndef TESTS_QUERY_COST_H
#define TESTS_QUERY_COST_H

#include "tests/query/ask.h"

enum {
    CROWD = 20000,
    CHAIN = 100000,
};

fixture *fixture_with_steps(size_t steps);

/* Each member has its number as its health, is a child of "crowd", and likes the one before. */
void add_crowd(fixture *f);

#endif
