/* Bringing packed rows up to date in place, and noting how far each field has moved. */
#include "protocol/live/patch.h"

enum {
    ROWS_AT_ONCE = 256,
};

/* Some rows' values of the patch's component. */
typedef struct {
    size_t count;
    uint32_t places[ROWS_AT_ONCE];
    char *packed[ROWS_AT_ONCE];
    const char *fresh[ROWS_AT_ONCE];
    uint64_t differences[ROWS_AT_ONCE]; /* not 0 if any field differed */
} batch;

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

ALWAYS_INLINE uint64_t overwrite(char *old, const char *new, size_t width)
{
    uint64_t before = 0;
    uint64_t after = 0;
    memcpy(&before, old, width);
    memcpy(&after, new, width);
    memcpy(old, &after, width);
    return after - before;
}

ALWAYS_INLINE void overwrite_field(batch *rows, uint64_t *restrict distances, size_t packed_offset,
                                   size_t offset, size_t width)
{
    size_t count = rows->count;
    for (size_t i = 0; i < count; i++)
        distances[i] = overwrite(rows->packed[i] + packed_offset, rows->fresh[i] + offset, width);
    size_t unused = 64 - width * 8;
    for (size_t i = 0; i < count; i++) {
        int64_t difference = (int64_t)(distances[i] << unused) >> unused;
        distances[i] = (uint64_t)difference << 1 ^ (uint64_t)(difference >> 63);
        rows->differences[i] |= distances[i];
    }
}

/* The distances go after those of the rows that the patch already has. */
WIDE static void overwrite_fields(const patch *self, batch *rows)
{
    memset(rows->differences, 0, rows->count * sizeof *rows->differences);
    size_t packed_offset = 0;
    for (size_t i = 0; i < self->type->view.field_count; i++) {
        const ecs_field *field = &self->type->view.fields[i];
        uint64_t *distances = patch_column(self, i + 1) + self->places.count;
        size_t width = format_width(field->type);
        if (width == 4)
            overwrite_field(rows, distances, packed_offset, field->offset, 4);
        else if (width == 8)
            overwrite_field(rows, distances, packed_offset, field->offset, 8);
        else if (width == 2)
            overwrite_field(rows, distances, packed_offset, field->offset, 2);
        else
            overwrite_field(rows, distances, packed_offset, field->offset, 1);
        packed_offset += width;
    }
}

static void keep_differing(patch *self, const batch *rows)
{
    size_t first = self->places.count;
    uint32_t *places = self->places.items + first;
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        places[kept] = rows->places[i];
        kept += rows->differences[i] != 0;
    }
    self->places.count += kept;
    for (size_t field = 0; kept < rows->count && field < self->type->view.field_count; field++) {
        uint64_t *distances = patch_column(self, field + 1) + first;
        for (size_t from = 0, to = 0; from < rows->count; from++) {
            distances[to] = distances[from];
            to += rows->differences[from] != 0;
        }
    }
}

static void apply_batch(patch *self, const row_types *types, packed_row *rows,
                        const uint32_t *places, const void *const *values, size_t count)
{
    /* They may not have been looked at since the last tick, so their misses are made to overlap. */
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&rows[places[i]], 1);
    batch found;
    size_t holders = 0;
    for (size_t i = 0; i < count; i++) {
        char *packed = find_value(types, &rows[places[i]], self->type);
        found.places[holders] = places[i];
        found.packed[holders] = packed;
        found.fresh[holders] = values[i];
        holders += packed != NULL;
    }
    found.count = holders;
    overwrite_fields(self, &found);
    keep_differing(self, &found);
}

bool patch_apply(patch *self, const row_types *types, packed_row *rows, const uint32_t *places,
                 const void *const *values, size_t count)
{
    self->places.count = 0;
    self->column_size = count;
    if (!ARRAY_RESERVE(NULL, &self->places, count) ||
        !ARRAY_RESERVE(NULL, &self->distances, count * (self->type->view.field_count + 1)))
        return false;
    for (size_t first = 0; first < count; first += ROWS_AT_ONCE)
        apply_batch(self, types, rows, places + first, values + first,
                    size_min(count - first, ROWS_AT_ONCE));

    const uint32_t *kept = self->places.items;
    uint64_t *gaps = patch_column(self, 0);
    for (size_t i = 0, rows_kept = self->places.count; i < rows_kept; i++)
        gaps[i] = i == 0 ? kept[0] : kept[i] - kept[i - 1] - 1;
    return true;
}
