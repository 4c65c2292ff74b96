/* Running a question through the engine, and comparing the outcome with the oracle's. */
#ifndef TESTS_QUERY_MODEL_CHECK_H
#define TESTS_QUERY_MODEL_CHECK_H

#include "tests/query/model/oracle.h"
#include "tests/query/model/wording.h"

/* Cheaper than an assertion when it passes, and it shows the query when it does not. */
#define CHECK(worded, condition, format, ...)                                                      \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail(format "\n%s", __VA_ARGS__, (worded)->summary);                         \
    } while (0)

/* Each runs several wordings of the question. */
void check_read(scene *stage, question *asked);
void check_update(scene *stage, question *asked);

/* From within ecs_query_each(). */
void check_row(const scene *stage, const question *asked, const wording *worded, ecs_entity entity);

#endif
