/* __gc and __mode would let a script see when memory is collected, which differs from run to run.
 *
 * Lua heeds __gc only if it is there at setmetatable(), but it looks for __mode at each collection,
 * and nothing tells of an assignment. So the metatables in use are kept in a weak set, which is
 * searched after each collection, and after each call while that is cheap. */
#include "server/logic/lua/sandbox.h"

enum {
    FEW_METATABLES = 32,
    WATCHMAN = 1, /* its place in the set, from which each collection takes it */
};

static const char set_key[] = "ecsd.metatables";

static bool has_member(lua_State *L, int table, const char *name)
{
    lua_pushstring(L, name);
    bool is_there = lua_rawget(L, table) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

/* Counts the set on top of the stack, and takes away any __mode. */
static void search(lua_State *L)
{
    interpreter *self = interpreter_of(L);
    self->metatable_count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        int metatable = lua_absindex(L, -2);
        if (!lua_istable(L, metatable))
            continue;
        self->metatable_count++;
        if (has_member(L, metatable, "__mode")) {
            self->has_had_weak_table = true;
            lua_pushliteral(L, "__mode");
            lua_pushnil(L);
            lua_rawset(L, metatable);
        }
    }
}

/* The watchman's finaliser. Setting its metatable again has it run after the next collection. */
static int on_collected(lua_State *L)
{
    lua_getmetatable(L, 1);
    lua_setmetatable(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, set_key);
    search(L);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, WATCHMAN);
    return 0;
}

static void push_set(lua_State *L)
{
    if (lua_getfield(L, LUA_REGISTRYINDEX, set_key) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lua_createtable(L, WATCHMAN, 0);
    lua_newtable(L);
    lua_pushliteral(L, "kv");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);

    lua_newuserdatauv(L, 0, 0);
    push_sealed_metatable(L, (const luaL_Reg[]){{"__gc", on_collected}, {0}});
    lua_pushvalue(L, -3);
    lua_setfield(L, LUA_REGISTRYINDEX, set_key); /* the last step that can fail */
    lua_setmetatable(L, -2);
    lua_rawseti(L, -2, WATCHMAN);
}

static void refuse(lua_State *L, const char *what)
{
    luaL_error(L, "%s is not allowed, as it depends on when memory is collected", what);
}

void metatable_admit(lua_State *L, int index)
{
    if (has_member(L, index, "__gc"))
        refuse(L, "__gc");
    if (has_member(L, index, "__mode"))
        refuse(L, "__mode");
    push_set(L);
    lua_pushvalue(L, index);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pushvalue(L, index);
        lua_pushboolean(L, true);
        lua_rawset(L, -4);
        interpreter_of(L)->metatable_count++;
    }
    lua_pop(L, 2);
}

void metatables_check(lua_State *L)
{
    interpreter *self = interpreter_of(L);
    if (self->metatable_count > 0) {
        push_set(L);
        bool is_watchman_due = lua_rawgeti(L, -1, WATCHMAN) == LUA_TNIL;
        lua_pop(L, 1);
        if (is_watchman_due || self->loading || self->metatable_count <= FEW_METATABLES)
            search(L);
        lua_pop(L, 1);
    }
    if (self->has_had_weak_table) {
        self->has_had_weak_table = false;
        refuse(L, "a metatable has been given __mode, which");
    }
}
