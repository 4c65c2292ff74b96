/* room.get(), room.target() and the other functions that read one entity. One that is not alive has
 * nothing, so they need no test around them; but nil is not an entity. */
#include "server/logic/lua/api.h"
#include "server/logic/lua/proxy.h"

static const ecs_world *world_of(lua_State *L)
{
    return script_of(L)->stage->world;
}

static ecs_entity check_entity(lua_State *L, int index)
{
    require_running(L);
    if (lua_type(L, index) == LUA_TSTRING)
        return ecs_lookup(world_of(L), to_name(L, index));
    int is_whole;
    lua_Integer handle = lua_tointegerx(L, index, &is_whole);
    luaL_argexpected(L, is_whole, index, "entity");
    return (ecs_entity)handle;
}

static const ecs_definition *check_definition(lua_State *L, int index)
{
    const ecs_definition *found;
    if (!rpc_any_definition(&script_of(L)->call, to_name(L, index), &found))
        raise_call_error(L);
    return found;
}

static ecs_id check_relation(lua_State *L, int index)
{
    const ecs_definition *found = check_definition(L, index);
    if (found->kind != ECS_RELATION)
        luaL_error(L, "%s is a component, not a relation", found->name);
    return found->id;
}

/* Reads an entity, a definition and perhaps a target, and gives that value or NULL. */
static const void *find_place(lua_State *L, bool takes_any_target, value_place *place)
{
    *place = (value_place){.entity = check_entity(L, 1)};
    const ecs_definition *type = check_definition(L, 2);
    place->id = type->id;
    if (type->kind == ECS_COMPONENT)
        luaL_argcheck(L, lua_isnone(L, 3), 3, "a component has no target");
    else if (lua_isnone(L, 3) && (takes_any_target || type->exclusive))
        place->target = ecs_target(world_of(L), place->entity, type->id);
    else
        place->target = check_entity(L, 3);
    return place_value(world_of(L), *place);
}

static int get(lua_State *L)
{
    value_place place;
    const void *value = find_place(L, false, &place);
    if (value)
        push_found_proxy(L, place, value);
    else
        lua_pushnil(L);
    return 1;
}

static int has(lua_State *L)
{
    value_place place;
    lua_pushboolean(L, find_place(L, true, &place) != NULL);
    return 1;
}

static int is_alive(lua_State *L)
{
    lua_pushboolean(L, !lua_isnil(L, 1) && ecs_is_alive(world_of(L), check_entity(L, 1)));
    return 1;
}

static int look_up(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TSTRING);
    return push_entity(L, check_entity(L, 1));
}

static int name_of(lua_State *L)
{
    lua_pushstring(L, ecs_name(world_of(L), check_entity(L, 1)));
    return 1;
}

static int target(lua_State *L)
{
    ecs_entity source = check_entity(L, 1);
    return push_entity(L, ecs_target(world_of(L), source, check_relation(L, 2)));
}

typedef size_t (*end_lister)(const ecs_world *, ecs_entity, ecs_id, ecs_entity *, size_t);

static int list_ends(lua_State *L, end_lister list)
{
    ecs_entity entity = check_entity(L, 1);
    ecs_id relation = check_relation(L, 2);
    size_t count = list(world_of(L), entity, relation, NULL, 0);
    ecs_entity *ends = rpc_alloc(script_fresh_call(script_of(L)), count, sizeof *ends);
    if (!ends)
        return raise_scratch_error(L);
    list(world_of(L), entity, relation, ends, count);
    return push_entities(L, ends, count);
}

static int targets(lua_State *L)
{
    return list_ends(L, ecs_targets);
}

static int sources(lua_State *L)
{
    return list_ends(L, ecs_sources);
}

static int count_sources(lua_State *L)
{
    ecs_entity entity = check_entity(L, 1);
    lua_pushinteger(L,
                    (lua_Integer)ecs_sources(world_of(L), entity, check_relation(L, 2), NULL, 0));
    return 1;
}

const luaL_Reg read_functions[] = {
    {"get", get},
    {"has", has},
    {"alive", is_alive},
    {"lookup", look_up},
    {"name", name_of},
    {"target", target},
    {"targets", targets},
    {"sources", sources},
    {"count_sources", count_sources},
    {0},
};
