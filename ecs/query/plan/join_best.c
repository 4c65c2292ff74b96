/* An index for a path and one inequality, where any one match is enough: for each entity, the best
 * that it reaches. If that fails the comparison, so do the rest.
 *
 * The entries walk the edges backwards, the best first, and each claims whoever is still unclaimed.
 * The store's map leads from a slot, plus one, to its claimant. */
#include "ecs/query/order_radix.h"
#include "ecs/query/plan/join_index.h"

/* The words of an entry. */
enum {
    RANK,
    SLOT,
    ENTRY_WIDTH,
};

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
    bool prefers_great = by->outcomes & scanned_is_above;
    const double *values = expression_evaluate(run, self->terms.parts[SCANNED].items[0], rows);
    run_charge(run, rows->count * STEPS_PER_REMEMBERED);
    for (size_t row = 0; row < rows->count; row++) {
        bool is_missing = isnan(values[row]);
        if (is_missing && !(by->outcomes & OUTCOME_MISSING))
            continue;
        uint64_t *added = run_extend(run, self->index, ENTRY_WIDTH * sizeof *added);
        if (!added)
            return;
        /* Under a negation, a missing value matches every row. */
        added[RANK] = is_missing ? 0 : number_rank(values[row], prefers_great);
        added[SLOT] = rows->columns[self->variable][row];
    }
}

static void finish(query_run *run, const step *path)
{
    run_store *index = path->join->index;
    size_t size = index->bytes.count;
    size_t count = size / (ENTRY_WIDTH * sizeof(uint64_t));
    uint64_t *spare = count > 0 ? run_extend(run, index, size) : NULL;
    if (!spare)
        return;
    const uint64_t *entries =
        radix_sort((word_rows){(void *)index->bytes.items, count, ENTRY_WIDTH, 1}, spare);
    direction back = {path->way.relation, !path->way.is_backwards};
    for (size_t i = 0; i < count && run_goes_on(run); i++) {
        uint32_t slot = (uint32_t)entries[i * ENTRY_WIDTH + SLOT];
        walk_further(run, back, slot, index);
        if (!map_reserve(run->world->allocator, &index->map, index->slots.count))
            run_fail(run, ECS_ERR_NO_MEMORY);
        for (size_t j = 0; j < index->slots.count && run_is_sound(run); j++)
            map_insert(&index->map, (uint64_t)index->slots.items[j] + 1)->number = slot;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static size_t look_up(query_run *run, step *self, const block *in, size_t first_row)
{
    for (size_t row = first_row; row < in->count && run_charge(run, 1); row++) {
        uint64_t key = (uint64_t)operand_slot(self->from, in, row) + 1;
        const map_entry *best = map_find(&self->join->index->map, key);
        if (best && !step_is_moot(self, in, row))
            step_emit(run, self, in, row, (uint32_t)best->number);
    }
    return in->count;
}

const index_kind best_index = {
    .cost = 2, .begin = begin, .add = add_entries, .finish = finish, .look_up = look_up};
