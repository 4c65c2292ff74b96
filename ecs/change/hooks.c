/* Telling hooks of net change. Hooks write, so each round first copies what they are to hear. The
 * texts in those copies last until the commit, like everything that the log holds. */
#include "ecs/change/net.h"
#include "ecs/change/origin.h"

typedef struct {
    ARRAY(ecs_change) changes;
    arena values;
    bool failed;
    size_t start; /* of the entries that the changes are of */
    size_t end;
    size_t *origins; /* once a hook has asked */
} hook_round;

typedef struct {
    ecs_change change;
    hook_round *round;
    size_t position;
} heard_change;

ecs_status ecs_hooks_set(ecs_world *world, ecs_id id, const ecs_hooks *hooks)
{
    definition *subject = registry_get(&world->definitions, id);
    if (!subject)
        return world_report(world, ECS_ERR_NO_DEFINITION);
    registry_set_hooks(&world->definitions, subject, hooks ? *hooks : (ecs_hooks){0});
    return ECS_OK;
}

static ecs_hook main_hook(const ecs_change *change)
{
    const ecs_hooks *hooks = &definition_of(change->definition)->hooks;
    if (change->kind == ECS_CHANGE_ADD)
        return hooks->on_add;
    return change->kind == ECS_CHANGE_SET ? hooks->on_set : hooks->on_remove;
}

static ecs_hook target_hook(const ecs_change *change)
{
    const ecs_hooks *hooks = &definition_of(change->definition)->hooks;
    return change->target_deleted ? hooks->on_target_removed : NULL;
}

static const void *keep_value(hook_round *round, const ecs_change *change, const void *value)
{
    const void *copy = value ? arena_copy(&round->values, value, change->definition->size) : NULL;
    round->failed |= value && !copy;
    return copy;
}

static void collect(void *context, const ecs_change *change)
{
    hook_round *round = context;
    if (!change->definition || (!main_hook(change) && !target_hook(change)))
        return;
    ecs_change kept = *change;
    kept.before = keep_value(round, change, change->before);
    kept.after = keep_value(round, change, change->after);
    round->failed |= !ARRAY_PUSH(round->values.allocator, &round->changes, kept);
}

static bool is_hooked(void *context, const ecs_definition *component)
{
    (void)context;
    return definition_has_hooks(definition_of(component));
}

static void call(ecs_world *world, ecs_hook hook, const ecs_change *change)
{
    if (hook)
        hook(world, change, definition_of(change->definition)->hooks.context);
}

static ecs_status run_round(ecs_world *world, bool is_allowed)
{
    hook_round round = {.values.allocator = world->allocator,
                        .start = world->log.heard,
                        .end = world->log.entries.count};
    ecs_status status = net_visit_spelt_out(world, world->log.heard, is_hooked, collect, &round);
    if (status == ECS_OK && round.failed)
        status = world_report(world, ECS_ERR_NO_MEMORY);
    if (status == ECS_OK) {
        world->log.heard = world->log.entries.count;
        world->log.scopes++; /* so that an edit from here on has an entry for hooks to hear */
        if (!is_allowed && round.changes.count > 0)
            status =
                world_fail(world, ECS_ERR_HOOK_LOOP, "hooks were still changing %s after %d rounds",
                           round.changes.items[0].definition->name, ECS_MAX_HOOK_ROUNDS);
    }
    for (size_t i = 0; status == ECS_OK && i < round.changes.count; i++) {
        const heard_change heard = {round.changes.items[i], &round, i};
        call(world, main_hook(&heard.change), &heard.change);
        call(world, target_hook(&heard.change), &heard.change);
    }
    ARRAY_CLEAR(world->allocator, &round.changes);
    arena_clear(&round.values);
    return status;
}

SIDE_PATH ecs_status ecs_hooks_run(ecs_world *world)
{
    if (world->open_transactions != 1 || world->is_in_hooks || world->deferred.depth > 0 ||
        world->readers > 0)
        return world_fail(world, ECS_ERR_BUSY, "hooks run only at the outermost transaction");

    world->is_in_hooks = true;
    ecs_status status = ECS_OK;
    for (int round = 0; status == ECS_OK && world->definitions.hooked > 0 &&
                        world->log.heard < world->log.entries.count;
         round++)
        status = run_round(world, round < ECS_MAX_HOOK_ROUNDS);
    world->is_in_hooks = false;
    return status;
}

size_t ecs_write_count(const ecs_world *world)
{
    return world->log.entries.count;
}

size_t ecs_hook_origin(const ecs_world *world, const ecs_change *change)
{
    const heard_change *heard = CONTAINER_OF(change, heard_change, change);
    hook_round *round = heard->round;
    if (!round->origins) {
        origin_request request = {round->changes.items, round->changes.count, round->start,
                                  round->end};
        size_t *origins = arena_alloc(&round->values, request.count * sizeof *origins);
        round->origins = origins && origins_find(world, request, origins) ? origins : NULL;
    }
    return round->origins ? round->origins[heard->position] : SIZE_MAX;
}
