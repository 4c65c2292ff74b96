#include "server/logic/lua/api.h"

#include "protocol/methods/methods.h"
#include "server/logic/lua/loan.h"

enum {
    STEPS_PER_COMMAND = 20,
};

cJSON *command_begin(lua_State *L)
{
    return check_built(L, json_new(script_fresh_call(script_of(L))->error.memory, cJSON_Object));
}

cJSON *command_begin_with(lua_State *L, int index)
{
    cJSON *params = command_begin(L);
    if (lua_isnoneornil(L, index))
        return params;
    luaL_checktype(L, index, LUA_TTABLE);
    params = to_json(L, index);
    luaL_argexpected(L, params->type == cJSON_Object, index, "a table of names");
    return params;
}

cJSON *command_add(lua_State *L, cJSON *params, const char *name, int index)
{
    if (lua_isnoneornil(L, index))
        return NULL;
    if (json_member(params, name))
        luaL_error(L, "\"%s\" is given twice", name);
    return json_add(params, name, to_json(L, index));
}

void command_prepare(lua_State *L, const rpc_method *method, cJSON *params)
{
    charge_steps(L, STEPS_PER_COMMAND);
    for (const rpc_param *param = method->params; param->name; param++) {
        /* An empty table is an empty list, where one is wanted. */
        cJSON *given = param->type >= RPC_ARRAY ? (cJSON *)json_member(params, param->name) : NULL;
        if (given && given->type == cJSON_Object && !given->child)
            given->type = cJSON_Array;
    }
    if (json_member(params, "query"))
        loans_settle_context(L);
}

/* Only the commands that a loop is likely to repeat need be here. */
static bool leaves_definitions(const rpc_method *method)
{
    return method == &rpc_set || method == &rpc_remove || method == &rpc_relate ||
           method == &rpc_unrelate || method == &rpc_spawn || method == &rpc_delete;
}

void command_run(lua_State *L, const rpc_method *method, cJSON *params)
{
    command_prepare(L, method, params);
    if (leaves_definitions(method))
        recent_forget_values(&interpreter_of(L)->recent);
    else
        recent_forget_definitions(&interpreter_of(L)->recent);
    if (!script_command(script_of(L), method, params))
        raise_call_error(L);
}

int command_push_result(lua_State *L, const char *name)
{
    ecsd_room *script = script_of(L);
    const ecs_buffer *text = &script->results;
    const cJSON *result = check_built(
        L, json_parse(text->data, text->size - 1, CJSON_NESTING_LIMIT, &script->call.error));
    push_json(L, name ? json_member(result, name) : result);
    return 1;
}
