/* Seeded random numbers (SplitMix64), so that both sides of a comparison get the same input. */
#ifndef BENCH_COMMON_RANDOM_H
#define BENCH_COMMON_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#include "bench/common/support.h"

/* Any state is a good seed. */
typedef struct {
    uint64_t state;
} random_stream;

static inline size_t random_below(random_stream *stream, size_t bound)
{
    uint64_t bits = stream->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (bits ^ bits >> 31) % bound;
}

/* The numbers below `count` in random order, for free(). */
static inline size_t *shuffled_numbers(random_stream *stream, size_t count)
{
    size_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        size_t place = random_below(stream, i + 1);
        numbers[i] = numbers[place];
        numbers[place] = i;
    }
    return numbers;
}

#endif
