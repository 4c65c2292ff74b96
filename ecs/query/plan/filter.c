/* Testing a simple goal whose variables are all bound. */
#include "ecs/base/hash.h"
#include "ecs/query/plan/state.h"
#include "ecs/query/value/expression.h"

enum {
    SHORT_WALK = 4, /* cheaper to repeat than to keep account of */
};

static bool has_edge(const ecs_world *world, const goal *subject, uint32_t source, uint32_t target)
{
    if (source != NO_SLOT && target != NO_SLOT)
        return walk_has_edge(world, subject->subject, source, target);
    direction way = {subject->subject, .is_backwards = source == NO_SLOT};
    return direction_degree(world, way, way.is_backwards ? target : source) > 0;
}

/* A path's step remembers pairs of a hub, which is the end that many rows are likely to share, and
 * what is connected to it. Under a hub and NO_SLOT is what the walks to that hub have cost. */
static uint64_t hub_key(uint32_t hub, uint32_t other)
{
    return pair_key(hub + 1, other);
}

static void remember_hub(query_run *run, direction way, uint32_t hub, run_store *store)
{
    walk_closure(run, way, hub, NO_SLOT, SIZE_MAX, &store->slots);
    for (size_t i = 0; i < store->slots.count; i++)
        run_remember(run, store, hub_key(hub, store->slots.items[i]));
}

static bool walk_path(query_run *run, const goal *path, uint32_t source, uint32_t target,
                      u32_array *reached)
{
    /* An inverse name of an exclusive relation fans out forwards, so go against it. */
    direction way = {path->subject, .is_backwards = definition_side(path->subject) == SIDE_IN};
    uint32_t wanted = way.is_backwards ? source : target;
    walk_closure(run, way, way.is_backwards ? target : source, wanted, SIZE_MAX, reached);
    return reached->count > 0 && reached->items[reached->count - 1] == wanted;
}

/* Walks from each row. Once the searches to one hub have cost as much as a walk from it could, that
 * is remembered. Once all of them have cost as much as an index would, they go by that. */
static bool has_path(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    const goal *path = self->subject;
    const definition *declared = path->subject->declared;
    if (source == target && declared->view.acyclic)
        return false;
    step_state *state = self->state;
    run_store *store = state->store;
    bool hub_is_target =
        path->source.variable != NO_VARIABLE &&
        (path->target.variable == NO_VARIABLE || definition_side(path->subject) != SIDE_IN);
    uint32_t hub = hub_is_target ? target : source;
    size_t edges = declared->edges.edge_count;
    map_entry *spent = map_find(&store->map, hub_key(hub, NO_SLOT));
    if (spent && spent->number > edges)
        return map_find(&store->map, hub_key(hub, hub_is_target ? source : target)) != NULL;
    if (!state->paths && state->roamed.steps > edges * PATH_INDEX_STEPS_PER_EDGE)
        state->paths = path_index_create(run, path->subject);

    size_t steps_before = run->steps;
    bool is_connected = state->paths ? path_index_connects(run, state->paths, source, target)
                                     : walk_path(run, path, source, target, &store->slots);
    size_t cost = run->steps - steps_before;
    if (cost <= SHORT_WALK)
        return is_connected;
    if (!spent)
        spent = run_remember(run, store, hub_key(hub, NO_SLOT));
    if (spent && (spent->number += cost) > edges)
        remember_hub(run, (direction){path->subject, hub_is_target}, hub, store);
    state->roamed.steps += run->steps - steps_before;
    return is_connected;
}

static bool holds(query_run *run, const step *self, const block *in, size_t row)
{
    const goal *subject = self->subject;
    uint32_t source = operand_slot(subject->source, in, row);
    uint32_t target = operand_slot(subject->target, in, row);
    switch (subject->kind) {
    case GOAL_SAME:
        return source == target;
    case GOAL_COMPONENT:
        return table_find_column(world_table_of(run->world, source), subject->subject->view.id);
    case GOAL_EDGE:
        return has_edge(run->world, subject, source, target);
    case GOAL_UP:
        return walk_up(run, subject, source) != NO_SLOT;
    case GOAL_PATH:
        return has_path(run, self, source, target);
    default:
        return false;
    }
}

static bool is_alike_for_all(const goal *subject, const block *in)
{
    return !subject->mentioned ||
           (subject->kind == GOAL_COMPONENT && block_table_of(in, subject->source.variable));
}

/* Gives the new count of picks. It does not branch, as a test's answers follow no pattern. */
static size_t pick_if(const step *self, size_t kept, size_t row, bool is_true)
{
    self->state->picks[kept] = (uint32_t)row;
    return kept + (is_true != self->is_negated);
}

/* In the next two the source is a variable, or the answer would be alike for all. Those with arrays
 * are not inlined, as a plan has a frame of step_filter() on the stack for each of its tests. */

SIDE_PATH static size_t pick_heirs(query_run *run, const step *self, const block *in)
{
    uint32_t ancestors[BLOCK_ROWS];
    walk_up_all(run, self->subject, in->columns[self->subject->source.variable], in->count,
                ancestors);
    size_t kept = 0;
    for (size_t row = 0; row < in->count; row++)
        kept = pick_if(self, kept, row, ancestors[row] != NO_SLOT);
    return kept;
}

static size_t pick_holders(const ecs_world *world, const step *self, const block *in)
{
    const uint32_t *slots = in->columns[self->subject->source.variable];
    world_prefetch_records(world, slots, in->count);
    cell_finder finder = {world, self->subject->subject->view.id};
    size_t kept = 0;
    for (size_t row = 0; row < in->count; row++)
        kept = pick_if(self, kept, row, cell_find(&finder, slots[row]) != NULL);
    return kept;
}

/* The end whose lists has_edge() reads. Only a list of declared targets can be searched. */
static direction way_searched(const goal *link)
{
    bool is_inverse = link->subject && definition_side(link->subject) == SIDE_IN;
    return (direction){link->subject, operand_is_any(link->source) ||
                                          (is_inverse && !operand_is_any(link->target))};
}

static bool is_searched_by_row(const goal *subject)
{
    return subject->kind == GOAL_EDGE && subject->subject &&
           (way_searched(subject).is_backwards ? subject->target : subject->source).variable !=
               NO_VARIABLE;
}

SIDE_PATH static size_t pick_linked(const ecs_world *world, const step *self, const block *in)
{
    direction way = way_searched(self->subject);
    operand from = way.is_backwards ? self->subject->target : self->subject->source;
    operand to = way.is_backwards ? self->subject->source : self->subject->target;
    const edge_list *lists[BLOCK_ROWS];
    direction_lists(world, way, in->columns[from.variable], in->count, lists);
    size_t kept = 0;
    for (size_t row = 0; row < in->count; row++) {
        const edge_list *list = lists[row];
        bool is_linked =
            list &&
            (operand_is_any(to) ? list->count > 0 : edge_list_has(list, operand_slot(to, in, row)));
        kept = pick_if(self, kept, row, is_linked);
    }
    return kept;
}

static size_t pick_one_by_one(query_run *run, const step *self, const block *in)
{
    size_t kept = 0;
    for (size_t row = 0; row < in->count && run_is_sound(run); row++)
        kept = pick_if(self, kept, row, holds(run, self, in, row));
    return kept;
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
void step_filter(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    if (self->subject->kind == GOAL_TEST) {
        state->count = truths_pick(state->picks, expression_evaluate(run, self->subject->test, in),
                                   in->count, self->is_negated);
    } else if (is_alike_for_all(self->subject, in)) {
        if (holds(run, self, in, 0) != self->is_negated)
            step_pass(run, self, in);
    } else if (self->subject->kind == GOAL_UP) {
        state->count = pick_heirs(run, self, in);
    } else if (self->subject->kind == GOAL_COMPONENT) {
        state->count = pick_holders(run->world, self, in);
    } else if (is_searched_by_row(self->subject)) {
        state->count = pick_linked(run->world, self, in);
    } else {
        state->count = pick_one_by_one(run, self, in);
    }
    step_flush(run, self, in);
}
