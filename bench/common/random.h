/* Seeded random numbers (SplitMix64), so that both sides of a comparison get the same input. */
#ifndef BENCH_COMMON_RANDOM_H
#define BENCH_COMMON_RANDOM_H

#include <stddef.h>
#include <stdint.h>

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

#endif
