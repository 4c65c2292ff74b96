/* A float that is neither tiny nor huge, as most are, is a fixed-point number of 24 bits, whose
 * shortest digits need no search. Nothing here branches, so a loop over it can be vectorised. */
#ifndef PROTOCOL_FIXED_POINT_H
#define PROTOCOL_FIXED_POINT_H

#include <float.h>
#include <string.h>

#include "ecs/base/memory.h"

enum {
    FRACTION_BITS = FLT_MANT_DIG - 1,
    MOST_FIXED_BITS = 32, /* which reaches down to 0.002, whose text needs no exponent */
};

/* Its magnitude is `units` / 2^bits. */
typedef struct {
    uint32_t is_fit; /* if not, the rest are in range, but stand for another number */
    uint32_t is_negative;
    uint32_t units;
    uint32_t bits;
    uint32_t places; /* just enough decimal ones to tell it from its neighbours */
} fixed_point;

/* How many follow the first digit of 2^bits. log10(2) is just over 1233 / 4096. */
ALWAYS_INLINE int digits_in_bits(int bits)
{
    return bits * 1233 >> 12;
}

ALWAYS_INLINE fixed_point fixed_point_of(float number)
{
    uint32_t pattern;
    memcpy(&pattern, &number, sizeof pattern);
    uint32_t units = (pattern & ((1U << FRACTION_BITS) - 1)) | 1U << FRACTION_BITS;
    uint32_t true_bits = FRACTION_BITS + (FLT_MAX_EXP - 1) - (pattern >> FRACTION_BITS & 0xff);
    uint32_t bits = (true_bits - 1) % MOST_FIXED_BITS + 1;
    return (fixed_point){bits == true_bits, pattern >> 31, units, bits,
                         (uint32_t)digits_in_bits((int)bits) + 1};
}

/* The shortest decimal that is nearer to it than to its neighbours, with zeroes to fill its places.
 * At most one that is near enough ends in a zero. Failing that it is the nearest, or the even one
 * of two. */
ALWAYS_INLINE uint32_t fixed_point_digits(fixed_point value)
{
    /* The twos of 10^places come off the shift, so that both factors have 32 bits. */
    static const uint32_t powers_of_five[] = {1,     5,     25,     125,     625,    3125,
                                              15625, 78125, 390625, 1953125, 9765625};
    uint64_t half_spacing = powers_of_five[value.places];
    uint32_t half_units = 2 * value.units;
    uint64_t scaled = half_units * half_spacing;
    uint64_t shift = value.bits + 1 - value.places;
    uint32_t halves = (uint32_t)((scaled - (~scaled >> shift & 1)) >> (shift - 1));
    uint32_t nearest = (halves + 1) / 2;
    uint32_t shorter = (uint32_t)((scaled + half_spacing) >> shift) / 10 * 10;
    uint32_t is_near_enough = shorter > (uint32_t)((scaled - half_spacing) >> shift);
    return nearest + ((shorter - nearest) & -is_near_enough);
}

#endif
