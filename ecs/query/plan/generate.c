/* The steps that bind a variable. */
#include "ecs/query/plan/extremes.h"
#include "ecs/query/plan/join.h"
#include "ecs/query/plan/rival.h"
#include "ecs/query/plan/state.h"

enum {
    PORTION_GROWTH = 16,
};

// NOLINTBEGIN(misc-no-recursion): see run.h

static bool emit_all(query_run *run, step *self, const block *in, size_t row, const uint32_t *slots,
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!step_emit_nth(run, self, in, row, slots[i], i))
            return false;
    }
    return true;
}

static bool meets_conditions(const step *self, const table *rows)
{
    for (const condition *next = self->conditions; next; next = next->next) {
        if ((table_find_column(rows, next->component->view.id) != NULL) != next->is_required)
            return false;
    }
    return true;
}

/* With no other column to repeat, the table's own slots are the block. */
static bool emit_in_place(query_run *run, step *self, const table *rows)
{
    block *out = &self->state->out;
    out->rows = rows;
    out->picked_rows = NULL;
    out->scanned_variable = self->variable;
    for (uint32_t row = 0; row < rows->count && run_goes_on(run); row += BLOCK_ROWS) {
        out->first_row = row;
        out->count = size_min(rows->count - row, BLOCK_ROWS);
        out->columns[self->variable] = table_slots(rows) + row;
        step_pass(run, self, out);
    }
    return run_goes_on(run);
}

/* Steps steer a plan, and so the order of its rows, which must be the same in a world that was
 * loaded without its empty tables. So those count as steps only once they alone pass the limit. */
static bool pass_over_empty(query_run *run)
{
    return ++run->empty_tables <= run->world->max_query_steps ? run_goes_on(run)
                                                              : run_charge(run, run->empty_tables);
}

static bool emit_table(query_run *run, step *self, const block *in, size_t row, const table *rows)
{
    if (rows->count == 0)
        return pass_over_empty(run);
    if (!run_charge(run, 1) || !meets_conditions(self, rows))
        return run_goes_on(run);
    if (!(self->keeps & ~variable_bit(self->variable)))
        return emit_in_place(run, self, rows);
    return emit_all(run, self, in, row, table_slots(rows), rows->count);
}

static void scan_tables(query_run *run, step *self, const block *in, size_t row)
{
    if (self->conditions && self->conditions->is_required) {
        LIST_EACH (node, &self->conditions->component->columns) {
            if (!emit_table(run, self, in, row, CONTAINER_OF(node, table_column, siblings)->owner))
                return;
        }
        return;
    }
    LIST_EACH (node, &run->world->tables.all) {
        if (!emit_table(run, self, in, row, CONTAINER_OF(node, table, siblings)))
            return;
    }
}

static void scan_roster(query_run *run, step *self, const block *in, size_t row)
{
    /* Only uncommitted writes leave empty lists, and their dead owners, on a roster. */
    bool may_be_empty = run->world->log.entries.count > 0;
    const u32_array *roster = direction_roster(self->way);
    for (size_t i = 0; i < roster->count; i++) {
        uint32_t slot = roster->items[i];
        if (may_be_empty && direction_list(run->world, self->way, slot)->count == 0)
            continue;
        if (!step_emit(run, self, in, row, slot))
            return;
    }
}

static bool follow_list(query_run *run, step *self, const block *in, size_t row,
                        const edge_list *list)
{
    const half_edge *halves = list ? list_halves(list) : NULL;
    for (uint32_t i = 0, count = list ? list->count : 0; i < count; i++) {
        if (!step_emit_nth(run, self, in, row, halves[i].other, i))
            return false;
    }
    return true;
}

static void follow_edges(query_run *run, step *self, const block *in, size_t row)
{
    uint32_t from = operand_slot(self->from, in, row);
    size_t cursor = 0;
    for (const edge_list *list;
         (list = direction_next_list(run->world, self->way, from, &cursor));) {
        if (!follow_list(run, self, in, row, list))
            return;
    }
}

/* Where a few may be enough, it walks only so far, and then again further. */
static void reach_in_portions(query_run *run, step *self, const block *in, size_t row)
{
    u32_array *reached = &self->state->store->slots;
    bool may_stop =
        step_needs_only_one(self) || (run->options.limit && *run->options.limit < BLOCK_ROWS);
    size_t most = may_stop ? FIRST_TASTE : SIZE_MAX;
    for (size_t done = 0;; done = most, most *= PORTION_GROWTH) {
        walk_closure(run, self->way, operand_slot(self->from, in, row), NO_SLOT, most, reached);
        if (!run_goes_on(run) || reached->count == done ||
            !emit_all(run, self, in, row, reached->items + done, reached->count - done) ||
            reached->count < most || !step_flush_for(run, self, in, row))
            return;
    }
}

static void reach(query_run *run, step *self, const block *in, size_t row)
{
    /* If the rows keep nothing of where they started, what one has reached no other need reach. */
    if (self->from.variable == NO_VARIABLE || self->keeps != variable_bit(self->variable)) {
        reach_in_portions(run, self, in, row);
        return;
    }
    run_store *seen = self->state->store;
    walk_further(run, self->way, operand_slot(self->from, in, row), seen);
    emit_all(run, self, in, row, seen->slots.items, seen->slots.count);
}

void step_generate(query_run *run, step *self, const block *in)
{
    const edge_list *lists[BLOCK_ROWS];
    bool has_lists =
        self->kind == STEP_FOLLOW && self->way.relation && self->from.variable != NO_VARIABLE;
    if (has_lists)
        direction_lists(run->world, self->way, in->columns[self->from.variable], in->count, lists);
    for (size_t row = 0; row < in->count && run_goes_on(run); row++) {
        if (step_is_moot(self, in, row) || (self->rival && rival_take(run, self, in, row)) ||
            (self->extremes && extremes_take(run, self, in, row)))
            continue;
        if (self->join && join_is_indexed(run, self)) {
            row = join_look_up(run, self, in, row) - 1;
            continue;
        }
        if (has_lists)
            follow_list(run, self, in, row, lists[row]);
        else if (self->kind == STEP_FOLLOW)
            follow_edges(run, self, in, row);
        else if (self->kind == STEP_TABLES)
            scan_tables(run, self, in, row);
        else if (self->kind == STEP_ROSTER)
            scan_roster(run, self, in, row);
        else if (self->kind == STEP_REACH)
            reach(run, self, in, row);
        else
            step_emit(run, self, in, row, operand_slot(self->from, in, row));
    }
    step_flush(run, self, in);
}

// NOLINTEND(misc-no-recursion)
