/* Lua's own library, less what reaches outside the room, and with what could run on unchecked or
 * differ from run to run replaced. */
#ifndef SERVER_LOGIC_LUA_SANDBOX_H
#define SERVER_LOGIC_LUA_SANDBOX_H

#include "server/logic/lua/interpreter.h"

void sandbox_open(lua_State *L);

/* From here on the globals that a script sets are kept apart, and can be set only while it loads.
 */
void sandbox_guard_globals(lua_State *L);
void sandbox_push_own_globals(lua_State *L);

/* As math.random(). */
int sandbox_random(lua_State *L);

/* order.c: pairs(), next() and table.sort(), in an order that depends on nothing but the values. */
int ordered_pairs(lua_State *L);
int ordered_next(lua_State *L);
int stable_sort(lua_State *L);

/* pattern.c: charges for what the string function that is being called will do with its subject and
 * pattern, before it does it. */
typedef enum {
    MATCH_FIRST,
    MATCH_EVERY,        /* as gsub() does */
    MATCH_EVERY_LOOSELY /* as gmatch() does, for which ^ is not an anchor */
} match_extent;

void pattern_charge(lua_State *L, lua_Integer start, match_extent extent, lua_CFunction gsub);

#endif
