/* Finding a query's matches, for the functions that list, count or loop over them. Both raise
 * errors. */
#ifndef SERVER_LOGIC_LUA_QUERIES_H
#define SERVER_LOGIC_LUA_QUERIES_H

#include "server/logic/lua/api.h"

/* Takes the function's arguments, which are a query, its args and its options, as the params of the
 * script's call. Their `select`, if any, becomes a list that begins with $this. */
rpc_prepared query_prepare(lua_State *L, bool may_select);

/* Finds at most so many matches, or rows of the `select`, in which 0 is a missing entity. Gives how
 * many entities that is, and with `keeps_entities` puts them on the stack of loops. */
size_t query_match(lua_State *L, rpc_prepared prepared, uint64_t most, bool keeps_entities);

#endif
