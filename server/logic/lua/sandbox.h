/* Lua's own library, less what reaches outside the room, and with what could run on unchecked or
 * differ from run to run replaced. */
#ifndef SERVER_LOGIC_LUA_SANDBOX_H
#define SERVER_LOGIC_LUA_SANDBOX_H

#include "server/logic/lua/interpreter.h"

void sandbox_open(lua_State *L);

/* From here on a script sees the globals through a stand-in, and can set them only while it loads.
 * The second pushes the real table. */
void sandbox_guard_globals(lua_State *L);
void sandbox_push_globals(lua_State *L);

/* As math.random(). */
int sandbox_random(lua_State *L);

/* guards.c: puts a guard before each of the library's functions that needs one. */
void guards_open(lua_State *L);

/* metatables.c: the first refuses a table that has __gc or __mode, and otherwise notes it. The
 * second ends a call, and refuses it if one that was noted has had __mode since. */
void metatable_admit(lua_State *L, int index);
void metatables_check(lua_State *L);

/* order.c: pairs(), next() and table.sort(), in an order that depends on nothing but the values. */
int ordered_pairs(lua_State *L);
int ordered_next(lua_State *L);
int stable_sort(lua_State *L);

/* pattern.c: these take the subject and the pattern of the string function that is being called. */
typedef struct {
    lua_Integer start;
    lua_Integer most_matches;
    bool may_anchor; /* for gmatch(), ^ is only a character */
} pattern_search;

/* Charges for what the function will do, before it does it. */
void pattern_charge(lua_State *L, pattern_search search, lua_CFunction gsub);

/* Whether the pattern has no special character; and string.find() for one that is taken so. */
bool pattern_is_plain(lua_State *L);
int find_plain(lua_State *L);

#endif
