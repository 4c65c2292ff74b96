/* Until it is written, a word holds each character XORed with '0'. So a digit is its own value, and
 * the zeroes that end a fraction, which are left out, are the word's highest bytes. */
#include "protocol/float_batch.h"

#include <endian.h>

#include "protocol/fixed_point.h"
#include "protocol/number_text.h"

enum {
    WORD = 8,
    WORD_END = 100000000,
    POINT = '.' ^ '0',
    MINUS = '-' ^ '0',
};

typedef struct {
    uint64_t head;
    uint64_t tail;
    uint32_t head_length;
} float_words;

/* Each step halves all the parts of the word at once, dividing by way of a product. */
ALWAYS_INLINE uint64_t split_into_digits(uint32_t number)
{
    uint64_t high = number / 10000;
    uint64_t parts = ((uint64_t)number << 32) + high * (1 - (UINT64_C(10000) << 32));
    high = (parts * 10486 >> 20) & 0x0000007f0000007f;
    parts = (parts << 16) + high * (1 - (UINT64_C(100) << 16));
    high = (parts * 103 >> 10) & 0x000f000f000f000f;
    return (parts << 8) + high * (1 - (UINT64_C(10) << 8));
}

/* There are seven to nine digits, as they come to less than ten times 2^24, so a ninth is a 1. */
ALWAYS_INLINE float_words place_point(uint32_t digits, uint32_t places)
{
    uint32_t ninth = digits >= WORD_END;
    uint32_t lacks_eighth = digits < WORD_END / 10;
    uint64_t last_eight = split_into_digits(digits - (WORD_END & -ninth));
    if (places >= WORD) { /* the head is "0." and any places before those */
        uint32_t last = 1 + places - WORD;
        return (float_words){POINT << 8 | ninth << last * 8, last_eight, last + 1};
    }
    uint64_t whole = (last_eight << (uint64_t)ninth * 8 | ninth) >> (uint64_t)lacks_eighth * 8;
    uint64_t fraction = last_eight >> (uint64_t)(WORD - places) * 8;
    return (float_words){whole, fraction << 8 | (fraction ? POINT : 0),
                         WORD + ninth - lacks_eighth - places};
}

WIDE void float_batch_spell(float_batch *batch)
{
    for (size_t i = 0; i < FLOAT_BATCH; i++) {
        fixed_point value = fixed_point_of(batch->numbers[i]);
        float_words words = place_point(fixed_point_digits(value), value.places);
        uint32_t signs = value.is_negative;
        batch->heads[i] = words.head << (uint64_t)signs * 8 | (MINUS & -signs);
        batch->tails[i] = words.tail;
        batch->head_lengths[i] = (signs + words.head_length) & -value.is_fit;
    }
}

static void put_word(char *at, uint64_t word)
{
    uint64_t text = htole64(word ^ 0x3030303030303030);
    memcpy(at, &text, sizeof text);
}

char *float_batch_text(char *at, const float_batch *batch, size_t i)
{
    size_t head_length = batch->head_lengths[i];
    if (head_length == 0)
        return float_text(at, batch->numbers[i]);
    uint64_t tail = batch->tails[i];
    put_word(at, batch->heads[i]);
    put_word(at + head_length, tail);
    int tail_bits = 64 - __builtin_clzll(tail << 4 | 1); /* a digit takes half its byte */
    return at + head_length + (tail_bits + 3) / 8;
}
