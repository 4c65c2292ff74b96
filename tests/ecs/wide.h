/* Making entities with very many components. */
#ifndef TESTS_ECS_WIDE_H
#define TESTS_ECS_WIDE_H

#include "tests/support/fixture.h"

/* Defines C0 and so on, each an i32. Their ids follow one another, and this gives the first. */
ecs_id define_many(fixture *f, size_t count);

/* Spawns an entity with `count` components from `first` on, in one write. */
ecs_entity spawn_with_many(fixture *f, ecs_id first, size_t count);

/* An assertion that passes is too slow to make for every write. */
static inline void insist_ok(ecs_status status)
{
    if (status != ECS_OK)
        ASSERT_OK(status);
}

/* Asserts that the heap has done only a bounded amount for each write since `start`. */
void assert_linear_since(const fixture *f, const test_heap *start, size_t writes);

/* How many runs of rows the query's matches lie in. */
size_t count_spans(ecs_world *world, const char *text);

#endif
