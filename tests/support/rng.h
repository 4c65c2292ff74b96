/* Random numbers that depend on the seed alone, so that every failure can be repeated. */
#ifndef TESTS_SUPPORT_RNG_H
#define TESTS_SUPPORT_RNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* start it at any seed */
} rng;

uint64_t rng_next(rng *random);

/* `bound` is not zero. */
size_t rng_below(rng *random, size_t bound);
bool rng_one_in(rng *random, size_t odds);

#endif
