#include "protocol/live/patch.h"

enum {
    MOST_BITS_AT_ONCE = 56,
    PREFETCHED_ROWS = 256,
    LONGEST_CODE = 17, /* in bytes */
};

/* As packed_find(), but quick for what nearly every row is: a few components with no texts. */
static char *find_value(const row_types *types, const packed_row *row, const row_type *wanted)
{
    for (char *at = packed_parts(row); *at == TAG_COMPONENT;) {
        uint8_t number = (uint8_t)at[1];
        if (number == wanted->number && number <= INT8_MAX)
            return at + 2;
        const row_type *other = number <= INT8_MAX ? types->by_number.items[number] : NULL;
        if (!other || other->has_text) {
            packed_part part = packed_find(types, row, wanted);
            return part.type ? (char *)part.start + part.size - wanted->packed_size : NULL;
        }
        at += 2 + other->packed_size;
    }
    return NULL;
}

ALWAYS_INLINE uint64_t overwrite(char *old, const char *new, size_t width)
{
    uint64_t before = 0;
    uint64_t after = 0;
    memcpy(&before, old, width);
    memcpy(&after, new, width);
    memcpy(old, new, width);
    size_t unused = 64 - width * 8;
    int64_t difference = (int64_t)((after - before) << unused) >> unused;
    return (uint64_t)difference << 1 ^ (uint64_t)(difference >> 63);
}

static uint64_t overwrite_any(char *old, const char *new, size_t width)
{
    switch (width) {
    case 4:
        return overwrite(old, new, 4);
    case 8:
        return overwrite(old, new, 8);
    case 2:
        return overwrite(old, new, 2);
    default:
        return overwrite(old, new, 1);
    }
}

bool patch_apply(patch *self, const row_types *types, packed_row *rows, const uint32_t *places,
                 const void *const *values, size_t count)
{
    const ecs_field *fields = self->type->view.fields;
    size_t field_count = self->type->view.field_count;
    self->places.count = self->distances.count = 0;
    if (!ARRAY_RESERVE(NULL, &self->places, count) ||
        !ARRAY_RESERVE(NULL, &self->distances, count * field_count))
        return false;
    const row_type *type = self->type;
    uint32_t *kept = self->places.items;
    uint64_t *distances = self->distances.items;
    /* They have not been looked at since the last tick, so their misses are made to overlap. */
    for (size_t i = 0; i < size_min(count, PREFETCHED_ROWS); i++)
        __builtin_prefetch(&rows[places[i]], 1);
    for (size_t i = 0; i < count; i++) {
        char *old = find_value(types, &rows[places[i]], type);
        uint64_t any = 0;
        for (size_t field = 0; old && field < field_count; field++) {
            size_t width = format_width(fields[field].type);
            uint64_t distance =
                overwrite_any(old, (const char *)values[i] + fields[field].offset, width);
            distances[field] = distance;
            any |= distance;
            old += width;
        }
        *kept = places[i];
        kept += any != 0;
        distances += any ? field_count : 0;
    }
    self->places.count = (size_t)(kept - self->places.items);
    return true;
}

/* It writes whole words, into room that was reserved. */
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

/* Without a branch, as about half of what is coded is 0 here. */
ALWAYS_INLINE unsigned bit_length(uint64_t number)
{
    return 64 - (unsigned)__builtin_clzll(number | 1) - (number == 0);
}

/* Puts `lead` one bits, 0 or 1 of them, and then the number's code. */
ALWAYS_INLINE void put_code(bit_writer *out, unsigned lead, uint64_t number, unsigned order)
{
    unsigned zeroes = bit_length(number >> order);
    unsigned length = order + zeroes - (zeroes > 0);
    uint64_t digits = number & ((UINT64_C(1) << length) - 1);
    if (lead + zeroes + 1 + length <= MOST_BITS_AT_ONCE) {
        put_bits(out, (digits << 1 | 1) << (zeroes + lead) | lead, lead + zeroes + 1 + length);
        return;
    }
    put_bits(out, lead, lead);
    put_long(out, 0, zeroes);
    put_bits(out, 1, 1);
    put_long(out, digits, length);
}

/* A code is shortest at about its number's length. A sample is enough to learn the usual one. */
static uint8_t order_for(const patch *self, size_t field)
{
    size_t field_count = self->type->view.field_count;
    size_t lengths = 0;
    size_t changed = 0;
    for (size_t row = 0; row < self->places.count; row += self->places.count / 32 + 1) {
        uint64_t distance = self->distances.items[row * field_count + field];
        changed += distance != 0;
        lengths += distance ? bit_length(distance - 1) : 0;
    }
    return (uint8_t)size_min(changed ? (lengths + changed / 2) / changed : 0, 63);
}

void patch_write(const patch *self, ecs_buffer *out)
{
    size_t count = self->places.count;
    size_t field_count = self->type->view.field_count;
    size_t skipped = self->places.items[count - 1] + 1 - count;
    unsigned gap_order = bit_length(skipped / count / 2);
    uint8_t orders[ECS_MAX_FIELDS];
    for (size_t field = 0; field < field_count; field++)
        orders[field] = order_for(self, field);
    format_tagged(out, OPERATION_PATCH, self->type->number);
    encode_number(out, count);
    buffer_append_byte(out, (char)gap_order);
    buffer_append(out, orders, field_count);

    bit_writer bits = {0};
    const uint64_t *distance = self->distances.items;
    const uint32_t *places = self->places.items;
    uint32_t next = 0;
    for (size_t row = 0; row < count; row++) {
        bits.at = buffer_reserve(out, (field_count + 2) * LONGEST_CODE);
        if (!bits.at)
            return;
        put_code(&bits, 0, places[row] - next, gap_order);
        next = places[row] + 1;
        for (size_t field = 0; field < field_count; field++, distance++) {
            if (*distance)
                put_code(&bits, 1, *distance - 1, orders[field]);
            else
                put_bits(&bits, 0, 1);
        }
        out->size = (size_t)(bits.at - out->data);
    }
    out->size += bits.count > 0;
}
