/* What a script can ask of its room: the protocol's own methods, and a few things beside them. */
#include <stdarg.h>
#include <stdio.h>

#include "protocol/methods/methods.h"
#include "server/base/log.h"
#include "server/logic/script.h"
#include "server/logic/timers.h"

enum {
    LONGEST_REASON = 1024,
};

rpc_call *script_fresh_call(ecsd_room *script)
{
    arena_rewind(&script->scratch, 0);
    buffer_truncate(&script->results, 0);
    script->call.error.kind = RPC_NO_ERROR;
    script->call.params = NULL;
    script->has_refused = false;
    return &script->call;
}

static bool run_method(ecsd_room *script, const rpc_method *method)
{
    rpc_call *call = &script->call;
    if (script->is_loading && method != &rpc_component_define && method != &rpc_relation_define)
        return script_declare(script, method);
    if (method == &rpc_room_configure)
        return stage_options_write(script->stage, call, call->params, OPTIONS_OVERWRITE);
    if (!method->handler)
        return rpc_fail(&call->error, RPC_FORBIDDEN, "a script cannot call %s", method->name);
    return method->handler(call);
}

bool script_command(ecsd_room *script, const rpc_method *method, const cJSON *params)
{
    rpc_call *call = &script->call;
    call->params = params;
    if (!rpc_check_params(method->name, method->params, params, &call->error))
        return false;
    size_t deletions = ecs_deletion_count(call->world);
    rpc_write write = rpc_write_begin(call, !method->frees_memory);
    buffer_append_byte(call->out, '{');
    bool succeeded = run_method(script, method);
    buffer_append(call->out, "}", sizeof "}");
    if (succeeded && call->out->failed)
        succeeded = rpc_fail(&call->error, RPC_LIMIT,
                             "the result is past the limit of %zu bytes (--max-script-memory)",
                             script->scratch_budget.limit);
    succeeded = rpc_write_end(call, write, succeeded);
    script_own_up(script, deletions);
    return succeeded;
}

/* Starts afresh with some JSON, which may be what the last call gave. NULL stays NULL. */
static bool read_json(ecsd_room *script, const char *text, const cJSON **value)
{
    ecs_buffer kept = {0};
    if (text)
        buffer_append_text(&kept, text);
    rpc_error *error = &script_fresh_call(script)->error;
    *value = text && !kept.failed ? json_parse(kept.size ? kept.data : "", kept.size,
                                               script->stage->settings->max_nesting, error)
                                  : NULL;
    if (kept.failed)
        (void)rpc_fail_no_memory(error);
    ecs_buffer_clear(&kept);
    return !error->kind && (!*value || json_check(*value, error));
}

const char *ecsd_command(ecsd_room *room, const char *method, const char *params)
{
    const cJSON *given;
    const rpc_method *found =
        read_json(room, params, &given) ? rpc_method_find(method, &room->call.error) : NULL;
    return found && script_command(room, found, given) ? room->results.data : NULL;
}

ecs_scalar ecsd_context(ecsd_room *room, const char *path)
{
    return rpc_context_look_up(script_fresh_call(room), path);
}

bool ecsd_context_number(ecsd_room *room, const char *path, double least, double most,
                         double *number)
{
    ecs_scalar value = ecsd_context(room, path);
    if (value.type != ECS_SCALAR_NUMBER || value.number < least || value.number > most)
        return ecsd_fail(room, "context.%s must be a number from %.15g to %.15g", path, least,
                         most);
    *number = value.number;
    return true;
}

bool ecsd_component(ecsd_room *room, const char *name, size_t size, ecs_id *id)
{
    const ecs_definition *found;
    if (!rpc_definition(script_fresh_call(room), ECS_COMPONENT, name, &found))
        return false;
    if (found->size != size)
        return ecsd_fail(room, "a value of %s takes %zu bytes, and the module expects %zu", name,
                         found->size, size);
    *id = found->id;
    return true;
}

ecs_scalar ecsd_arg(ecsd_room *room, const char *name)
{
    const cJSON *data = room->occasion.data;
    return rpc_scalar_read(script_fresh_call(room), name ? json_member(data, name) : data);
}

void script_reply(ecsd_room *script, const cJSON *value)
{
    if (!script->reply)
        return;
    json_key(script->reply, "value");
    json_tree(script->reply, value);
    script->reply = NULL;
}

bool ecsd_reply(ecsd_room *room, const char *json)
{
    const cJSON *value;
    if (!room->reply || !json)
        return ecsd_fail(room, "only an action replies, once, and with some JSON");
    if (!read_json(room, json, &value))
        return false;
    script_reply(room, value);
    return true;
}

uint64_t ecsd_after(ecsd_room *room, double seconds, const char *timer, const char *data)
{
    const cJSON *value;
    return read_json(room, data, &value) ? timers_add(room, seconds, timer, value) : 0;
}

bool ecsd_fail(ecsd_room *room, const char *format, ...)
{
    char reason[LONGEST_REASON];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return rpc_fail(&script_fresh_call(room)->error, RPC_SCRIPT, "%s", reason);
}

bool ecsd_refuse(ecsd_room *room, const char *reason)
{
    ecsd_fail(room, "%s", reason);
    ecsd_trigger trigger = room->occasion.event.trigger;
    /* Elsewhere there is nobody to refuse, and it must not pass in silence. */
    room->has_refused = trigger == ECSD_ACTION || trigger == ECSD_ON_JOIN ||
                        trigger == ECSD_ON_RECONNECT || trigger == ECSD_ON_CREATE;
    return false;
}

void ecsd_log(ecsd_room *room, const char *text)
{
    log_line(LOG_INFO, "room \"%s\" says: %s", room->stage->name, text);
}
