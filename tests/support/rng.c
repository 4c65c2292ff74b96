/* The SplitMix64 generator. */
#include "tests/support/rng.h"

uint64_t rng_next(rng *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

size_t rng_below(rng *random, size_t bound)
{
    return rng_next(random) % bound;
}

bool rng_one_in(rng *random, size_t odds)
{
    return rng_below(random, odds) == 0;
}
