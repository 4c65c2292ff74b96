/* Testing a simple goal whose variables are all bound. */
#include "ecs/query/plan/state.h"
#include "ecs/query/value/expression.h"

static bool has_edge(const ecs_world *world, const goal *subject, uint32_t source, uint32_t target)
{
    if (source != NO_SLOT && target != NO_SLOT)
        return walk_has_edge(world, subject->subject, source, target);
    direction way = {subject->subject, .is_backwards = source == NO_SLOT};
    return direction_degree(world, way, way.is_backwards ? target : source) > 0;
}

/* Everything that the path's constant end reaches, as a set. */
static void learn_closure(query_run *run, const goal *path, run_store *store)
{
    bool is_backwards = path->target.variable == NO_VARIABLE;
    uint32_t start = is_backwards ? path->target.slot : path->source.slot;
    walk_closure(run, (direction){path->subject, is_backwards}, start, NO_SLOT, SIZE_MAX,
                 &store->slots);
    for (size_t i = 0; i < store->slots.count; i++)
        run_remember(run, store, (uint64_t)store->slots.items[i] + 1);
}

/* Walks from each row, until that has cost as much as one walk from a constant end could. */
static bool has_path(query_run *run, const step *self, uint32_t source, uint32_t target)
{
    const goal *path = self->subject;
    step_state *state = self->state;
    bool has_constant_end =
        path->source.variable == NO_VARIABLE || path->target.variable == NO_VARIABLE;
    size_t allowance = has_constant_end ? path->subject->declared->edges.edge_count : SIZE_MAX;
    if (state->walked > allowance) {
        if (state->walked != SIZE_MAX)
            learn_closure(run, path, state->store);
        state->walked = SIZE_MAX;
        uint32_t other = path->target.variable == NO_VARIABLE ? source : target;
        return map_find(&state->store->map, (uint64_t)other + 1) != NULL;
    }

    /* An inverse name of an exclusive relation fans out forwards, so go against it. */
    direction way = {path->subject, .is_backwards = definition_side(path->subject) == SIDE_IN};
    uint32_t wanted = way.is_backwards ? source : target;
    u32_array *reached = &state->store->slots;
    size_t steps_before = run->steps;
    walk_closure(run, way, way.is_backwards ? target : source, wanted, SIZE_MAX, reached);
    state->walked += run->steps - steps_before;
    return reached->count > 0 && reached->items[reached->count - 1] == wanted;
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

// NOLINTNEXTLINE(misc-no-recursion): see run.h
void step_filter(query_run *run, step *self, const block *in)
{
    step_state *state = self->state;
    const double *truths =
        self->subject->kind == GOAL_TEST ? expression_evaluate(run, self->subject->test, in) : NULL;
    size_t kept = 0;
    for (size_t row = 0; row < in->count && (truths || run_is_sound(run)); row++) {
        state->picks[kept] = (uint32_t)row;
        kept += (truths ? truths[row] > 0 : holds(run, self, in, row)) != self->is_negated;
    }
    state->count = kept;
    step_flush(run, self, in);
}
