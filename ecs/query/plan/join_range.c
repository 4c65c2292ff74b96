/* An index for any comparisons: the scan's results, sorted, and read as a balanced tree.
 *
 * The entry in the middle of a stretch is its root, and knows the least and the greatest of each
 * part in it. Those bound each formula, and a search passes over a stretch where some comparison
 * cannot hold. Entries are sorted by the equated parts and then by one more, the axis. Where
 * several parts are axes they take turns, as in a k-d tree. Recursion here is as deep as the tree,
 * or as a formula. */
#include <stdlib.h>

#include "ecs/query/plan/join_extents.h"
#include "ecs/query/plan/join_index.h"

enum {
    OPERATIONS_PER_STEP = 4,    /* of the formulas, which are bounded one at a time */
    OPERATIONS_PER_STRETCH = 1, /* besides those */
    SHORT_STRETCH = 32,
    STRETCHES_OF_A_SEARCH = 64, /* about the most, if the index serves it well */
    LEVELS_PER_AXIS = 2,        /* as each turn takes another sort */
};

typedef struct {
    uint32_t slot;
    struct {
        key own;
        extent whole; /* of its stretch */
    } parts[];
} range_entry;

/* One part for a block. It is a copy, as testing the comparisons overwrites the values. */
typedef key key_column[BLOCK_ROWS];

static const part_list *scanned_parts(const join *self)
{
    return &self->terms.parts[SCANNED];
}

static size_t entry_size(const join *self)
{
    return sizeof(range_entry) + scanned_parts(self)->count * (sizeof(key) + sizeof(extent));
}

static size_t entry_count(const join *self)
{
    return self->index->bytes.count / entry_size(self);
}

static range_entry *entry_at(const join *self, size_t position)
{
    return (range_entry *)(void *)(self->index->bytes.items + position * entry_size(self));
}

static bool begin(query_run *run, join *self)
{
    size_t columns = size_max(scanned_parts(self)->count, self->terms.parts[GIVEN].count);
    if (!self->workspace)
        self->workspace = run_alloc(run, columns * sizeof(key_column));
    return self->workspace != NULL;
}

static void find_keys(query_run *run, const join *self, provenance side, const block *rows)
{
    const part_list *parts = &self->terms.parts[side];
    key_column *columns = self->workspace;
    for (size_t i = 0; i < parts->count; i++)
        memcpy(columns[i], expression_evaluate(run, parts->items[i], rows),
               rows->count * sizeof(key));
}

/* Takes one row of what find_keys() found. Gives false if it lacks a required part. */
static bool read_keys(const join *self, provenance side, size_t row, extent *extents)
{
    const part_list *parts = &self->terms.parts[side];
    key_column *columns = self->workspace;
    for (size_t i = 0; i < parts->count; i++) {
        key value = columns[i][row];
        if (key_is_missing(parts->items[i], value) && (parts->required >> i & 1))
            return false;
        extents[i] = (extent){value, value};
    }
    return true;
}

static void add_entries(query_run *run, const block *rows)
{
    join *self = run->receiver;
    size_t count = scanned_parts(self)->count;
    find_keys(run, self, SCANNED, rows);
    run_charge(run, rows->count * count * STEPS_PER_REMEMBERED);
    for (size_t row = 0; row < rows->count; row++) {
        extent own[MOST_PARTS];
        range_entry *added = read_keys(self, SCANNED, row, own)
                                 ? run_extend(run, self->index, entry_size(self))
                                 : NULL;
        if (!added)
            continue;
        added->slot = rows->columns[self->variable][row];
        for (size_t i = 0; i < count; i++)
            added->parts[i].own = own[i].least;
    }
}

/* A part that is bounded from one side alone is pruned by its extents, wherever it is sorted to. So
 * of two such, sorting by one leaves a row to cost a logarithm for each match. */
static unsigned choose_axes(const join_terms *terms)
{
    unsigned unequated = ((1U << terms->parts[SCANNED].count) - 1) & ~terms->equated;
    if (terms->banded & unequated)
        return terms->banded & unequated;
    bool is_first_enough =
        __builtin_popcount(unequated) == 2 && terms->count == terms->parts[SCANNED].count;
    return is_first_enough ? unequated & -unequated : unequated;
}

typedef struct {
    const join *of;
    unsigned axes;
    unsigned axis; /* the bit of the one whose turn it is, or 0 */
} arrangement;

static int compare_by(const join *self, unsigned parts, const range_entry *a, const range_entry *b)
{
    int order = 0;
    for (; order == 0 && parts; parts &= parts - 1) {
        int i = __builtin_ctz(parts);
        order = compare_keys(scanned_parts(self)->items[i], a->parts[i].own, b->parts[i].own);
    }
    return order;
}

static int compare_entries(const void *left, const void *right, void *context)
{
    const arrangement *by = context;
    int order = compare_by(by->of, by->of->terms.equated, left, right);
    return order != 0 ? order : compare_by(by->of, by->axis, left, right);
}

static unsigned next_axis(arrangement by)
{
    unsigned later = by.axes & -(by.axis << 1);
    unsigned candidates = later ? later : by.axes;
    return candidates & -candidates;
}

static void cover(const join *self, range_entry *root, const range_entry *branch)
{
    for (size_t i = 0; branch && i < scanned_parts(self)->count; i++) {
        const expression *part = scanned_parts(self)->items[i];
        extent *whole = &root->parts[i].whole;
        extent added = branch->parts[i].whole;
        if (compare_keys(part, added.least, whole->least) < 0)
            whole->least = added.least;
        if (compare_keys(part, added.greatest, whole->greatest) > 0)
            whole->greatest = added.greatest;
    }
}

// NOLINTBEGIN(misc-no-recursion): see above, and run.h

/* Sorts a stretch and fills in its extents. Gives its root, or NULL if it is empty. */
static const range_entry *arrange(arrangement by, size_t first, size_t end, unsigned level)
{
    if (first == end)
        return NULL;
    if (level == 0 || (level % LEVELS_PER_AXIS == 0 && by.axis != by.axes)) {
        by.axis = next_axis(by);
        qsort_r(entry_at(by.of, first), end - first, entry_size(by.of), compare_entries, &by);
    }
    size_t middle = first + (end - first) / 2;
    range_entry *root = entry_at(by.of, middle);
    for (size_t i = 0; i < scanned_parts(by.of)->count; i++)
        root->parts[i].whole = (extent){root->parts[i].own, root->parts[i].own};
    cover(by.of, root, arrange(by, first, middle, level + 1));
    cover(by.of, root, arrange(by, middle + 1, end, level + 1));
    return root;
}

static void finish(query_run *run, const step *scan)
{
    (void)run;
    const join *self = scan->join;
    arrange((arrangement){self, choose_axes(&self->terms)}, 0, entry_count(self), 0);
}

/* The search for one row. */
typedef struct {
    query_run *run;
    step *scan;
    const block *in;
    size_t row;
    size_t emitted;
    size_t stretches;
    part_extents known; /* of the stretch that is being judged, and of the row */
} search;

/* Of the root's whole stretch, or of itself alone. */
static prospect judge(search *wanted, const range_entry *root, bool is_alone)
{
    const join_terms *terms = &wanted->scan->join->terms;
    for (size_t i = 0; i < terms->parts[SCANNED].count; i++) {
        key own = root->parts[i].own;
        wanted->known.of[SCANNED][i] = is_alone ? (extent){own, own} : root->parts[i].whole;
    }
    return extents_judge(terms, &wanted->known);
}

/* Under a formula that the bounds say little of, judging entries costs more than testing them. */
static bool is_worth_judging(const search *wanted, size_t first, size_t end)
{
    return end - first > SHORT_STRETCH ||
           wanted->stretches < STRETCHES_OF_A_SEARCH + first / SHORT_STRETCH;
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
    if (first == end || !is_worth_judging(wanted, first, end))
        return emit_stretch(wanted, first, end);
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

static size_t look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    size_t operations = OPERATIONS_PER_STRETCH + self->join->terms.operations;
    find_keys(run, self->join, GIVEN, in);
    search wanted = {run, self, in};
    for (wanted.row = first_row; wanted.row < in->count && run_goes_on(run); wanted.row++) {
        wanted.emitted = wanted.stretches = 0;
        if (read_keys(self->join, GIVEN, wanted.row, wanted.known.of[GIVEN]) &&
            !step_is_moot(self, in, wanted.row))
            search_stretch(&wanted, 0, entry_count(self->join));
        run_charge(run, 1 + wanted.stretches * operations / OPERATIONS_PER_STEP);
        if (join_is_outgrown(self))
            return wanted.row + 1;
    }
    return in->count;
}

// NOLINTEND(misc-no-recursion)

const index_kind range_index = {
    .cost = 8, .begin = begin, .add = add_entries, .finish = finish, .look_up = look_up};
