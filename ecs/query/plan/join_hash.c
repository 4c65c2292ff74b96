/* An index for one equality or a radius: chains of the scan's results, under a hash of the value or
 * under the square that the place is in. The store's map leads from a key to its latest entry. */
#include <math.h>

#include "ecs/base/hash.h"
#include "ecs/query/plan/join_index.h"
#include "ecs/query/value/proximity.h"

enum {
    NO_KEY = 0,
};

typedef struct {
    uint32_t slot;
    uint32_t next; /* the position of another with the same key, or NO_SLOT */
} index_entry;

/* It never falls as the coordinate rises, and the neighbours of each have positive numbers. */
static uint32_t square_of(const join *self, double coordinate)
{
    return (uint32_t)(fmin(fmax(floor(coordinate / self->square), -0x1p29), 0x1p29) + 0x1p30);
}

static uint64_t number_key(double number)
{
    number += 0.0; /* which turns -0 into 0 */
    return isnan(number) ? NO_KEY : hash_bytes(&number, sizeof number, 0) | 1;
}

static uint64_t text_key(const char *text)
{
    return text ? hash_text(text, 0) | 1 : NO_KEY;
}

static uint64_t place_key(const join *self, double x, double y)
{
    return isnan(x) ? NO_KEY : pair_key(square_of(self, x), square_of(self, y));
}

static void find_keys(query_run *run, const join *self, bool is_given, const block *rows,
                      uint64_t *keys)
{
    const comparison *by = self->comparisons;
    const void *first = comparison_evaluate(run, &by[0], is_given, rows);
    const double *second = self->radius ? comparison_evaluate(run, &by[1], is_given, rows) : NULL;
    for (size_t row = 0; row < rows->count; row++) {
        if (second)
            keys[row] = place_key(self, ((const double *)first)[row], second[row]);
        else if (type_is_text(by->scanned->type))
            keys[row] = text_key(((const char *const *)first)[row]);
        else
            keys[row] = number_key(((const double *)first)[row]);
    }
}

static bool begin(query_run *run, join *self)
{
    map_clear(run->world->allocator, &self->index->map);
    return !self->radius || proximity_reach(run, self->radius, &self->square);
}

static void add_entries(query_run *run, const block *rows)
{
    join *self = run->receiver;
    uint64_t keys[BLOCK_ROWS];
    find_keys(run, self, false, rows, keys);
    for (size_t row = 0; row < rows->count; row++) {
        if (keys[row] == NO_KEY)
            continue;
        size_t position = self->index->bytes.count / sizeof(index_entry);
        map_entry *latest = map_find(&self->index->map, keys[row]);
        uint32_t next = latest ? (uint32_t)latest->number : NO_SLOT;
        latest = latest ? latest : run_remember(run, self->index, keys[row]);
        index_entry *added = run_extend(run, self->index, sizeof *added);
        if (!latest || !added)
            return;
        *added = (index_entry){rows->columns[self->variable][row], next};
        latest->number = position;
    }
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static bool emit_entries(query_run *run, step *self, const block *in, size_t row, uint64_t key)
{
    const run_store *index = self->join->index;
    const index_entry *entries = (const void *)index->bytes.items;
    const map_entry *latest = map_find(&index->map, key);
    size_t emitted = 0;
    for (uint32_t at = latest ? (uint32_t)latest->number : NO_SLOT; at != NO_SLOT;
         at = entries[at].next) {
        if (!step_emit_nth(run, self, in, row, entries[at].slot, emitted++))
            return false;
    }
    return true;
}

static void emit_around(query_run *run, step *self, const block *in, size_t row, uint64_t centre)
{
    uint32_t across = (uint32_t)(centre >> 32) - 1;
    uint32_t down = (uint32_t)centre - 1;
    for (uint32_t i = 0; i < 3 * 3; i++) {
        if (!emit_entries(run, self, in, row, pair_key(across + i / 3, down + i % 3)))
            return;
    }
}

static void look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    /* They are kept here because testing the comparison overwrites the values. */
    uint64_t keys[BLOCK_ROWS] = {0};
    find_keys(run, self->join, true, in, keys);
    for (size_t row = first_row; row < in->count && run_charge(run, 1); row++) {
        if (keys[row] == NO_KEY || step_is_moot(self, in, row))
            continue;
        if (self->join->radius)
            emit_around(run, self, in, row, keys[row]);
        else
            emit_entries(run, self, in, row, keys[row]);
    }
}

// NOLINTEND(misc-no-recursion)

const index_kind hash_index = {.cost = 4, .begin = begin, .add = add_entries, .look_up = look_up};
