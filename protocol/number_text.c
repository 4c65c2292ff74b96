/* Digits are made eight at a time in one word, because a loop over them ends at a place that the
 * processor cannot predict, and that costs more than making too many. */
#include "protocol/number_text.h"

#include <endian.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/fixed_point.h"
#include "protocol/shortest.h"

enum {
    GROUP = 8, /* digits in a word */
    GROUP_END = 100000000,
};

// clang-format off
static const uint64_t powers_of_ten[] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
    100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
    10000000000000000, 100000000000000000, 1000000000000000000, 10000000000000000000U,
};
// clang-format on

/* Of a number that has so many bits. */
static int count_digits_by_bits(uint64_t number, int bits)
{
    int fewest = digits_in_bits(bits);
    return fewest + (number >= powers_of_ten[fewest]);
}

static int count_digits(uint64_t number)
{
    number |= 1; /* zero has a digit too */
    return count_digits_by_bits(number, 64 - __builtin_clzll(number));
}

// clang-format off
#define THEN_1(s) s "0" s "1" s "2" s "3" s "4" s "5" s "6" s "7" s "8" s "9"
#define THEN_2(s) THEN_1(s "0") THEN_1(s "1") THEN_1(s "2") THEN_1(s "3") THEN_1(s "4") \
                  THEN_1(s "5") THEN_1(s "6") THEN_1(s "7") THEN_1(s "8") THEN_1(s "9")
#define THEN_3(s) THEN_2(s "0") THEN_2(s "1") THEN_2(s "2") THEN_2(s "3") THEN_2(s "4") \
                  THEN_2(s "5") THEN_2(s "6") THEN_2(s "7") THEN_2(s "8") THEN_2(s "9")

/* "0000", "0001" and so on to "9999", end to end. */
static const char every_four_digits[] =
    THEN_3("0") THEN_3("1") THEN_3("2") THEN_3("3") THEN_3("4")
    THEN_3("5") THEN_3("6") THEN_3("7") THEN_3("8") THEN_3("9");
// clang-format on

static uint64_t spell_four(size_t number)
{
    uint32_t text;
    memcpy(&text, every_four_digits + number * sizeof text, sizeof text);
    return le32toh(text);
}

/* Eight digits, with the first in the lowest byte. */
static uint64_t spell_group(uint32_t group)
{
    return spell_four(group / 10000) | spell_four(group % 10000) << 32;
}

/* Writes the last `count` digits that were spelt, which is at least one. */
static char *put_group(char *at, uint64_t spelt, int count)
{
    uint64_t text = htole64(spelt >> (GROUP - count) * 8);
    memcpy(at, &text, sizeof text);
    return at + count;
}

/* The same of a number of any length, with zeroes in front if it has fewer digits. */
// NOLINTNEXTLINE(misc-no-recursion): twice at most
static char *put_digits(char *at, uint64_t number, int count)
{
    if (count > GROUP) {
        at = put_digits(at, number / GROUP_END, count - GROUP);
        count = GROUP;
    }
    return put_group(at, spell_group((uint32_t)(number % GROUP_END)), count);
}

static char *put_sign(char *at, int is_negative)
{
    *at = '-';
    return at + is_negative;
}

char *integer_text(char *at, int64_t number)
{
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    return put_digits(put_sign(at, number < 0), magnitude, count_digits(magnitude));
}

/* Writes all `count` digits, and then those after the first `whole` again, behind a point. */
static inline char *put_with_point(char *at, uint64_t digits, int count, int whole)
{
    char *fraction = at + whole + 1;
    if (count <= GROUP) { /* as most of a float's are, and then they are spelt only once */
        uint64_t spelt = spell_group((uint32_t)digits);
        put_group(at, spelt, count);
        put_group(fraction, spelt, count - whole);
    } else {
        put_digits(at, digits, count);
        put_digits(fraction, digits, count - whole);
    }
    at[whole] = '.';
    return at + count + 1;
}

static char *put_scientific(char *at, decimal value, int count)
{
    int exponent = value.exponent + count - 1;
    at = count > 1 ? put_with_point(at, value.digits, count, 1) : put_digits(at, value.digits, 1);
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    return put_digits(at, (uint64_t)abs(exponent), abs(exponent) < 100 ? 2 : 3);
}

/* Every digit is the number's own, for the parsers that would read it as an exact integer. */
static char *put_large_integer(char *at, double magnitude)
{
    return magnitude < 0x1p63 ? integer_text(at, (int64_t)magnitude)
                              : at + snprintf(at, NUMBER_TEXT_SIZE - 1, "%.0f", magnitude);
}

/* Uses an exponent only where that is shorter. */
static inline char *put_decimal(char *at, double number, decimal value)
{
    int count = count_digits(value.digits);
    int whole = count + value.exponent;
    int scientific_length = count + (count > 1) + (int)strlen("e+00");
    at = put_sign(at, number < 0);
    if (value.exponent >= 0)
        return whole <= scientific_length ? put_large_integer(at, fabs(number))
                                          : put_scientific(at, value, count);
    if (whole > 0)
        return put_with_point(at, value.digits, count, whole);
    if ((int)strlen("0.") - value.exponent > scientific_length)
        return put_scientific(at, value, count);
    return put_digits(stpcpy(at, "0."), value.digits, -value.exponent);
}

/* Writes what needs no search for its digits, or gives NULL. Up to `exact`, the type holds every
 * integer. */
static inline char *put_simple(char *at, double number, double exact)
{
    if (!isfinite(number))
        return stpcpy(at, "null");
    if (fabs(number) > exact || (double)(int64_t)number != number)
        return NULL;
    if (number == 0 && signbit(number))
        return stpcpy(at, "-0.0"); /* some parsers read -0 as the integer 0 */
    return integer_text(at, (int64_t)number);
}

static int count_last_zeroes(uint32_t group)
{
    uint64_t digits = spell_group(group) ^ spell_group(0);
    return digits ? __builtin_clzll(digits) / 8 : GROUP;
}

/* Gives NULL unless it is a fixed-point number that is not whole. */
static char *put_fractional(char *at, float number)
{
    fixed_point value = fixed_point_of(number);
    value.units &= UINT32_MAX >> (MOST_FIXED_BITS - value.bits);
    if (!value.is_fit || value.units == 0)
        return NULL;
    uint32_t digits = fixed_point_digits(value);
    int places = (int)value.places;
    uint32_t whole = (uint32_t)fabsf(number);
    at = put_sign(at, (int)value.is_negative);
    if (whole == 0)
        return put_digits(stpcpy(at, "0."), digits, places) - count_last_zeroes(digits % GROUP_END);

    int whole_bits = FLT_MANT_DIG - (int)value.bits;
    at = put_group(at, spell_group(whole), count_digits_by_bits(whole, whole_bits));
    *at++ = '.';
    return put_group(at, spell_group(digits), places) - count_last_zeroes(digits);
}

SIDE_PATH static char *put_other_float(char *at, float number)
{
    char *end = put_simple(at, number, 0x1p24);
    if (end)
        return end;
    /* JSON is read as doubles. This one's shortest text, rounded twice, would give its neighbour.
     */
    return put_decimal(at, number,
                       fabsf(number) == 0x1.5c87fap-84F ? (decimal){70385307, -33}
                                                        : shortest_of_float(number));
}

char *float_text(char *at, float number)
{
    char *end = put_fractional(at, number);
    return end ? end : put_other_float(at, number);
}

char *double_text(char *at, double number)
{
    char *end = put_simple(at, number, 0x1p53);
    return end ? end : put_decimal(at, number, shortest_of_double(number));
}
