/* A subscriber's copy of a result. It fails the test on a delta that the protocol does not allow:
 * one that says nothing, repeats what is known, or speaks of a row that is not there. */
#ifndef TESTS_LIVE_MIRROR_H
#define TESTS_LIVE_MIRROR_H

#include <cJSON.h>

#include "ecs/base/map.h"

/* It starts zeroed. */
typedef struct {
    hash_map rows;     /* by entity */
    const char *label; /* for a failure to show; may be NULL */
    size_t resets;
    size_t deltas;
} mirror;

void mirror_load(mirror *self, const cJSON *rows);

/* Applies the params of a `delta`. */
void mirror_apply(mirror *self, const cJSON *delta);

/* Asserts that it holds these rows, in any order. */
void mirror_assert_equals(const mirror *self, const cJSON *rows);
void mirror_clear(mirror *self);

#endif
