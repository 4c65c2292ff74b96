/* Noticing state that a script keeps in the variables of its top level, where a restart would lose
 * it without a word. */
#ifndef SERVER_LOGIC_LUA_UNSAVED_H
#define SERVER_LOGIC_LUA_UNSAVED_H

#include "server/logic/lua/interpreter.h"

/* Call it at the end of every call, the first of which is the loading. It looks ever more rarely,
 * and logs a warning once for each variable that has changed. */
void unsaved_state_check(lua_State *L);

#endif
