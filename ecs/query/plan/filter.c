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

static void remember_slots(query_run *run, uint32_t hub, run_store *store)
{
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

/* Walks from each row, until that has cost as much as one walk from the hub could. */
static bool has_path(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    const goal *path = self->subject;
    run_store *store = self->state->store;
    bool hub_is_target =
        path->source.variable != NO_VARIABLE &&
        (path->target.variable == NO_VARIABLE || definition_side(path->subject) != SIDE_IN);
    uint32_t hub = hub_is_target ? target : source;
    size_t allowance = path->subject->declared->edges.edge_count;
    map_entry *spent = map_find(&store->map, hub_key(hub, NO_SLOT));
    if (spent && spent->number > allowance)
        return map_find(&store->map, hub_key(hub, hub_is_target ? source : target)) != NULL;

    size_t steps_before = run->steps;
    bool is_connected = walk_path(run, path, source, target, &store->slots);
    size_t cost = run->steps - steps_before;
    if (!spent && cost > SHORT_WALK)
        spent = run_remember(run, store, hub_key(hub, NO_SLOT));
    if (spent && (spent->number += cost) > allowance) {
        walk_closure(run, (direction){path->subject, hub_is_target}, hub, NO_SLOT, SIZE_MAX,
                     &store->slots);
        remember_slots(run, hub, store);
    }
    return is_connected;
}

/* Whether the step's walks have cost as much as remembering something of every edge would. */
static bool has_walked_enough(const step *self)
{
    size_t edges = self->subject->subject->declared->edges.edge_count;
    return self->state->roamed.steps > edges * STEPS_PER_REMEMBERED;
}

static bool walk_on_account(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    size_t steps_before = run->steps;
    bool is_connected = walk_path(run, self->subject, source, target, &self->state->store->slots);
    self->state->roamed.steps += run->steps - steps_before;
    return is_connected;
}

/* Walks from each row, and then finds every cycle. All have one hub, which is 0. */
static bool is_on_cycle(query_run *run, const step *self, uint32_t slot)
{
    const definition *relation = self->subject->subject;
    run_store *store = self->state->store;
    if (relation->view.acyclic)
        return false;
    if (has_walked_enough(self))
        return map_find(&store->map, hub_key(0, slot)) != NULL;
    bool is_connected = walk_on_account(run, self, slot, slot);
    if (has_walked_enough(self)) {
        walk_cycles(run, relation, &store->slots);
        remember_slots(run, 0, store);
    }
    return is_connected;
}

/* Walks from each row, and then numbers the whole forest, which needs no hub. */
static bool has_path_in_forest(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    const definition *relation = self->subject->subject;
    run_store *store = self->state->store;
    if (has_walked_enough(self))
        return relation == relation->declared ? forest_is_below(store, source, target)
                                              : forest_is_below(store, target, source);
    bool is_connected = walk_on_account(run, self, source, target);
    if (has_walked_enough(self))
        forest_number(run, relation->declared, store);
    return is_connected;
}

static bool path_holds(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    const goal *path = self->subject;
    const ecs_definition *traits = &path->subject->declared->view;
    if (path->source.variable == NO_VARIABLE || path->target.variable == NO_VARIABLE)
        return has_path(run, self, source, target);
    if (path->source.variable == path->target.variable)
        return is_on_cycle(run, self, source);
    return traits->exclusive && traits->acyclic ? has_path_in_forest(run, self, source, target)
                                                : has_path(run, self, source, target);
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
        return path_holds(run, self, source, target);
    default:
        return false;
    }
}

static bool is_alike_for_all(const goal *subject, const block *in)
{
    return !subject->mentioned || (subject->kind == GOAL_COMPONENT && in->rows &&
                                   subject->source.variable == in->dense_variable);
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
    } else {
        size_t kept = 0;
        for (size_t row = 0; row < in->count && run_is_sound(run); row++) {
            state->picks[kept] = (uint32_t)row;
            kept += holds(run, self, in, row) != self->is_negated;
        }
        state->count = kept;
    }
    step_flush(run, self, in);
}
