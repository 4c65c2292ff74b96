/* Replays a change set onto a copy of the model, as an observer would. */
#include "tests/ecs/model/check.h"
#include "tests/ecs/model/padding.h"
#include "tests/support/inspect.h"

typedef enum {
    REMOVED_EDGES,
    REMOVED_COMPONENTS_AND_DEATHS,
    SPAWNS,
    THE_REST,
} change_phase;

typedef struct {
    const model *before;
    const model *after;
    model state;
    change_phase phase;
    ecs_entity last_spawned;
    ecs_entity dying_parents[MODEL_INDEXES]; /* of the children that are still to die */
} replay;

static fact key_of(const ecs_change *change)
{
    return (fact){
        .entity = change->entity, .target = change->target, .slot = slot_of(change->definition)};
}

void replay_fact_change(model *m, const ecs_change *change)
{
    fact key = key_of(change);
    const fact *old = model_find(m, key);
    cr_assert_eq(old == NULL, change->kind == ECS_CHANGE_ADD, "change %d to %s(%zu) of %zu",
                 change->kind, slot_names[key.slot], index_of(key.target), index_of(key.entity));
    if (old)
        cr_assert(same_value(old->value, value_of_bytes(change->definition, change->before)));
    if (change->kind == ECS_CHANGE_REMOVE) {
        model_erase(m, key);
        return;
    }
    key.value = value_of_bytes(change->definition, change->after);
    cr_assert(!old || !same_value(old->value, key.value), "a set changes nothing");
    model_put(m, key);

    const fact *first;
    if (change->definition->exclusive && !change->definition->inverse_of)
        cr_assert_eq(model_range(m, key.entity, key.slot, &first), 1, "two exclusive targets");
}

static change_phase phase_of(const replay *r, const ecs_change *change)
{
    if (change->kind == ECS_CHANGE_REMOVE && change->target)
        return REMOVED_EDGES;
    if (change->kind == ECS_CHANGE_REMOVE || change->kind == ECS_CHANGE_DELETE)
        return REMOVED_COMPONENTS_AND_DEATHS;
    if (change->kind == ECS_CHANGE_SPAWN)
        return SPAWNS;
    bool of_newcomer = !change->target && !model_is_alive(r->before, change->entity);
    cr_assert(!of_newcomer || change->entity == r->last_spawned, "a component left its spawn");
    return of_newcomer ? SPAWNS : THE_REST;
}

/* A change is net if it is true of both ends of the transaction, not just of some moment in it. */
static void assert_net(const replay *r, const ecs_change *change)
{
    fact key = key_of(change);
    const fact *first = model_find(r->before, key);
    const fact *last = model_find(r->after, key);
    bool redefined = r->before->definitions[declared_slot(key.slot)].serial !=
                     r->after->definitions[declared_slot(key.slot)].serial;

    if (change->kind == ECS_CHANGE_REMOVE)
        cr_assert(first && (!last || redefined));
    else
        cr_assert(last &&
                  same_value(last->value, value_of_bytes(change->definition, change->after)));
    if (change->kind == ECS_CHANGE_ADD)
        cr_assert(!first || redefined);
    if (change->target_deleted)
        cr_assert(change->kind == ECS_CHANGE_REMOVE && !model_is_alive(r->after, change->target));
}

static void replay_death(replay *r, ecs_entity entity)
{
    cr_assert_not(model_is_alive(r->after, entity));
    for (const fact *each = r->state.facts; each < r->state.facts + r->state.fact_count; each++)
        cr_assert(each->entity != entity && each->target != entity, "a fact outlives its entity");
    for (size_t index = 0; index < MODEL_INDEXES; index++)
        cr_assert_neq(r->dying_parents[index], entity, "a child outlives its parent");
    r->dying_parents[index_of(entity)] = 0;
    model_remove_entity(&r->state, entity);
}

static void replay_change(void *context, const ecs_change *change)
{
    replay *r = context;
    bool is_of_entity = change->kind == ECS_CHANGE_SPAWN || change->kind == ECS_CHANGE_DELETE;
    if (!is_of_entity && is_padding(change->definition))
        return;
    change_phase phase = phase_of(r, change);
    cr_assert_geq(phase, r->phase, "the changes are out of order");
    r->phase = phase;

    if (change->kind == ECS_CHANGE_SPAWN) {
        model_add_entity(&r->state, change->entity, 0);
        r->last_spawned = change->entity;
    } else if (change->kind == ECS_CHANGE_DELETE) {
        replay_death(r, change->entity);
    } else {
        cr_assert(model_is_alive(&r->state, change->entity));
        cr_assert(!change->target || model_is_alive(&r->state, change->target));
        assert_net(r, change);
        if (change->target_deleted && change->definition->id == ECS_CHILD_OF)
            r->dying_parents[index_of(change->entity)] = change->target;
        replay_fact_change(&r->state, change);
    }
}

void check_changes(ecs_world *world, const model *before, const model *after)
{
    replay r = {.before = before, .after = after, .state = *before};
    ASSERT_OK(ecs_changes_visit(world, replay_change, &r));
    assert_same_entities(&r.state, after);
    assert_same_facts(&r.state, after);
}
