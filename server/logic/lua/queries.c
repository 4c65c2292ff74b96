/* room.find() and the other functions that take a query. */
#include "server/logic/lua/queries.h"

#include "protocol/methods/methods.h"
#include "server/logic/lua/query_params.h"

typedef struct {
    interpreter *owner;
    size_t count;
    bool keeps_entities;
    bool has_failed;
    bool has_met_other_value; /* than an entity */
} gathering;

static bool gather(void *context, const ecs_entity *entities, size_t count)
{
    gathering *self = context;
    u64_array *stack = &self->owner->loop_entities;
    self->count += count;
    if (!self->keeps_entities || count == 0)
        return true;
    self->has_failed = !ARRAY_RESERVE(&self->owner->script->stage->budget.allocator, stack, count);
    if (!self->has_failed) {
        memcpy(stack->items + stack->count, entities, count * sizeof *entities);
        stack->count += count;
    }
    return !self->has_failed;
}

static bool gather_selected(void *context, const ecs_scalar *values, size_t count)
{
    gathering *self = context;
    for (const ecs_scalar *value = values; value < values + count; value++) {
        bool is_missing = value->type == ECS_SCALAR_MISSING;
        self->has_met_other_value = !is_missing && value->type != ECS_SCALAR_ENTITY;
        if (self->has_met_other_value ||
            !gather(self, &(ecs_entity){is_missing ? 0 : value->entity}, 1))
            return false;
    }
    return true;
}

/* Makes `select`, which is an expression or a list of them, a list that begins with $this. */
static void select_this_first(lua_State *L, cJSON *select)
{
    arena *memory = script_of(L)->call.error.memory;
    cJSON *rest = cJSON_IsArray(select)
                      ? select->child
                      : check_built(L, json_new_text(memory, select->valuestring));
    select->type = cJSON_Array;
    select->child = NULL;
    check_built(L, json_add(select, NULL, json_new_text(memory, "$this")));
    for (cJSON *next; rest; rest = next) {
        next = rest->next;
        json_add(select, NULL, rest);
    }
}

rpc_prepared query_prepare(lua_State *L, bool may_select)
{
    const rpc_param *allowed = RPC_PARAMS(
        {"query", RPC_STRING, .required = true}, {"args", RPC_OBJECT}, {"select", RPC_EXPRESSIONS},
        {"order_by", RPC_EXPRESSIONS}, {"limit", RPC_COUNT}, {"offset", RPC_COUNT});
    cJSON *params = query_params_read(L, 2);
    command_prepare(L, &rpc_query, params);
    rpc_call *call = &script_of(L)->call;
    call->params = params;
    if (!rpc_check_params("a query", allowed, params, &call->error))
        raise_call_error(L);

    cJSON *select = (cJSON *)json_member(params, "select");
    if (select && !may_select)
        luaL_error(L, "select is for room.each: room.select and room.value give other values");
    if (select)
        select_this_first(L, select);
    rpc_prepared prepared = {0};
    if (!rpc_query_prepare(call, "query", &prepared))
        raise_call_error(L);
    return prepared;
}

static bool run_gathering(rpc_call *call, rpc_prepared prepared, gathering *found)
{
    if (!rpc_ok(call,
                json_member(call->params, "select")
                    ? ecs_query_select(prepared.query, &prepared.options, gather_selected, found)
                    : ecs_query_each(prepared.query, &prepared.options, gather, found)))
        return false;
    if (found->has_met_other_value)
        return rpc_fail(
            &call->error, RPC_SCRIPT,
            "a loop selects only entities, as \"$prey\" is: room.select gives any value");
    return !found->has_failed ||
           rpc_fail(&call->error, RPC_LIMIT, "the matches would pass the room's limit on memory");
}

size_t query_match(lua_State *L, rpc_prepared prepared, uint64_t most, bool keeps_entities)
{
    gathering found = {interpreter_of(L), .keeps_entities = keeps_entities};
    rpc_call *call = &found.owner->script->call;
    size_t start = found.owner->loop_entities.count;
    uint64_t limit = size_min(rpc_arg_count(call, "limit", most), most);
    prepared.options.limit = &limit;
    prepared.options.offset = rpc_arg_count(call, "offset", 0);
    if (run_gathering(call, prepared, &found))
        return found.count;
    found.owner->loop_entities.count = start;
    return (size_t)raise_call_error(L);
}

/* Takes the matches off the stack of loops, where they stay readable until the next query. */
static const ecs_entity *list_matches(lua_State *L, uint64_t most, size_t *count)
{
    u64_array *stack = &interpreter_of(L)->loop_entities;
    *count = query_match(L, query_prepare(L, false), most, true);
    stack->count -= *count;
    return *count ? stack->items + stack->count : NULL;
}

static int find(lua_State *L)
{
    size_t count;
    const ecs_entity *entities = list_matches(L, UINT64_MAX, &count);
    return push_entities(L, entities, count);
}

static int first(lua_State *L)
{
    size_t count;
    const ecs_entity *entities = list_matches(L, 1, &count);
    return push_entity(L, entities ? *entities : 0);
}

static int count_matches(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)query_match(L, query_prepare(L, false), UINT64_MAX, false));
    return 1;
}

/* The arguments are a query, the expressions, args, and a table as for the others. */
static int select_values(lua_State *L)
{
    luaL_argexpected(L, !lua_isnoneornil(L, 2), 2, "an expression, or a list of them,");
    command_run(L, &rpc_query, query_params_read(L, 3));
    return command_push_result(L, "values");
}

static int first_value(lua_State *L)
{
    luaL_checkstring(L, 2);
    select_values(L);
    if (lua_rawgeti(L, -1, 1) != LUA_TNIL)
        lua_rawgeti(L, -1, 1);
    return 1;
}

const luaL_Reg query_functions[] = {
    {"each", loop_begin},
    {"find", find},
    {"first", first},
    {"count", count_matches},
    {"select", select_values},
    {"value", first_value},
    {0},
};
