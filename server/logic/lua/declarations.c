/* room.component(), room.system(), room.on_join() and the other declarations, and calling the
 * functions that they are given. */
#include "protocol/methods/methods.h"
#include "protocol/value.h"
#include "server/logic/lua/api.h"
#include "server/logic/lua/loan.h"
#include "server/logic/lua/sandbox.h"
#include "server/logic/lua/unsaved.h"

/* What is there now is a proxy, so that a hook can correct it. What was there is a copy. */
static void push_change(lua_State *L, const ecs_change *change)
{
    lua_pushinteger(L, (lua_Integer)change->entity);
    if (change->target)
        lua_pushinteger(L, (lua_Integer)change->target);
    if (change->after)
        push_proxy(L, (value_place){change->entity, change->target, change->definition->id});
    if (change->before)
        push_value_copy(L, change->definition, change->before);
}

static void push_arguments(lua_State *L, const script_occasion *occasion)
{
    const ecsd_event *event = &occasion->event;
    if (event->change) {
        push_change(L, event->change);
    } else if (event->trigger == ECSD_SYSTEM) {
        lua_pushnumber(L, event->dt);
    } else if (event->trigger == ECSD_TIMER) {
        push_json(L, occasion->data);
    } else if (event->trigger == ECSD_ACTION) {
        push_entity(L, event->seat);
        push_json(L, occasion->data ? occasion->data : &(cJSON){.type = cJSON_Object});
    } else if (event->trigger != ECSD_ON_CREATE) {
        push_entity(L, event->seat);
        lua_pushstring(L, event->subject);
    }
}

static int call_handler(lua_State *L)
{
    ecsd_room *script = script_of(L);
    loans_forget(L); /* those of a call that failed */
    push_handlers(L);
    lua_rawgeti(L, -1, interpreter_of(L)->running);
    int function = lua_gettop(L);
    push_arguments(L, &script->occasion);
    lua_call(L, lua_gettop(L) - function, 1);

    script_fresh_call(script);
    if (script->reply && !lua_isnil(L, -1))
        script_reply(script, to_json(L, -1));
    metatables_check(L);
    loans_settle_all(L);
    loans_forget(L);
    unsaved_state_check(L);
    return 0;
}

static bool run_handler(ecsd_room *room, const ecsd_event *event, void *position)
{
    (void)event;
    interpreter *self = room->clean_up_context;
    self->running = (int)(intptr_t)position;
    return interpreter_run(self, call_handler);
}

static int declare_handler(lua_State *L, ecsd_handler handler, int function)
{
    luaL_checktype(L, function, LUA_TFUNCTION);
    push_handlers(L);
    lua_Integer position = (lua_Integer)lua_rawlen(L, -1) + 1;
    if (interpreter_of(L)->loading) {
        lua_pushvalue(L, function);
        lua_rawseti(L, -2, position);
    }
    handler.run = run_handler;
    handler.context = (void *)(intptr_t)position; // NOLINT(performance-no-int-to-ptr)
    return ecsd_on(script_of(L), &handler) ? 0 : raise_call_error(L);
}

/* Its upvalue is the trigger. */
static int declare_for_trigger(lua_State *L)
{
    ecsd_trigger trigger = (ecsd_trigger)lua_tointeger(L, lua_upvalueindex(1));
    if (trigger >= ECSD_ON_CREATE)
        return declare_handler(L, (ecsd_handler){trigger}, 1);
    return declare_handler(L, (ecsd_handler){trigger, to_text(L, 1)}, 2);
}

static void require_loading(lua_State *L, const char *function)
{
    if (!interpreter_of(L)->loading)
        luaL_error(L, "room.%s is a declaration, for the top level of the script", function);
}

/* Runs a method with a name at index 1, and perhaps more params in a table. */
static int declare_named(lua_State *L, const rpc_method *method, int table, const char *second)
{
    to_text(L, 1);
    cJSON *params = command_begin_with(L, table);
    command_add(L, params, "name", 1);
    if (second)
        command_add(L, params, second, 2);
    command_run(L, method, params);
    return 0;
}

static int declare_component(lua_State *L)
{
    return declare_named(L, &rpc_component_define, 3, "fields");
}

static int declare_relation(lua_State *L)
{
    return declare_named(L, &rpc_relation_define, 2, NULL);
}

static int declare_view(lua_State *L)
{
    require_loading(L, "view");
    return declare_named(L, &rpc_view_define, 3, "query");
}

/* Its name is at index 1, and its function or update at `body`. */
static int declare_periodic(lua_State *L, double every, int body)
{
    ecsd_handler system = {ECSD_SYSTEM, to_text(L, 1), .every = every};
    if (lua_isfunction(L, body))
        return declare_handler(L, system, body);
    luaL_argexpected(L, lua_istable(L, body), body, "a function, or a table with query and set,");
    declare_named(L, &rpc_system_define, body, NULL);
    return script_set_period(script_of(L), system.name, every) ? 0 : raise_call_error(L);
}

static int declare_system(lua_State *L)
{
    require_loading(L, "system");
    return declare_periodic(L, 0, 2);
}

static int declare_every(lua_State *L)
{
    require_loading(L, "every");
    return declare_periodic(L, luaL_checknumber(L, 2), 3);
}

static int declare_action(lua_State *L)
{
    ecsd_handler action = {ECSD_ACTION, to_text(L, 1)};
    if (lua_gettop(L) < 3 && !lua_istable(L, 2))
        return declare_handler(L, action, 2);
    const cJSON *types = command_begin_with(L, 2);
    action.args = rpc_json_as_text(&script_of(L)->call, types);
    return action.args ? declare_handler(L, action, 3) : raise_scratch_error(L);
}

static int set_options(lua_State *L)
{
    command_run(L, &rpc_room_configure, command_begin_with(L, 1));
    return 0;
}

static int declare_defaults(lua_State *L)
{
    require_loading(L, "defaults");
    cJSON *params = command_begin(L);
    command_add(L, params, "values", 1);
    command_run(L, &rpc_context_set, params);
    return 0;
}

void open_declarations(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"component", declare_component},
        {"relation", declare_relation},
        {"view", declare_view},
        {"system", declare_system},
        {"every", declare_every},
        {"action", declare_action},
        {"options", set_options},
        {"defaults", declare_defaults},
        {0},
    };
    luaL_setfuncs(L, functions, 0);
    for (ecsd_trigger trigger = ECSD_TIMER; trigger <= ECSD_ON_LEAVE; trigger++) {
        if (trigger == ECSD_ACTION)
            continue;
        lua_pushinteger(L, trigger);
        lua_pushcclosure(L, declare_for_trigger, 1);
        lua_setfield(L, -2, script_trigger_name(trigger));
    }
}
