/* The bits of a patch. Its codes are worked out a field at a time, in loops that are vectorised,
 * and then strung together row by row. */
#include "protocol/live/patch.h"

enum {
    MOST_BITS_AT_ONCE = 56,
    LONGEST_CODE = 17, /* in bytes */
    CODES_AT_ONCE = ECS_MAX_FIELDS + 1,
    SAMPLED_ROWS = 32,
};

/* A code's bits, with their count in the byte above them. */
typedef uint64_t short_code;

#define OF_LENGTH(length) ((short_code)(length) << MOST_BITS_AT_ONCE)
#define UNCHANGED OF_LENGTH(1)
#define TOO_LONG OF_LENGTH(MOST_BITS_AT_ONCE + 1)

/* It writes whole words, so there must be room for one more. */
typedef struct {
    char *at;
    uint64_t pending;
    unsigned count; /* of the pending bits, below 8 */
} bit_writer;

ALWAYS_INLINE void put_bits(bit_writer *out, uint64_t bits, unsigned count)
{
    out->pending |= bits << out->count;
    out->count += count;
    memcpy(out->at, &out->pending, sizeof out->pending);
    out->at += out->count / 8;
    out->pending >>= out->count & ~7U;
    out->count %= 8;
}

ALWAYS_INLINE void put_long(bit_writer *out, uint64_t bits, unsigned count)
{
    put_bits(out, (uint32_t)bits, count < 32 ? count : 32);
    put_bits(out, bits >> 32, count < 32 ? 0 : count - 32);
}

static unsigned bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

/* The same below 2^52, and above that at least 52. It is the exponent of the number plus a half, as
 * few processors can count bits in vectors. */
ALWAYS_INLINE uint64_t short_bit_length(uint64_t number)
{
    union {
        uint64_t bits;
        double number;
    } sum = {.number = 0x1p52};
    sum.bits |= number >> 52 ? (UINT64_C(1) << 52) - 1 : number;
    sum.number -= 0x1p52 - 0.5;
    return (sum.bits >> 52) - 1022;
}

ALWAYS_INLINE uint64_t length_of(short_code code)
{
    return code >> MOST_BITS_AT_ONCE;
}

ALWAYS_INLINE uint64_t bits_of(short_code code)
{
    return code % OF_LENGTH(1);
}

ALWAYS_INLINE short_code short_code_from(uint64_t bits, uint64_t length)
{
    return length <= MOST_BITS_AT_ONCE ? bits | OF_LENGTH(length) : TOO_LONG;
}

/* A code is some zeroes, a one, and so many of the number's lowest digits. */
ALWAYS_INLINE uint64_t digits_after(uint64_t zeroes, uint64_t order)
{
    return order + zeroes - (zeroes > 0);
}

/* `lead` one bits, 0 or 1 of them, and then the number's code. */
ALWAYS_INLINE short_code code_of(uint64_t lead, uint64_t number, uint64_t order)
{
    uint64_t zeroes = short_bit_length(number >> order);
    uint64_t length = lead + zeroes + 1 + digits_after(zeroes, order);
    uint64_t bits = (number << 1 | 1) << (zeroes + lead) | lead;
    uint64_t unused = -length % 64;
    return short_code_from(bits << unused >> unused, length);
}

ALWAYS_INLINE void put_long_code(bit_writer *out, unsigned lead, uint64_t number, unsigned order)
{
    unsigned zeroes = bit_length(number >> order);
    unsigned digits = (unsigned)digits_after(zeroes, order);
    put_bits(out, lead, lead);
    put_long(out, 0, zeroes);
    put_bits(out, 1, 1);
    put_long(out, number & ((UINT64_C(1) << digits) - 1), digits);
}

/* Some rows' codes: a column of each kind, as in the patch, and each row's all in one. */
typedef struct {
    size_t first;
    size_t count;
    short_code apart[CODES_AT_ONCE];
    short_code joined[CODES_AT_ONCE];
} coded_rows;

WIDE static void code_rows(coded_rows *restrict rows, const patch *self, const uint8_t *orders)
{
    size_t count = rows->count;
    const uint64_t *gaps = patch_column(self, 0) + rows->first;
    for (size_t i = 0, order = orders[0]; i < count; i++)
        rows->joined[i] = rows->apart[i] = code_of(0, gaps[i], order);

    for (size_t column = 1; column <= self->type->view.field_count; column++) {
        const uint64_t *distances = patch_column(self, column) + rows->first;
        short_code *codes = &rows->apart[column * count];
        for (size_t i = 0, order = orders[column]; i < count; i++) {
            short_code changed = code_of(1, distances[i] - 1, order);
            codes[i] = distances[i] ? changed : UNCHANGED;
        }
        for (size_t i = 0; i < count; i++) {
            short_code start = rows->joined[i];
            rows->joined[i] =
                short_code_from(bits_of(start) | bits_of(codes[i]) << length_of(start),
                                length_of(start) + length_of(codes[i]));
        }
    }
}

/* Gives false, and puts nothing, if it is TOO_LONG. */
ALWAYS_INLINE bool put_short_code(bit_writer *out, short_code code)
{
    if (code != TOO_LONG)
        put_bits(out, bits_of(code), (unsigned)length_of(code));
    return code != TOO_LONG;
}

WIDE static bit_writer put_rows(bit_writer out, const coded_rows *rows, const patch *self,
                                const uint8_t *orders)
{
    size_t count = rows->count;
    size_t columns = self->type->view.field_count + 1;
    for (size_t row = 0; row < count; row++) {
        if (put_short_code(&out, rows->joined[row]))
            continue;
        for (size_t column = 0; column < columns; column++) {
            unsigned lead = column > 0;
            if (!put_short_code(&out, rows->apart[column * count + row]))
                put_long_code(&out, lead, patch_column(self, column)[rows->first + row] - lead,
                              orders[column]);
        }
    }
    return out;
}

/* A code is shortest at about its number's length. A sample is enough to learn the usual one. */
static uint8_t order_for(const uint64_t *distances, size_t count)
{
    size_t lengths = 0;
    size_t changed = 0;
    for (size_t row = 0; row < count; row += count / SAMPLED_ROWS + 1) {
        changed += distances[row] != 0;
        lengths += distances[row] ? bit_length(distances[row] - 1) : 0;
    }
    return (uint8_t)size_min(changed ? (lengths + changed / 2) / changed : 0, 63);
}

void patch_write(const patch *self, ecs_buffer *out)
{
    size_t count = self->places.count;
    size_t columns = self->type->view.field_count + 1;
    size_t skipped = self->places.items[count - 1] + 1 - count;
    uint8_t orders[CODES_AT_ONCE];
    orders[0] = (uint8_t)bit_length(skipped / count / 2);
    for (size_t column = 1; column < columns; column++)
        orders[column] = order_for(patch_column(self, column), count);
    format_tagged(out, OPERATION_PATCH, self->type->number);
    encode_number(out, count);
    buffer_append(out, orders, columns);

    char bytes[CODES_AT_ONCE * LONGEST_CODE + sizeof(uint64_t)];
    bit_writer bits = {bytes};
    coded_rows rows;
    for (rows.first = 0; rows.first < count && !out->failed; rows.first += rows.count) {
        rows.count = size_min(count - rows.first, CODES_AT_ONCE / columns);
        code_rows(&rows, self, orders);
        bits = put_rows(bits, &rows, self, orders);
        buffer_append(out, bytes, (size_t)(bits.at - bytes));
        bits.at = bytes;
    }
    if (bits.count > 0)
        buffer_append_byte(out, (char)bits.pending);
}
