/* The guard on patterns changes no result: scripts/search.lua gives the same on plain Lua. */
#include <lauxlib.h>
#include <lualib.h>

#include "tests/script/support/scripted.h"

enum {
    SEARCHES = 3000,
};

static void assert_as_in_plain_lua(lua_State *L, int seed, const char *outcome)
{
    lua_getfield(L, -1, "outcome");
    lua_pushinteger(L, seed);
    lua_call(L, 1, 1);
    const char *expected = lua_tostring(L, -1);
    cr_assert_str_eq(outcome, expected, "seed %d gives\n%s\nand should give\n%s", seed, outcome,
                     expected);
    lua_pop(L, 1);
}

E2E_TEST(pattern, guarded_searches_give_what_plain_ones_do)
{
    client *c = start_script("search", "--max-script-time 60000");
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    cr_assert_not(luaL_dofile(L, "scripts/search.lua"));
    for (int seed = 0; seed < SEARCHES; seed++)
        post(c, "call {'action':'outcome','args':{'seed':%d}}", seed);
    for (int seed = 0; seed < SEARCHES; seed++)
        assert_as_in_plain_lua(L, seed, text_at(result(c), "value"));
    lua_close(L);
}
