/* An index for equalities and a radius: chains of the scan's results, under a hash of the equated
 * values and of the cell that the place is in. The store's map leads from a key to the entry that
 * was last added under it. */
#include <math.h>

#include "ecs/base/hash.h"
#include "ecs/query/plan/join_index.h"
#include "ecs/query/value/compiler.h"

enum {
    NO_KEY = 0,
    AXES = 3,
};

typedef struct {
    uint32_t slot;
    uint32_t next; /* the position of another with the same key, or NO_SLOT */
} index_entry;

typedef struct {
    uint32_t along[AXES];
} cell;

typedef struct {
    expression *axes[MIXED][AXES]; /* NULL where the distance has none */
    double width;                  /* of a cell */
    cell least;                    /* these bound the cells that have entries */
    cell greatest;

    /* For a block. They are kept here because testing the comparisons overwrites the values. */
    uint64_t hashes[BLOCK_ROWS]; /* NO_KEY if a value is missing */
    cell cells[BLOCK_ROWS];
} workspace;

static void find_axes(query_run *run, const proximity *near, workspace *space)
{
    static const char *const names[AXES] = {"x", "y", "z"};
    for (size_t axis = 0; axis < AXES; axis++) {
        const ecs_field *fields[] = {numeric_field(&owner_type(near->ends[0])->view, names[axis]),
                                     numeric_field(&owner_type(near->ends[1])->view, names[axis])};
        for (size_t end = 0; fields[0] && fields[1] && end < COUNT_OF(fields); end++)
            space->axes[end][axis] = compiler_field(&(compiler){.run = run}, near->ends[end],
                                                    fields[end], near->radius->at);
    }
}

static bool begin(query_run *run, join *self)
{
    const proximity *near = &self->terms.near;
    if (!self->workspace) {
        self->workspace = run_zeroed(run, sizeof(workspace));
        if (self->workspace && near->radius)
            find_axes(run, near, self->workspace);
    }
    workspace *space = self->workspace;
    if (!space)
        return false;
    map_clear(run->world->allocator, &self->index->map);
    space->least = (cell){{UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    space->greatest = (cell){0};
    return !near->radius || proximity_reach(run, near->radius, &space->width);
}

static void hash_values(query_run *run, expression *part, const block *rows, uint64_t *hashes)
{
    const void *values = expression_evaluate(run, part, rows);
    for (size_t row = 0; row < rows->count; row++) {
        if (hashes[row] == NO_KEY)
            continue;
        if (type_is_text(part->type)) {
            const char *text = ((const char *const *)values)[row];
            hashes[row] = text ? hash_text(text, hashes[row]) | 1 : NO_KEY;
        } else {
            double number = ((const double *)values)[row] + 0.0; /* which turns -0 into 0 */
            hashes[row] =
                isnan(number) ? NO_KEY : hash_bytes(&number, sizeof number, hashes[row]) | 1;
        }
    }
}

/* It never falls as the coordinate rises, and the neighbours of each have positive numbers. */
static uint32_t cell_of(const workspace *space, double coordinate)
{
    return (uint32_t)(fmin(fmax(floor(coordinate / space->width), -0x1p29), 0x1p29) + 0x1p30);
}

static void find_keys(query_run *run, const join *self, provenance side, const block *rows)
{
    workspace *space = self->workspace;
    for (size_t row = 0; row < rows->count; row++)
        space->hashes[row] = NO_KEY + 1;
    for (size_t i = 0; i < self->terms.count; i++) {
        const comparison *by = &self->terms.comparisons[i];
        if (comparison_is_key(by))
            hash_values(run, by->sides[side]->node, rows, space->hashes);
    }
    for (size_t axis = 0; axis < AXES && space->axes[side][axis]; axis++) {
        const double *coordinates = expression_evaluate(run, space->axes[side][axis], rows);
        for (size_t row = 0; row < rows->count; row++) {
            space->cells[row].along[axis] = cell_of(space, coordinates[row]);
            if (isnan(coordinates[row]))
                space->hashes[row] = NO_KEY;
        }
    }
}

/* It is odd, as the hash is. Keys may collide, but not those of two cells that one row looks in,
 * which would give it an entry twice. */
static uint64_t key_of(uint64_t hash, cell place)
{
    const uint32_t *along = place.along;
    return hash + ((uint64_t)along[0] << 43) + ((uint64_t)along[1] << 22) +
           ((uint64_t)along[2] << 1);
}

static void cover_cell(workspace *space, cell place)
{
    for (size_t axis = 0; axis < AXES; axis++) {
        if (place.along[axis] < space->least.along[axis])
            space->least.along[axis] = place.along[axis];
        if (place.along[axis] > space->greatest.along[axis])
            space->greatest.along[axis] = place.along[axis];
    }
}

static void add_entries(query_run *run, const block *rows)
{
    join *self = run->receiver;
    workspace *space = self->workspace;
    find_keys(run, self, SCANNED, rows);
    for (size_t row = 0; row < rows->count; row++) {
        if (space->hashes[row] == NO_KEY)
            continue;
        cover_cell(space, space->cells[row]);
        uint64_t key = key_of(space->hashes[row], space->cells[row]);
        size_t position = self->index->bytes.count / sizeof(index_entry);
        map_entry *latest = map_find(&self->index->map, key);
        uint32_t next = latest ? (uint32_t)latest->number : NO_SLOT;
        latest = latest ? latest : run_remember(run, self->index, key);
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

/* From the row's cell and its neighbours. Along an axis that is flat or absent there are none. */
static void emit_around(query_run *run, step *self, const block *in, size_t row)
{
    const workspace *space = self->join->workspace;
    uint32_t first[AXES];
    uint32_t last[AXES];
    for (size_t axis = 0; axis < AXES; axis++) {
        uint32_t own = space->cells[row].along[axis];
        first[axis] = own > space->least.along[axis] ? own - 1 : space->least.along[axis];
        last[axis] = own < space->greatest.along[axis] ? own + 1 : space->greatest.along[axis];
    }
    for (uint32_t x = first[0]; x <= last[0]; x++) {
        for (uint32_t y = first[1]; y <= last[1]; y++) {
            for (uint32_t z = first[2]; z <= last[2]; z++) {
                if (!emit_entries(run, self, in, row,
                                  key_of(space->hashes[row], (cell){{x, y, z}})))
                    return;
            }
        }
    }
}

static size_t look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    const workspace *space = self->join->workspace;
    find_keys(run, self->join, GIVEN, in);
    for (size_t row = first_row; row < in->count && run_charge(run, 1); row++) {
        if (space->hashes[row] != NO_KEY && !step_is_moot(self, in, row))
            emit_around(run, self, in, row);
        if (join_is_outgrown(self))
            return row + 1;
    }
    return in->count;
}

// NOLINTEND(misc-no-recursion)

const index_kind hash_index = {.cost = 4, .begin = begin, .add = add_entries, .look_up = look_up};
