/* room.each(), room.find() and the other functions that take a query.
 *
 * A loop lists its matches before it starts, and holds nothing of the world. So its body may change
 * anything, and sees that at once. */
#include "protocol/methods/methods.h"
#include "server/logic/lua/api.h"
#include "server/logic/lua/proxy.h"

static const char loop_key[] = "ecsd.loop";

typedef struct {
    ecs_id component;
    bool is_required;
    bool is_given; /* to the loop's body, as it has fields */
} loop_term;

/* Its matches are a stretch of the interpreter's `loop_entities`. */
typedef struct {
    uint64_t call;
    size_t start;
    size_t next;
    size_t end;
    size_t term_count;
    loop_term terms[];
} loop;

typedef struct {
    interpreter *owner;
    size_t count;
    bool keeps_entities;
    bool has_failed;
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

/* The arguments are a query, its args, and a table that may have order_by, limit and offset. */
static rpc_prepared prepare(lua_State *L)
{
    const rpc_param *allowed =
        RPC_PARAMS({"query", RPC_STRING, .required = true}, {"args", RPC_OBJECT},
                   {"order_by", RPC_EXPRESSIONS}, {"limit", RPC_COUNT}, {"offset", RPC_COUNT});
    require_running(L);
    cJSON *params = command_begin_with(L, 3);
    command_add(L, params, "query", 1);
    command_add(L, params, "args", 2);
    command_prepare(L, &rpc_query, params);

    rpc_call *call = &script_of(L)->call;
    call->params = params;
    rpc_prepared prepared = {0};
    if (!rpc_check_params("a query", allowed, params, &call->error) ||
        !rpc_query_prepare(call, "query", &prepared))
        raise_call_error(L);
    return prepared;
}

/* Gives how many match, and with `keeps_entities` puts them on the stack of loops. */
static size_t match(lua_State *L, rpc_prepared prepared, uint64_t most, bool keeps_entities)
{
    gathering found = {interpreter_of(L), .keeps_entities = keeps_entities};
    rpc_call *call = &found.owner->script->call;
    size_t start = found.owner->loop_entities.count;
    uint64_t limit = size_min(rpc_arg_count(call, "limit", most), most);
    prepared.options.limit = &limit;
    prepared.options.offset = rpc_arg_count(call, "offset", 0);
    if (rpc_ok(call, ecs_query_each(prepared.query, &prepared.options, gather, &found)) &&
        (!found.has_failed ||
         rpc_fail(&call->error, RPC_LIMIT, "the matches would pass the room's limit on memory")))
        return found.count;
    found.owner->loop_entities.count = start;
    return (size_t)raise_call_error(L);
}

static int close_loop(lua_State *L, loop *self)
{
    interpreter *owner = interpreter_of(L);
    if (self->call == owner->calls && self->end == owner->loop_entities.count)
        owner->loop_entities.count = self->start;
    self->call = 0;
    return 0;
}

static int on_loop_closed(lua_State *L)
{
    return close_loop(L, lua_touserdata(L, 1));
}

/* Pushes the entity and its proxies, and gives how many; or 0 if the loop's body has since deleted
 * it, or taken away a component that the query names. */
static inline int push_match(lua_State *L, const loop *self, ecs_entity entity)
{
    const ecs_world *world = script_of(L)->stage->world;
    lua_pushinteger(L, (lua_Integer)entity);
    int pushed = 1;
    bool is_known_alive = false;
    for (const loop_term *term = self->terms; term < self->terms + self->term_count; term++) {
        const void *value = ecs_get(world, entity, term->component);
        is_known_alive |= value != NULL;
        if (!value && term->is_required) {
            lua_pop(L, pushed);
            return 0;
        }
        if (term->is_given && value)
            push_found_proxy(L, entity, ecs_definition_get(world, term->component), value);
        else if (term->is_given)
            lua_pushnil(L);
        pushed += term->is_given;
    }
    if (is_known_alive || ecs_is_alive(world, entity))
        return pushed;
    lua_pop(L, pushed);
    return 0;
}

static int step(lua_State *L)
{
    const interpreter *owner = interpreter_of(L);
    loop *self = lua_touserdata(L, lua_upvalueindex(1));
    if (self->term_count >= LUA_MINSTACK - 2)
        luaL_checkstack(L, (int)self->term_count + 2, NULL);
    while (self->next < self->end) {
        if (self->call != owner->calls)
            return luaL_error(L, "this loop is over: call room.each again for each loop");
        int pushed = push_match(L, self, owner->loop_entities.items[self->next++]);
        if (pushed > 0)
            return pushed;
    }
    return close_loop(L, self);
}

/* Gives how many of the query's terms are components. `terms` may be NULL. */
static size_t list_terms(const ecs_world *world, const ecs_query *query, loop_term *terms)
{
    size_t count = 0;
    ecs_plain_term term;
    for (const void *cursor = NULL; ecs_query_next_plain_term(query, &cursor, &term);) {
        const ecs_definition *type = ecs_definition_find(world, term.name);
        if (!type || type->kind != ECS_COMPONENT)
            continue;
        if (terms)
            terms[count] = (loop_term){type->id, !term.is_optional, type->field_count > 0};
        count++;
    }
    return count;
}

static int each(lua_State *L)
{
    rpc_prepared prepared = prepare(L);
    interpreter *owner = interpreter_of(L);
    const ecs_world *world = owner->script->stage->world;
    size_t term_count = list_terms(world, prepared.query, NULL);
    loop *self = lua_newuserdatauv(L, sizeof *self + term_count * sizeof(loop_term), 0);
    size_t start = owner->loop_entities.count;
    *self = (loop){owner->calls, start, start, start + match(L, prepared, UINT64_MAX, true),
                   term_count};
    list_terms(world, prepared.query, self->terms);
    luaL_setmetatable(L, loop_key);

    /* The fourth value of a `for` is closed however the loop ends. */
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, step, 1);
    lua_pushnil(L);
    lua_pushnil(L);
    lua_rotate(L, -4, -1);
    return 4;
}

/* Takes the matches off the stack of loops, where they stay readable until the next query. */
static const ecs_entity *list_matches(lua_State *L, uint64_t most, size_t *count)
{
    u64_array *stack = &interpreter_of(L)->loop_entities;
    *count = match(L, prepare(L), most, true);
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
    lua_pushinteger(L, (lua_Integer)match(L, prepare(L), UINT64_MAX, false));
    return 1;
}

/* The arguments are a query, the expressions, args, and a table as for the others. */
static int select_values(lua_State *L)
{
    require_running(L);
    luaL_argexpected(L, !lua_isnoneornil(L, 2), 2, "an expression, or a list of them,");
    cJSON *params = command_begin_with(L, 4);
    command_add(L, params, "query", 1);
    command_add(L, params, "select", 2);
    command_add(L, params, "args", 3);
    command_run(L, &rpc_query, params);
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

void loops_open(lua_State *L)
{
    push_sealed_metatable(L, (const luaL_Reg[]){{"__close", on_loop_closed}, {0}});
    lua_setfield(L, LUA_REGISTRYINDEX, loop_key);
}

const luaL_Reg query_functions[] = {
    {"each", each},
    {"find", find},
    {"first", first},
    {"count", count_matches},
    {"select", select_values},
    {"value", first_value},
    {0},
};
