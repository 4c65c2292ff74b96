/* JSON that is stored, in the context or in a field, and is lent to a script as a table. Whatever
 * the script does to the table is stored when its call ends, so `room.context.scores.red = 1` means
 * what it says. Until then each read gives that same table, unless the place has been overwritten.
 *
 * These raise errors. */
#ifndef SERVER_LOGIC_LUA_LOAN_H
#define SERVER_LOGIC_LUA_LOAN_H

#include "server/logic/lua/proxy.h"

/* Pushes the proxy that is `room.context`. */
void push_context(lua_State *L);

void loan_push_field(lua_State *L, value_place place, size_t field);

/* The value at this index has just been stored there. If it is a table, it is now on loan. */
void loan_adopt_field(lua_State *L, value_place place, size_t field, int index);

/* The field has been overwritten, perhaps with the text that it had. */
void loan_end_field(lua_State *L, value_place place, size_t field);

/* These store what has been changed so far. */
void loan_settle_field(lua_State *L, value_place place, size_t field);
void loans_settle_context(lua_State *L);
void loans_settle_all(lua_State *L);

/* Forgets the loans of an earlier call. */
void loans_forget(lua_State *L);

#endif
