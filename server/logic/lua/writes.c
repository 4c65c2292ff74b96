/* room.spawn(), room.relate(), room.emit() and the other functions that change something. */
#include "protocol/methods/methods.h"
#include "server/logic/lua/api.h"
#include "server/logic/lua/loan.h"
#include "server/logic/lua/sandbox.h"
#include "server/logic/timers.h"

/* Starts a command whose params are the function's arguments, in this order. */
static cJSON *begin_with_arguments(lua_State *L, const char *const *names)
{
    require_running(L);
    cJSON *params = command_begin(L);
    for (int i = 0; names[i]; i++)
        command_add(L, params, names[i], i + 1);
    return params;
}

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static cJSON *obtain_object(lua_State *L, cJSON *params, const char *name)
{
    cJSON *held = (cJSON *)json_member(params, name);
    return held ? held
                : check_built(
                      L, json_add(params, name, json_new(&script_of(L)->scratch, cJSON_Object)));
}

/* True stands for a tag, or for a component with no field given. False stands for nothing. */
static void add_component(lua_State *L, cJSON *params, const char *name, cJSON *value)
{
    if (value->type == cJSON_True)
        value->type = cJSON_Object;
    if (value->type != cJSON_False)
        json_add(obtain_object(L, params, "components"), name, value);
}

static bool is_copy_param(const cJSON *part)
{
    return json_key_is(part, "from") || json_key_is(part, "without");
}

/* What the handler has changed in the original's lent tables is to be copied too. */
static void add_copy_param(lua_State *L, cJSON *params, cJSON *part, bool is_none)
{
    loans_settle_all(L);
    if (!is_none)
        json_add(params, part->string, part);
}

static int spawn(lua_State *L)
{
    require_running(L);
    const cJSON *parts = command_begin_with(L, 1);
    cJSON *params = check_built(L, json_new(&script_of(L)->scratch, cJSON_Object));
    for (cJSON *part = parts->child, *next; part; part = next) {
        next = part->next;
        const ecs_definition *type = ecs_definition_find(script_of(L)->stage->world, part->string);
        bool is_none = part->type == cJSON_False || (part->type == cJSON_Object && !part->child);
        if (part->type == cJSON_String && json_key_is(part, "name"))
            json_add(params, "name", part);
        else if (!type && is_copy_param(part))
            add_copy_param(L, params, part, is_none);
        else if (!type || type->kind == ECS_COMPONENT)
            add_component(L, params, part->string, part);
        else if (!is_none)
            json_add(obtain_object(L, params, "relations"), part->string, part);
    }
    command_run(L, &rpc_spawn, params);
    lua_pushinteger(L, (lua_Integer)script_of(L)->call.spawned);
    return 1;
}

/* A table that was lent from a field must not be stored over what has just been written there. */
static void end_loans(lua_State *L, const cJSON *entity, const char *name, const cJSON *target,
                      const cJSON *fields)
{
    if (!interpreter_of(L)->has_loans || !fields)
        return;
    rpc_call *call = &script_of(L)->call;
    const ecs_definition *type = ecs_definition_find(call->world, name);
    value_place place = {.id = type->id};
    if (!rpc_resolve(call, entity, &place.entity) ||
        (target && !rpc_resolve(call, target, &place.target)))
        raise_call_error(L);
    for (size_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].type == ECS_JSON && json_member(fields, type->fields[i].name))
            loan_end_field(L, place, i);
    }
}

static int set(lua_State *L)
{
    cJSON *params = begin_with_arguments(L, ARGUMENTS("entity"));
    const cJSON *written = obtain_object(L, params, "components");
    if (lua_istable(L, 2)) {
        cJSON *components = to_json(L, 2);
        luaL_argexpected(L, components->type == cJSON_Object, 2, "a table of components");
        for (cJSON *value = components->child, *next; value; value = next) {
            next = value->next;
            add_component(L, params, value->string, value);
        }
    } else {
        const char *name = to_text(L, 2);
        if (lua_gettop(L) == 2)
            lua_pushboolean(L, true);
        luaL_argcheck(L, lua_toboolean(L, 3), 3, "a component is taken away by room.remove");
        add_component(L, params, name, to_json(L, 3));
    }
    command_run(L, &rpc_set, params);
    for (const cJSON *value = written->child; value; value = value->next)
        end_loans(L, json_member(params, "entity"), value->string, NULL, value);
    return 0;
}

static int remove_components(lua_State *L)
{
    cJSON *params = begin_with_arguments(L, ARGUMENTS("entity"));
    to_text(L, 2);
    cJSON *names = check_built(
        L, json_add(params, "components", json_new(&script_of(L)->scratch, cJSON_Array)));
    for (int i = 2; i <= lua_gettop(L); i++)
        json_add(names, NULL, to_json(L, i));
    command_run(L, &rpc_remove, params);
    return 0;
}

static int relate(lua_State *L)
{
    cJSON *params = begin_with_arguments(L, ARGUMENTS("source", "relation", "target", "data"));
    command_run(L, &rpc_relate, params);
    end_loans(L, json_member(params, "source"), lua_tostring(L, 2), json_member(params, "target"),
              json_member(params, "data"));
    return 0;
}

static int unrelate(lua_State *L)
{
    command_run(L, &rpc_unrelate,
                begin_with_arguments(L, ARGUMENTS("source", "relation", "target")));
    return 0;
}

static int delete_entities(lua_State *L)
{
    luaL_argexpected(L, !lua_isnoneornil(L, 1), 1, "an entity, or a list of them,");
    const ecs_world *world = script_of(L)->stage->world;
    size_t before = ecs_entity_count(world);
    command_run(L, &rpc_delete,
                begin_with_arguments(L, ARGUMENTS(lua_istable(L, 1) ? "entities" : "entity")));
    lua_pushinteger(L, (lua_Integer)(before - ecs_entity_count(world)));
    return 1;
}

static int update(lua_State *L)
{
    command_run(L, &rpc_update, begin_with_arguments(L, ARGUMENTS("query", "set", "args")));
    return command_push_result(L, "updated");
}

static int emit(lua_State *L)
{
    /* A seat that is nil by mistake must not turn a private message into everybody's. */
    luaL_argcheck(L, !lua_isnil(L, 3), 3, "the seat is nil; leave it out to tell the whole room");
    command_run(L, &rpc_emit, begin_with_arguments(L, ARGUMENTS("name", "data", "to")));
    return 0;
}

static int run_any_command(lua_State *L)
{
    const char *name = to_text(L, 1);
    cJSON *params = command_begin_with(L, 2);
    const rpc_method *method = rpc_method_find(name, &script_of(L)->call.error);
    if (!method)
        return raise_call_error(L);
    loans_settle_all(L);
    command_run(L, method, params);
    return command_push_result(L, NULL);
}

static int after(lua_State *L)
{
    require_running(L);
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, !lua_isfunction(L, 2), 2,
                  "a function cannot be saved: declare it with room.timer, and give its name");
    const char *timer = to_text(L, 2);
    script_fresh_call(script_of(L));
    const cJSON *data = lua_isnoneornil(L, 3) ? NULL : to_json(L, 3);
    uint64_t id = timers_add(script_of(L), seconds, timer, data);
    lua_pushinteger(L, (lua_Integer)id);
    return id ? 1 : raise_call_error(L);
}

static int cancel(lua_State *L)
{
    require_running(L);
    return ecsd_cancel(script_of(L), (uint64_t)luaL_checkinteger(L, 1)) ? 0 : raise_call_error(L);
}

static int refuse(lua_State *L)
{
    ecsd_refuse(script_of(L), to_text(L, 1));
    stop_call(L);
    return raise_call_error(L);
}

static int make_array(lua_State *L)
{
    luaL_argcheck(L, lua_isnone(L, 1), 1, "it makes an empty list, and takes nothing");
    lua_newtable(L);
    mark_as_array(L);
    return 1;
}

const luaL_Reg write_functions[] = {
    {"spawn", spawn},           {"set", set},           {"remove", remove_components},
    {"relate", relate},         {"unrelate", unrelate}, {"delete", delete_entities},
    {"update", update},         {"emit", emit},         {"command", run_any_command},
    {"after", after},           {"cancel", cancel},     {"refuse", refuse},
    {"random", sandbox_random}, {"array", make_array},  {0},
};
