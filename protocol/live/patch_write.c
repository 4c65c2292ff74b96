/* The bits of a patch. Its codes are worked out many at a time, in loops that are vectorised, and
 * then strung together. */
#include "protocol/live/patch.h"

enum {
    MOST_BITS_AT_ONCE = 56,
    LONGEST_CODE = 17,                  /* in bytes */
    CODES_AT_ONCE = ECS_MAX_FIELDS + 1, /* the widest row */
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

/* Some whole rows of a patch's distances. */
typedef struct {
    const uint64_t *distances;
    size_t count;

    /* How each is coded. A field's leads with a bit for whether it changed, and a gap does not. */
    uint64_t leads[CODES_AT_ONCE];
    uint64_t orders[CODES_AT_ONCE];

    short_code codes[CODES_AT_ONCE];
    short_code pairs[CODES_AT_ONCE / 2]; /* of those, as one */
} batch;

WIDE static void work_out_codes(batch *restrict part, const uint64_t *restrict distances)
{
    size_t count = part->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t lead = part->leads[i];
        short_code code = code_of(lead, distances[i] - lead, part->orders[i]);
        part->codes[i] = distances[i] < lead ? UNCHANGED : code;
    }
    for (size_t i = 0; i < count / 2; i++) {
        short_code first = part->codes[i * 2];
        short_code second = part->codes[i * 2 + 1];
        part->pairs[i] = short_code_from(bits_of(first) | bits_of(second) << length_of(first),
                                         length_of(first) + length_of(second));
    }
}

/* Gives false, and puts nothing, if it is TOO_LONG. */
ALWAYS_INLINE bool put_short_code(bit_writer *out, short_code code)
{
    if (code != TOO_LONG)
        put_bits(out, bits_of(code), (unsigned)length_of(code));
    return code != TOO_LONG;
}

ALWAYS_INLINE void put_nth(bit_writer *out, const batch *part, size_t nth)
{
    if (!put_short_code(out, part->codes[nth]))
        put_long_code(out, (unsigned)part->leads[nth], part->distances[nth] - part->leads[nth],
                      (unsigned)part->orders[nth]);
}

WIDE static bit_writer put_codes(bit_writer out, const batch *part)
{
    size_t count = part->count;
    for (size_t i = 0; i < count / 2; i++) {
        if (!LIKELY(put_short_code(&out, part->pairs[i]))) {
            put_nth(&out, part, i * 2);
            put_nth(&out, part, i * 2 + 1);
        }
    }
    if (count % 2)
        put_nth(&out, part, count - 1);
    return out;
}

/* A code is shortest at about its number's length. A sample is enough to learn the usual one. */
static size_t order_for(const patch *self, size_t column, size_t columns)
{
    size_t lengths = 0;
    size_t changed = 0;
    for (size_t row = 0; row < self->places.count; row += self->places.count / SAMPLED_ROWS + 1) {
        uint64_t distance = self->distances.items[row * columns + column];
        changed += distance != 0;
        lengths += distance ? bit_length(distance - 1) : 0;
    }
    return size_min(changed ? (lengths + changed / 2) / changed : 0, 63);
}

/* Chooses how the first row is coded, and has the rest of a batch follow it. */
static void choose_codes(batch *part, const patch *self, size_t columns)
{
    size_t rows = self->places.count;
    ECS_ASSERT(rows > 0 && columns > 0 && columns <= CODES_AT_ONCE);
    size_t skipped = self->places.items[rows - 1] + 1 - rows;
    for (size_t i = 0; i < columns; i++) {
        part->leads[i] = i > 0;
        part->orders[i] = i > 0 ? order_for(self, i, columns) : bit_length(skipped / rows / 2);
    }
    part->count = size_min(rows, CODES_AT_ONCE / columns) * columns;
    for (size_t done = columns; done < part->count; done *= 2) {
        size_t size = size_min(done, part->count - done) * sizeof(uint64_t);
        memcpy(part->leads + done, part->leads, size);
        memcpy(part->orders + done, part->orders, size);
    }
}

void patch_write(const patch *self, ecs_buffer *out)
{
    size_t columns = self->type->view.field_count + 1;
    batch part;
    choose_codes(&part, self, columns);
    format_tagged(out, OPERATION_PATCH, self->type->number);
    encode_number(out, self->places.count);
    for (size_t i = 0; i < columns; i++)
        buffer_append_byte(out, (char)part.orders[i]);

    char bytes[(size_t)CODES_AT_ONCE * LONGEST_CODE + sizeof(uint64_t)];
    bit_writer bits = {bytes};
    part.distances = self->distances.items;
    for (size_t left = self->places.count * columns; left > 0 && !out->failed; left -= part.count) {
        part.count = size_min(part.count, left);
        work_out_codes(&part, part.distances);
        bits = put_codes(bits, &part);
        buffer_append(out, bytes, (size_t)(bits.at - bytes));
        bits.at = bytes;
        part.distances += part.count;
    }
    if (bits.count > 0)
        buffer_append_byte(out, (char)bits.pending);
}
