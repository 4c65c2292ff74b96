/* An index for a path and one inequality, where any one match is enough: for each entity, the best
 * that it reaches. If that fails the comparison, so do the rest.
 *
 * The entries walk the edges backwards, the best first, and each claims whoever is still unclaimed.
 * The store's map leads from a slot, plus one, to its claimant. */
#include <math.h>
#include <stdlib.h>

#include "ecs/query/plan/join_index.h"

typedef struct {
    double merit;
    uint32_t slot;
} candidate;

static bool begin(query_run *run, join *self)
{
    map_clear(run->world->allocator, &self->index->map);
    slot_set_clear(run->world->allocator, &self->index->seen);
    return true;
}

static void add_entries(query_run *run, const block *rows)
{
    join *self = run->receiver;
    const comparison *by = &self->terms.comparisons[0];
    unsigned scanned_is_above = by->sides[0]->source == SCANNED ? OUTCOME_ABOVE : OUTCOME_BELOW;
    double sign = by->outcomes & scanned_is_above ? 1 : -1;
    const double *values = expression_evaluate(run, self->terms.parts[SCANNED].items[0], rows);
    run_charge(run, rows->count * STEPS_PER_REMEMBERED);
    for (size_t row = 0; row < rows->count; row++) {
        candidate *added = isnan(values[row]) ? NULL : run_extend(run, self->index, sizeof *added);
        if (added)
            *added = (candidate){values[row] * sign, rows->columns[self->variable][row]};
    }
}

static int compare_merit(const void *left, const void *right)
{
    double a = ((const candidate *)left)->merit;
    double b = ((const candidate *)right)->merit;
    return (a < b) - (a > b);
}

static void finish(query_run *run, const step *path)
{
    run_store *index = path->join->index;
    candidate *entries = (void *)index->bytes.items;
    size_t count = index->bytes.count / sizeof *entries;
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_merit);
    direction back = {path->way.relation, !path->way.is_backwards};
    for (size_t i = 0; i < count && run_goes_on(run); i++) {
        walk_further(run, back, entries[i].slot, index);
        if (!map_reserve(run->world->allocator, &index->map, index->slots.count))
            run_fail(run, ECS_ERR_NO_MEMORY);
        for (size_t j = 0; j < index->slots.count && run_is_sound(run); j++)
            map_insert(&index->map, (uint64_t)index->slots.items[j] + 1)->number = entries[i].slot;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static void look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    for (size_t row = first_row; row < in->count && run_charge(run, 1); row++) {
        uint64_t key = (uint64_t)operand_slot(self->from, in, row) + 1;
        const map_entry *best = map_find(&self->join->index->map, key);
        if (best && !step_is_moot(self, in, row))
            step_emit(run, self, in, row, (uint32_t)best->number);
    }
}

const index_kind best_index = {
    .cost = 2, .begin = begin, .add = add_entries, .finish = finish, .look_up = look_up};
