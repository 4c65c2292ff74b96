/* Sorting by numbers without comparing them. */
#ifndef ECS_QUERY_ORDER_RADIX_H
#define ECS_QUERY_ORDER_RADIX_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define RANK_OF_THE_MISSING UINT64_MAX

/* A word that is ordered as the number is. Either way, a missing number comes last. */
static inline uint64_t number_rank(double number, bool is_descending)
{
    if (isnan(number))
        return RANK_OF_THE_MISSING;
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    /* Unlike inverting it, negating a magnitude leaves its last zeros, and both zeros equal. */
    uint64_t magnitude = bits & ~sign;
    return ((bits & sign) != 0) != is_descending ? sign - magnitude : sign + magnitude;
}

/* Rows of `width` words, of which the first `key_count` are their keys. */
typedef struct {
    uint64_t *words;
    size_t count;
    size_t width;
    size_t key_count;
} word_rows;

/* `spare` has room for as many rows. Gives whichever of the two then has the sorted rows. */
uint64_t *radix_sort(word_rows rows, uint64_t *spare);

#endif
