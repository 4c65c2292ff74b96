/* An index for any comparisons: the scan's results, sorted, and read as a balanced tree.
 *
 * The entry in the middle of a stretch is its root, and knows the least and the greatest of each
 * value in it. A search passes over a stretch where some comparison cannot hold. So with one
 * inequality or two, after any equalities, a row costs a logarithm and what it matches; with more,
 * at worst what the first two match. Recursion here is as deep as that logarithm. */
#include <math.h>
#include <stdlib.h>

#include "ecs/query/plan/join_index.h"

enum {
    STRETCHES_PER_STEP = 4,
};

typedef union {
    double number;
    const char *text;
} key;

typedef struct {
    key own;
    key least;
    key greatest;
} extent;

typedef struct {
    uint32_t slot;
    extent extents[]; /* by comparison */
} range_entry;

static size_t entry_size(const join *self)
{
    return sizeof(range_entry) + self->count * sizeof(extent);
}

static size_t entry_count(const join *self)
{
    return self->index->bytes.count / entry_size(self);
}

static range_entry *entry_at(const join *self, size_t position)
{
    return (range_entry *)(void *)(self->index->bytes.items + position * entry_size(self));
}

/* No comparison holds of such a value. */
static bool is_missing(const comparison *by, key value)
{
    return type_is_text(by->scanned->type) ? !value.text : isnan(value.number);
}

static int compare_keys(const comparison *by, key a, key b)
{
    return type_is_text(by->scanned->type) ? strcmp(a.text, b.text)
                                           : (a.number > b.number) - (a.number < b.number);
}

/* One side of each comparison, for a block. It is a copy, as testing them overwrites the values. */
typedef struct {
    key by_comparison[MOST_COMPARISONS][BLOCK_ROWS];
} key_block;

static void find_keys(query_run *run, const join *self, bool is_given, const block *rows,
                      key_block *keys)
{
    for (size_t i = 0; i < self->count; i++)
        memcpy(keys->by_comparison[i],
               comparison_evaluate(run, &self->comparisons[i], is_given, rows),
               rows->count * sizeof(key));
}

static bool has_every_key(const join *self, const key_block *keys, size_t row)
{
    size_t i = 0;
    while (i < self->count && !is_missing(&self->comparisons[i], keys->by_comparison[i][row]))
        i++;
    return i == self->count;
}

static void add_entries(query_run *run, const block *rows)
{
    join *self = run->receiver;
    key_block keys;
    find_keys(run, self, false, rows, &keys);
    run_charge(run, rows->count * self->count * STEPS_PER_REMEMBERED);
    for (size_t row = 0; row < rows->count; row++) {
        range_entry *added =
            has_every_key(self, &keys, row) ? run_extend(run, self->index, entry_size(self)) : NULL;
        if (!added)
            continue;
        added->slot = rows->columns[self->variable][row];
        for (size_t i = 0; i < self->count; i++) {
            key own = keys.by_comparison[i][row];
            added->extents[i] = (extent){own, own, own};
        }
    }
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const join *self = context;
    const range_entry *a = left;
    const range_entry *b = right;
    int order = 0;
    for (size_t i = 0; order == 0 && i < self->count; i++)
        order = compare_keys(&self->comparisons[i], a->extents[i].own, b->extents[i].own);
    return order;
}

static void cover(const join *self, range_entry *root, const range_entry *branch)
{
    for (size_t i = 0; branch && i < self->count; i++) {
        extent *whole = &root->extents[i];
        const extent *part = &branch->extents[i];
        if (compare_keys(&self->comparisons[i], part->least, whole->least) < 0)
            whole->least = part->least;
        if (compare_keys(&self->comparisons[i], part->greatest, whole->greatest) > 0)
            whole->greatest = part->greatest;
    }
}

// NOLINTBEGIN(misc-no-recursion): see above, and run.h

/* Fills in the extents of a stretch, and gives its root, or NULL if it is empty. */
static const range_entry *measure(const join *self, size_t first, size_t end)
{
    if (first == end)
        return NULL;
    size_t middle = first + (end - first) / 2;
    range_entry *root = entry_at(self, middle);
    cover(self, root, measure(self, first, middle));
    cover(self, root, measure(self, middle + 1, end));
    return root;
}

static void sort_entries(join *self)
{
    size_t count = entry_count(self);
    if (count > 1)
        qsort_r(entry_at(self, 0), count, entry_size(self), compare_entries, self);
    measure(self, 0, count);
}

/* The search for one row. */
typedef struct {
    query_run *run;
    step *scan;
    const block *in;
    const key_block *keys;
    size_t row;
    size_t emitted;
    size_t stretches;
} search;

typedef enum {
    MATCHES_NONE,
    MATCHES_SOME, /* perhaps */
    MATCHES_ALL,
} prospect;

static unsigned outcomes_between(const comparison *by, key least, key greatest, key given)
{
    int lowest = compare_keys(by, least, given);
    int highest = compare_keys(by, greatest, given);
    return (lowest < 0 ? OUTCOME_BELOW : 0U) | (lowest <= 0 && highest >= 0 ? OUTCOME_EQUAL : 0U) |
           (highest > 0 ? OUTCOME_ABOVE : 0U);
}

/* Of the root's whole stretch, or of itself alone. */
static prospect judge(const search *wanted, const range_entry *root, bool is_alone)
{
    const join *self = wanted->scan->join;
    prospect found = MATCHES_ALL;
    for (size_t i = 0; i < self->count; i++) {
        const comparison *by = &self->comparisons[i];
        const extent *values = &root->extents[i];
        unsigned outcomes = outcomes_between(by, is_alone ? values->own : values->least,
                                             is_alone ? values->own : values->greatest,
                                             wanted->keys->by_comparison[i][wanted->row]);
        if (!(outcomes & by->outcomes))
            return MATCHES_NONE;
        if (outcomes & ~by->outcomes)
            found = MATCHES_SOME;
    }
    return found;
}

/* These give false when the row needs no more. */

static bool emit_stretch(search *wanted, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (!step_emit_nth(wanted->run, wanted->scan, wanted->in, wanted->row,
                           entry_at(wanted->scan->join, i)->slot, wanted->emitted++))
            return false;
    }
    return true;
}

static bool search_stretch(search *wanted, size_t first, size_t end)
{
    if (first == end)
        return true;
    wanted->stretches++;
    size_t middle = first + (end - first) / 2;
    const range_entry *root = entry_at(wanted->scan->join, middle);
    prospect whole = judge(wanted, root, false);
    if (whole != MATCHES_SOME)
        return whole == MATCHES_NONE || emit_stretch(wanted, first, end);
    return (judge(wanted, root, true) == MATCHES_NONE ||
            emit_stretch(wanted, middle, middle + 1)) &&
           search_stretch(wanted, first, middle) && search_stretch(wanted, middle + 1, end);
}

static void look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    key_block keys;
    find_keys(run, self->join, true, in, &keys);
    for (size_t row = first_row; row < in->count && run_goes_on(run); row++) {
        search wanted = {run, self, in, &keys, row};
        if (has_every_key(self->join, &keys, row) && !step_is_moot(self, in, row))
            search_stretch(&wanted, 0, entry_count(self->join));
        run_charge(run, 1 + wanted.stretches / STRETCHES_PER_STEP);
    }
}

// NOLINTEND(misc-no-recursion)

const index_kind range_index = {
    .cost = 8, .add = add_entries, .finish = sort_entries, .look_up = look_up};
