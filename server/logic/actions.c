#include "server/logic/actions.h"

#include <stdio.h>

#include "ecs/base/spelling.h"
#include "protocol/value.h"

struct action_parameter {
    ecs_field field;
    bool is_entity;
    bool is_optional;
};

static bool read_parameter(rpc_call *call, const cJSON *declared, action_parameter *read)
{
    if (declared->type != cJSON_String)
        return rpc_fail(&call->error, RPC_SCRIPT,
                        "the argument \"%.255s\" needs a type, such as \"f32\", not %s",
                        declared->string, json_type_phrase(declared));
    char name[32];
    snprintf(name, sizeof name, "%s", declared->valuestring);
    char *mark = strchr(name, '?');
    *read = (action_parameter){.field.name = declared->string, .is_optional = mark && !mark[1]};
    if (read->is_optional)
        *mark = '\0';
    read->is_entity = strcmp(name, "entity") == 0;
    return read->is_entity || rpc_type_read(call, name, &read->field.type) ||
           rpc_fail(&call->error, RPC_SCRIPT, "%s; an argument may also be an entity",
                    call->error.message);
}

cJSON *actions_read_types(ecsd_room *script, const char *text, const action_parameter **parameters)
{
    rpc_call *call = &script->call;
    rpc_error unread = {.memory = &script->memory};
    cJSON *types = json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &unread);
    if (unread.kind || types->type != cJSON_Object || !json_check(types, &unread)) {
        rpc_set_error(&call->error, RPC_SCRIPT, "an action's arguments are names with types%s%s",
                      unread.kind ? ": " : "", unread.kind ? unread.message : "");
        return NULL;
    }
    action_parameter *read = arena_alloc(&script->memory, json_length(types) * sizeof *read);
    if (!read) {
        (void)rpc_fail_no_memory(&call->error);
        return NULL;
    }
    *parameters = read;
    for (const cJSON *declared = types->child; declared; declared = declared->next) {
        if (!read_parameter(call, declared, read++))
            return NULL;
    }
    return types;
}

/* A name would let a player find out what is in the room. */
static bool check_entity(rpc_call *call, const char *action, const cJSON *given)
{
    if (!json_is_integer(given, 1, JSON_EXACT_INTEGER))
        return rpc_fail(&call->error, RPC_INVALID_VALUE, "%s.%s must be an entity's handle", action,
                        given->string);
    return ecs_is_alive(call->world, (ecs_entity)given->valuedouble) ||
           rpc_fail(&call->error, RPC_NOT_FOUND, "%s.%s is not alive", action, given->string);
}

static bool check_arg(rpc_call *call, const char *action, const action_parameter *wanted,
                      const cJSON *args)
{
    const cJSON *given = json_member(args, wanted->field.name);
    if (wanted->is_optional && (!given || given->type == cJSON_NULL))
        return true;
    if (!given)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "the action \"%s\" needs \"%s\"", action,
                        wanted->field.name);
    uint64_t cell;
    return wanted->is_entity
               ? check_entity(call, action, given)
               : rpc_field_read(call, (rpc_field_place){action, &wanted->field, &cell}, given);
}

static bool refuse_unknown(rpc_call *call, const script_handler *action, const char *name)
{
    spelling search = spelling_begin(name);
    for (const cJSON *declared = action->args->child; declared; declared = declared->next)
        spelling_consider(&search, declared->string);
    rpc_set_error(&call->error, RPC_INVALID_PARAMS, "the action \"%s\" has no argument \"%.255s\"",
                  action->spec.name, name);
    return rpc_suggest(&call->error, search.nearest);
}

static bool check_args(rpc_call *call, const script_handler *action, const cJSON *args)
{
    for (const cJSON *given = args ? args->child : NULL; given; given = given->next) {
        if (!json_member(action->args, given->string))
            return refuse_unknown(call, action, given->string);
    }
    for (size_t i = 0, count = json_length(action->args); i < count; i++) {
        if (!check_arg(call, action->spec.name, &action->parameters[i], args))
            return false;
    }
    return true;
}

bool actions_run(stage *owner, rpc_call *call, script_occasion occasion)
{
    if (!stage_require_script(owner, &call->error))
        return false;
    script_handler *action =
        script_require(owner->script, ECSD_ACTION, rpc_arg_text(call, "action"), &call->error);
    occasion.data = rpc_arg(call, "args");
    return action && check_args(call, action, occasion.data) &&
           script_invoke(owner->script, action, call, occasion);
}
