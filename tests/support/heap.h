/* An allocator for tests. It checks the size given with every resize and free, finds leaks, and
 * fails when told to. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include "ecs/ecs.h"

typedef struct {
    ecs_allocator allocator;
    size_t blocks;      /* live now */
    size_t bytes;       /* live now */
    size_t allocations; /* granted so far, resizes included */
    size_t refusals;    /* since the last heap_fail_after() or heap_fail_once() */
    size_t fail_from;
    size_t most_refusals;
} test_heap;

test_heap *heap_create(void);

/* Fails the test if a block is still live. */
void heap_destroy(test_heap *heap);

/* Grants `allowed` more allocations, and refuses all the rest. */
void heap_fail_after(test_heap *heap, size_t allowed);

/* Grants `allowed` more allocations, and refuses only the next. This finds a failure that was
 * overlooked, which a later one would hide. */
void heap_fail_once(test_heap *heap, size_t allowed);

/* Stops refusing, and says whether anything was refused. */
bool heap_recover(test_heap *heap);

#endif
