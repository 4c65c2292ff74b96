/* Bringing packed rows up to date in place, and noting how far each field has moved. */
#include "protocol/live/patch.h"

enum {
    PREFETCHED_ROWS = 256,
};

SIDE_PATH static char *find_among_any(const row_types *types, const packed_row *row,
                                      const row_type *wanted)
{
    packed_part part = packed_find(types, row, wanted);
    return part.type ? (char *)part.start + part.size - wanted->packed_size : NULL;
}

/* The same, but quick for what nearly every row is: a few components with no texts. */
static char *find_value(const row_types *types, const packed_row *row, const row_type *wanted)
{
    for (char *at = packed_parts(row); *at == TAG_COMPONENT;) {
        uint8_t number = (uint8_t)at[1];
        const row_type *type = number <= INT8_MAX ? types->by_number.items[number] : NULL;
        if (type == wanted)
            return at + 2;
        if (!type || type->has_text)
            return find_among_any(types, row, wanted);
        at += 2 + type->packed_size;
    }
    return NULL;
}

/* Each overwrite gives a number that is 0 only if nothing differed. */
ALWAYS_INLINE uint64_t overwrite_run(uint64_t *restrict distances, char *restrict old,
                                     const char *new, size_t count, size_t width)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t before = 0;
        uint64_t after = 0;
        memcpy(&before, old + i * width, width);
        memcpy(&after, new + i *width, width);
        memcpy(old + i * width, &after, width);
        size_t unused = 64 - width * 8;
        int64_t difference = (int64_t)((after - before) << unused) >> unused;
        any |= distances[i] = (uint64_t)difference << 1 ^ (uint64_t)(difference >> 63);
    }
    return any;
}

static uint64_t overwrite_fields(uint64_t *distances, char *old, const char *new,
                                 const ecs_definition *type)
{
    const ecs_field *fields = type->fields;
    uint64_t any = 0;
    for (size_t i = 0, count = type->field_count; i < count; i++) {
        const char *cell = new + fields[i].offset;
        size_t width = format_width(fields[i].type);
        if (width == 4)
            any |= overwrite_run(&distances[i], old, cell, 1, 4);
        else if (width == 8)
            any |= overwrite_run(&distances[i], old, cell, 1, 8);
        else if (width == 2)
            any |= overwrite_run(&distances[i], old, cell, 1, 2);
        else
            any |= overwrite_run(&distances[i], old, cell, 1, 1);
        old += width;
    }
    return any;
}

/* Its number of fields if all are of 32 bits, as in most that change in every tick; or else 0. */
static size_t count_words(const ecs_definition *type)
{
    for (size_t i = 0; i < type->field_count; i++) {
        if (format_width(type->fields[i].type) != 4)
            return 0;
    }
    return type->field_count;
}

/* Words are packed just as they are stored. A pair of them is too short for a loop. */
ALWAYS_INLINE uint64_t overwrite_value(uint64_t *distances, char *old, const char *new,
                                       const ecs_definition *type, size_t words)
{
    if (words == 2)
        return overwrite_run(distances, old, new, 2, 4);
    return words ? overwrite_run(distances, old, new, words, 4)
                 : overwrite_fields(distances, old, new, type);
}

bool patch_apply(patch *self, const row_types *types, packed_row *rows, const uint32_t *places,
                 const void *const *values, size_t count)
{
    const row_type *type = self->type;
    size_t field_count = type->view.field_count;
    self->places.count = 0;
    if (!ARRAY_RESERVE(NULL, &self->places, count) ||
        !ARRAY_RESERVE(NULL, &self->distances, count * (field_count + 1)))
        return false;
    /* They may not have been looked at since the last tick, so their misses are made to overlap. */
    for (size_t i = 0; i < size_min(count, PREFETCHED_ROWS); i++)
        __builtin_prefetch(&rows[places[i]], 1);

    size_t words = count_words(&type->view);
    uint32_t *kept = self->places.items;
    uint64_t *distances = self->distances.items;
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t place = places[i];
        char *old = find_value(types, &rows[place], type);
        if (!old)
            continue;
        uint64_t any = overwrite_value(distances + 1, old, values[i], &type->view, words);
        *distances = place - next;
        *kept = place;
        kept += any != 0;
        next = any ? place + 1 : next;
        distances += any ? field_count + 1 : 0;
    }
    self->places.count = (size_t)(kept - self->places.items);
    return true;
}
