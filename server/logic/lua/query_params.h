/* Turns the arguments of room.each(), room.select() and their like into the params of `query`. */
#ifndef SERVER_LOGIC_LUA_QUERY_PARAMS_H
#define SERVER_LOGIC_LUA_QUERY_PARAMS_H

#include "server/logic/lua/api.h"

/* Starts a command. The query is at index 1, and its args and options are the last two arguments,
 * from `args` on. If there is one between, it is the expressions to select.
 *
 * With no table of options, those among the args count, unless they are a $variable's value. */
cJSON *query_params_read(lua_State *L, int args);

#endif
