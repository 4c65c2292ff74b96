/* Loading, describing and destroying a script. */
#include "server/logic/script.h"

#include <stdlib.h>

#include "protocol/json_build.h"
#include "server/logic/lua/lua_script.h"
#include "server/logic/module.h"
#include "server/logic/source.h"

static ecsd_room *create(stage *owner)
{
    ecsd_room *script = malloc(sizeof *script);
    if (!script)
        return NULL;
    *script = (ecsd_room){.stage = owner, .library_file = -1};
    budget_init(&script->scratch_budget, owner->settings->max_script_memory);
    script->scratch_budget.is_enforced = true;
    script->scratch.allocator = &script->scratch_budget.allocator;
    script->results.allocator = &script->scratch_budget.allocator;
    script->memory.allocator = &script->scratch_budget.allocator;

    arena *memory = &script->memory;
    script->declared = json_new(memory, cJSON_Object);
    script->options = json_new(memory, cJSON_Object);
    script->context = json_new(memory, cJSON_Object);
    if (script->options && script->context &&
        json_add(script->declared, "views", json_new(memory, cJSON_Object)) &&
        json_add(script->declared, "actions", json_new(memory, cJSON_Object)))
        return script;
    script_destroy(script);
    return NULL;
}

ecsd_room *script_load(stage *owner, const char *name, rpc_call *call)
{
    script_source source;
    if (!source_find(owner->settings->scripts, name, &source, &call->error))
        return NULL;
    ecsd_room *script = create(owner);
    if (!script) {
        (void)rpc_fail_no_memory(&call->error);
        return NULL;
    }
    script->is_loading = true;
    script_enter(script);
    bool is_loaded = script_leave(
        script, call, (source.is_module ? module_load : lua_script_load)(script, &source));
    script->is_loading = false;
    arena_clear(&script->scratch);
    if (is_loaded)
        return script;
    script_destroy(script);
    return NULL;
}

void script_destroy(ecsd_room *script)
{
    if (!script)
        return;
    if (script->clean_up)
        script->clean_up(script->clean_up_context);
    module_unload(script);
    for (size_t i = 0; i < script->handlers.count; i++) {
        ecs_query_destroy(script->handlers.items[i]->update.query);
        rpc_failures_clear(&script->handlers.items[i]->failures);
    }
    rpc_failures_clear(&script->stray_failures);
    ARRAY_CLEAR(NULL, &script->handlers);
    map_clear(NULL, &script->by_key);
    arena_clear(&script->scratch);
    arena_clear(&script->memory);
    free(script);
}

void script_tidy(ecsd_room *script)
{
    if (script->collect_garbage)
        script->collect_garbage(script->clean_up_context);
    for (size_t i = 0; i < script->handlers.count; i++) {
        ecs_query_destroy(script->handlers.items[i]->update.query);
        script->handlers.items[i]->update.query = NULL;
    }
}

void script_inherit_failures(ecsd_room *script, ecsd_room *old)
{
    for (size_t i = 0; i < size_min(script->handlers.count, old->handlers.count); i++) {
        script_handler *heir = script->handlers.items[i];
        script_handler *held = old->handlers.items[i];
        if (strcmp(heir->key, held->key) != 0)
            return;
        heir->rest_until = held->rest_until;
        heir->failures = held->failures;
        held->failures = (rpc_failures){0};
    }
}

void ecsd_on_unload(ecsd_room *room, void (*clean_up)(void *context), void *context)
{
    room->clean_up = clean_up;
    room->clean_up_context = context;
}

static void describe_failures(const rpc_failures *record, ecs_buffer *out)
{
    if (!record->message)
        return;
    json_open_item(out, '{');
    json_count_member(out, "failures", record->count);
    json_repaired_member(out, "error", record->message);
    json_close(out, '}');
}

void script_describe(const ecsd_room *script, ecs_buffer *out)
{
    if (script->heap)
        json_count_member(out, "script_memory", script->heap->used);
    json_open_member(out, "script_failures", '[');
    for (size_t i = 0; i < script->handlers.count; i++)
        describe_failures(&script->handlers.items[i]->failures, out);
    describe_failures(&script->stray_failures, out);
    json_close(out, ']');
}

void script_describe_systems(const ecsd_room *script, ecs_buffer *out)
{
    for (size_t i = 0; i < script->handlers.count; i++) {
        const script_handler *handler = script->handlers.items[i];
        if (handler->spec.trigger == ECSD_SYSTEM)
            rpc_failures_describe(&handler->failures, handler->spec.name, out);
    }
}
