/* Each pass is a stable counting sort, from the last digit of the last key to the first of the
 * first. Digits cover only the bits that differ, which for a whole number or an f32 are about half.
 */
#include "ecs/query/order_radix.h"

enum {
    DIGIT_BITS = 9,
    DIGITS = 1 << DIGIT_BITS,
};

/* The bits in which a key differs among the rows; or none if they are in its order already, as the
 * handles of a scan often are. */
static uint64_t unsorted_bits(word_rows rows, size_t key)
{
    uint64_t differing = 0;
    bool falls = false;
    for (size_t row = 1; row < rows.count; row++) {
        uint64_t before = rows.words[(row - 1) * rows.width + key];
        uint64_t own = rows.words[row * rows.width + key];
        differing |= own ^ before;
        falls |= own < before;
    }
    return falls ? differing : 0;
}

static void sort_by_digit(word_rows rows, size_t key, int shift, uint64_t *sorted)
{
    const uint64_t *end = rows.words + rows.count * rows.width;
    size_t sizes[DIGITS] = {0};
    for (const uint64_t *row = rows.words; row < end; row += rows.width)
        sizes[(row[key] >> shift) % DIGITS] += rows.width;

    uint64_t *places[DIGITS];
    for (size_t digit = 0; digit < DIGITS; sorted += sizes[digit++])
        places[digit] = sorted;
    for (const uint64_t *row = rows.words; row < end; row += rows.width) {
        uint64_t **place = &places[(row[key] >> shift) % DIGITS];
        memcpy(*place, row, rows.width * sizeof *row);
        *place += rows.width;
    }
}

uint64_t *radix_sort(word_rows rows, uint64_t *spare)
{
    for (size_t key = rows.key_count; key-- > 0;) {
        for (uint64_t left = unsorted_bits(rows, key); left;) {
            int shift = __builtin_ctzll(left);
            left &= ~((uint64_t)(DIGITS - 1) << shift);
            sort_by_digit(rows, key, shift, spare);
            uint64_t *sorted = spare;
            spare = rows.words;
            rows.words = sorted;
        }
    }
    return rows.words;
}
