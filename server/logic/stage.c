#include "server/logic/stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/context.h"
#include "server/base/log.h"
#include "server/logic/hooks.h"
#include "server/logic/timers.h"

void stage_init(stage *self, const config *settings, const char *name, const uint64_t *frame,
                stage_reporter report)
{
    *self = (stage){.messages.limit = settings->max_output,
                    .settings = settings,
                    .name = name,
                    .frame = frame,
                    .report = report};
    rpc_queries_init(&self->queries);
    budget_init(&self->budget, settings->max_room_memory);
}

void stage_let_go(stage *self)
{
    script_destroy(self->script);
    free(self->script_error);
    self->script = NULL;
    self->script_error = NULL;
    self->declared = NULL;
    rpc_systems_clear(&self->systems);
    rpc_queries_clear(&self->queries);
}

void stage_fini(stage *self)
{
    stage_let_go(self);
    ecs_buffer_clear(&self->messages);
    ecs_world_destroy(self->world);
}

void stage_tidy(stage *self)
{
    rpc_queries_clear(&self->queries);
    if (self->script)
        script_tidy(self->script);
    ecs_world_tidy(self->world);
}

ecs_world_options stage_world_options(stage *self)
{
    return config_world_options(self->settings, &self->budget.allocator);
}

rpc_call stage_call(stage *self, arena *memory)
{
    return (rpc_call){.error.memory = memory,
                      .world = self->world,
                      .budget = &self->budget,
                      .queries = &self->queries,
                      .declared = self->declared,
                      .messages = &self->messages,
                      .host = self};
}

static bool apply_defaults(stage *self, const ecsd_room *script, rpc_call *call)
{
    for (const cJSON *value = script->context->child; value; value = value->next) {
        if (!rpc_context_text(call, value->string) &&
            !rpc_context_store(call, value->string, value))
            return false;
    }
    return stage_options_write(self, call, script->options, OPTIONS_IF_ABSENT);
}

/* Defaults are not for a mere restart, which must not bring back what the script has removed. */
static bool swap_script(stage *self, rpc_call *call, bool applies_defaults)
{
    rpc_write write = rpc_write_begin(call, true);
    ecsd_room *loaded = script_load(self, stage_script_name(self), call);
    if (!rpc_write_end(call, write,
                       loaded && (!applies_defaults || apply_defaults(self, loaded, call)))) {
        script_destroy(loaded);
        return false;
    }
    ECS_ASSERT(loaded);
    if (self->script && !applies_defaults)
        script_inherit_failures(loaded, self->script);
    hooks_detach(self->world);
    script_destroy(self->script);
    free(self->script_error);
    self->script_error = NULL;
    self->script = loaded;
    self->declared = call->declared = loaded->declared;
    return true;
}

static bool set_up(stage *self, rpc_call *call, const cJSON *params)
{
    if (!stage_options_write(self, call, params, OPTIONS_OVERWRITE) ||
        !stage_options_ensure_seed(self, call) ||
        !rpc_merge_context(call, json_member(params, "context")))
        return false;
    stage_options_read(self); /* a module may draw numbers while it loads */
    if (stage_script_name(self) && !swap_script(self, call, true))
        return false;
    stage_options_read(self);
    return stage_announce(self, call, (ecsd_event){.trigger = ECSD_ON_CREATE});
}

bool stage_create(stage *self, const cJSON *params, rpc_error *error)
{
    rpc_call call = stage_call(self, error->memory);
    rpc_write write = rpc_write_begin(&call, true);
    bool succeeded = rpc_write_end(&call, write, set_up(self, &call, params)) &&
                     (stage_run_hooks(self) || rpc_fail_no_memory(&call.error));
    ecs_buffer_clear(&self->messages); /* nobody is there to hear them */
    stage_options_read(self);
    *error = call.error;
    return succeeded;
}

bool stage_resume(stage *self, rpc_error *error)
{
    stage_options_read(self);
    rpc_call call = stage_call(self, error->memory);
    if (!stage_script_name(self) || swap_script(self, &call, false))
        return true;
    *error = call.error;
    free(self->script_error);
    self->script_error = strdup(error->message);
    return false;
}

bool stage_reload(stage *self, rpc_call *call)
{
    if (!stage_script_name(self))
        return rpc_fail(&call->error, RPC_CONFLICT, "the room was created with no script");
    if (!swap_script(self, call, true))
        return false;
    log_line(LOG_INFO, "room \"%s\": reloaded its script", self->name);
    return true;
}

bool stage_require_script(const stage *self, rpc_error *error)
{
    return !stage_is_halted(self) ||
           rpc_fail(error, RPC_SCRIPT, "the room is halted until its script is reloaded: %s",
                    self->script_error);
}

static void report_system_failure(rpc_call *call, bool is_news)
{
    stage *self = call->host;
    self->report(self, &call->error, is_news);
}

bool stage_has_hooks(const stage *self)
{
    return self->script && self->script->has_hooks;
}

void stage_run_frame(stage *self, double dt)
{
    arena scratch = {0};
    rpc_call call = stage_call(self, &scratch);
    double nominal_dt = self->queries.dt;
    self->queries.dt = dt;
    if (self->script) {
        timers_run(self->script, &call);
        script_run_systems(self->script, &call);
    }
    script_credit(self->script, NULL);
    self->budget.is_enforced = true;
    rpc_systems_run(&self->systems, &call, *self->frame, dt, report_system_failure);
    self->budget.is_enforced = false;
    script_credit(self->script, "a system from system.define");
    self->queries.dt = nominal_dt;
    arena_clear(&scratch);
}

/* Nothing that matters is kept in a script's own memory, so it can simply be started again. */
static void replace_spent_script(stage *self)
{
    arena scratch = {0};
    rpc_call call = stage_call(self, &scratch);
    log_line(LOG_WARNING, "room \"%s\": loading its script again, to free its memory", self->name);
    self->script->is_spent = false;
    if (!swap_script(self, &call, false))
        self->report(self, &call.error, true);
    arena_clear(&scratch);
}

bool stage_run_hooks(stage *self)
{
    if (self->script && self->script->is_spent)
        replace_spent_script(self);
    bool succeeded = !self->script || hooks_run(self->script);
    if (self->script)
        script_end_tick(self->script);
    rpc_queries_trim(&self->queries, &self->budget);
    return succeeded;
}

bool stage_announce(stage *self, rpc_call *call, ecsd_event event)
{
    if (!self->script)
        return true;
    rpc_write write = rpc_write_begin(call, true);
    script_handler *handler = script_find(self->script, event.trigger, "");
    while (handler && script_invoke(self->script, handler, call, (script_occasion){.event = event}))
        handler = handler->next_alike;
    return rpc_write_end(call, write, !handler);
}

bool stage_write_digest(stage *self, rpc_call *call)
{
    ecs_transaction aside = ecs_begin(self->world);
    bool succeeded = stage_options_remove(call);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, ecs_world_digest(self->world));
    json_text_member(call->out, "digest", digest);
    ecs_rollback(self->world, aside);
    return succeeded;
}

bool stage_describe(stage *self, rpc_call *call)
{
    if (stage_is_halted(self))
        json_repaired_member(call->out, "script_error", self->script_error);
    if (self->script)
        script_describe(self->script, call->out);
    json_open_member(call->out, "systems", '[');
    if (self->script)
        script_describe_systems(self->script, call->out);
    if (!rpc_systems_describe(&self->systems, call))
        return false;
    json_close(call->out, ']');
    return true;
}
