#include "server/logic/hooks.h"

/* An earlier hook may have undone it, and only on_remove has any business with the dead. */
static bool is_still_of_interest(const ecs_world *world, ecsd_trigger trigger,
                                 const ecs_change *change)
{
    if (!change->after)
        return trigger == ECSD_ON_REMOVE || ecs_is_alive(world, change->entity);
    ecs_id id = change->definition->id;
    return change->target ? ecs_edge_get(world, change->entity, id, change->target)
                          : ecs_get(world, change->entity, id);
}

/* The context is the stage, as a deleted definition may keep its hooks past a reload. */
static void tell(stage *owner, ecsd_trigger trigger, const ecs_change *change)
{
    arena scratch = {0};
    rpc_call call = stage_call(owner, &scratch);
    for (script_handler *hook = script_find(owner->script, trigger, change->definition->name); hook;
         hook = hook->next_alike) {
        if (is_still_of_interest(owner->world, trigger, change))
            script_invoke(owner->script, hook, &call, (script_occasion){.event.change = change});
    }
    arena_clear(&scratch);
}

static void on_change(ecs_world *world, const ecs_change *change, void *owner)
{
    static const ecsd_trigger triggers[] = {[ECS_CHANGE_ADD] = ECSD_ON_ADD,
                                            [ECS_CHANGE_SET] = ECSD_ON_SET,
                                            [ECS_CHANGE_REMOVE] = ECSD_ON_REMOVE};
    (void)world;
    tell(owner, triggers[change->kind], change);
}

static void on_target_removed(ecs_world *world, const ecs_change *change, void *owner)
{
    (void)world;
    tell(owner, ECSD_ON_TARGET_REMOVED, change);
}

static void attach(ecsd_room *script, const char *name)
{
    ecs_world *world = script->stage->world;
    const ecs_definition *hooked = ecs_definition_find(world, name);
    if (!hooked)
        return;
    ecs_hooks hooks = {
        .on_add = script_find(script, ECSD_ON_ADD, name) ? on_change : NULL,
        .on_set = script_find(script, ECSD_ON_SET, name) ? on_change : NULL,
        .on_remove = script_find(script, ECSD_ON_REMOVE, name) ? on_change : NULL,
        .on_target_removed =
            script_find(script, ECSD_ON_TARGET_REMOVED, name) ? on_target_removed : NULL,
        .context = script->stage,
    };
    ecs_status status = ecs_hooks_set(world, hooked->id, &hooks);
    ECS_ASSERT(status == ECS_OK);
}

bool hooks_run(ecsd_room *script)
{
    for (size_t i = 0; i < script->handlers.count; i++) {
        const ecsd_handler *spec = &script->handlers.items[i]->spec;
        if (trigger_is_hook(spec->trigger))
            attach(script, spec->name);
    }
    ecs_world *world = script->stage->world;
    ecs_status status = ecs_hooks_run(world);
    if (status == ECS_ERR_HOOK_LOOP)
        script_report(script, &script->stray_failures,
                      &(rpc_error){.kind = RPC_SCRIPT, .message = ecs_last_error(world)->message});
    return status == ECS_OK || status == ECS_ERR_HOOK_LOOP;
}

void hooks_detach(ecs_world *world)
{
    for (const ecs_definition *next = ecs_definition_next(world, 0); next;
         next = ecs_definition_next(world, next->id)) {
        ecs_status status = ecs_hooks_set(world, next->id, NULL);
        ECS_ASSERT(status == ECS_OK);
    }
}
