/* Guards stand before the functions of Lua's library that could run on where no hook stops them.
 * Each checks or charges, and then is the function in its first upvalue. Its second is Lua's own
 * gsub(). */
#include <lualib.h>

#include "server/logic/lua/sandbox.h"

enum {
    MOVES_PER_STEP = 2,
};

static int go_on(lua_State *L)
{
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int guard_setmetatable(lua_State *L)
{
    if (lua_istable(L, 2))
        metatable_admit(L, 2);
    return go_on(L);
}

static void charge_range(lua_State *L, lua_Integer first, lua_Integer last)
{
    if (last > first)
        charge_steps(L, ((lua_Unsigned)last - (lua_Unsigned)first) / MOVES_PER_STEP);
}

static int guard_rep(lua_State *L)
{
    bool is_empty = lua_rawlen(L, 1) == 0 && lua_rawlen(L, 3) == 0; /* or memory is the bound */
    charge_range(L, 0, is_empty ? luaL_checkinteger(L, 2) : 0);
    return go_on(L);
}

static int guard_move(lua_State *L)
{
    charge_range(L, luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
    return go_on(L);
}

static int guard_range(lua_State *L, int first)
{
    if (lua_istable(L, 1))
        charge_range(L, luaL_optinteger(L, first, 1),
                     luaL_opt(L, luaL_checkinteger, first + 1, luaL_len(L, 1)));
    return go_on(L);
}

static int guard_concat(lua_State *L)
{
    return guard_range(L, 3);
}

static int guard_unpack(lua_State *L)
{
    return guard_range(L, 2);
}

/* For a function that may read all of a long string, and allocates nothing. */
static int guard_time(lua_State *L)
{
    charge_steps(L, 1);
    return go_on(L);
}

static int give_upvalue(lua_State *L)
{
    lua_pushvalue(L, lua_upvalueindex(1));
    return 1;
}

/* Gives the length of the table at index 1. A __len could answer otherwise when it is asked again,
 * so a table that has one is replaced by a stand-in whose length stays the same. */
static lua_Integer pin_length(lua_State *L)
{
    if (luaL_getmetafield(L, 1, "__len") == LUA_TNIL)
        return luaL_len(L, 1);
    lua_pop(L, 1);
    lua_Integer length = luaL_len(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__index");
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "__newindex");
    lua_pushinteger(L, length);
    lua_pushcclosure(L, give_upvalue, 1);
    lua_setfield(L, -2, "__len");
    lua_setmetatable(L, -2);
    lua_replace(L, 1);
    return length;
}

static int guard_shift(lua_State *L, int least_arguments)
{
    if (lua_gettop(L) >= least_arguments && lua_istable(L, 1) && !lua_isnil(L, 2))
        charge_range(L, luaL_checkinteger(L, 2), pin_length(L));
    return go_on(L);
}

static int guard_insert(lua_State *L)
{
    return guard_shift(L, 3);
}

static int guard_remove(lua_State *L)
{
    return guard_shift(L, 2);
}

static int guard_pattern(lua_State *L, pattern_search search)
{
    pattern_charge(L, search, lua_tocfunction(L, lua_upvalueindex(2)));
    return go_on(L);
}

static int guard_match(lua_State *L)
{
    return guard_pattern(L, (pattern_search){luaL_optinteger(L, 3, 1), 1, .may_anchor = true});
}

static int guard_find(lua_State *L)
{
    return lua_toboolean(L, 4) || pattern_is_plain(L) ? find_plain(L) : guard_match(L);
}

static int guard_gmatch(lua_State *L)
{
    return guard_pattern(L, (pattern_search){luaL_optinteger(L, 3, 1), LUA_MAXINTEGER});
}

static int guard_gsub(lua_State *L)
{
    return guard_pattern(
        L, (pattern_search){1, luaL_optinteger(L, 4, LUA_MAXINTEGER), .may_anchor = true});
}

static const struct {
    const char *library;
    const char *name;
    lua_CFunction guard;
} guarded[] = {
    {LUA_GNAME, "setmetatable", guard_setmetatable},
    {LUA_STRLIBNAME, "rep", guard_rep},
    {LUA_STRLIBNAME, "find", guard_find},
    {LUA_STRLIBNAME, "match", guard_match},
    {LUA_STRLIBNAME, "gmatch", guard_gmatch},
    {LUA_STRLIBNAME, "gsub", guard_gsub},
    {LUA_TABLIBNAME, "insert", guard_insert},
    {LUA_TABLIBNAME, "remove", guard_remove},
    {LUA_TABLIBNAME, "move", guard_move},
    {LUA_TABLIBNAME, "concat", guard_concat},
    {LUA_TABLIBNAME, "unpack", guard_unpack},
    {LUA_UTF8LIBNAME, "len", guard_time},
    {LUA_UTF8LIBNAME, "offset", guard_time},
};

void guards_open(lua_State *L)
{
    lua_getglobal(L, LUA_STRLIBNAME);
    lua_getfield(L, -1, "gsub");
    int gsub = lua_gettop(L);
    for (size_t i = 0; i < COUNT_OF(guarded); i++) {
        lua_getglobal(L, guarded[i].library);
        lua_getfield(L, -1, guarded[i].name);
        lua_pushvalue(L, gsub);
        lua_pushcclosure(L, guarded[i].guard, 2);
        lua_setfield(L, -2, guarded[i].name);
        lua_pop(L, 1);
    }
    lua_pop(L, 2);
}
