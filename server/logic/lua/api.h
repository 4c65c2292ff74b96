/* The functions of the table `room`, and what they share. Writes and declarations are turned into
 * the protocol's own commands, so they have its rules and its messages. All raise errors. */
#ifndef SERVER_LOGIC_LUA_API_H
#define SERVER_LOGIC_LUA_API_H

#include "server/logic/lua/convert.h"

extern const luaL_Reg write_functions[];
extern const luaL_Reg read_functions[];
extern const luaL_Reg query_functions[];

/* Adds the declarations to the table on top of the stack. */
void open_declarations(lua_State *L);
void loops_open(lua_State *L);
int loop_begin(lua_State *L); /* room.each() */

/* Starts a command, whose params are the members of the table at this index, if that is not nil. */
cJSON *command_begin_with(lua_State *L, int index);
cJSON *command_begin(lua_State *L);

/* Adds the value at this index, unless that is nil. */
cJSON *command_add(lua_State *L, cJSON *params, const char *name, int index);

/* Makes the params fit the method, and readies the world to be seen by it. */
void command_prepare(lua_State *L, const rpc_method *method, cJSON *params);

/* Prepares and runs it. */
void command_run(lua_State *L, const rpc_method *method, cJSON *params);

/* Pushes a member of the result, or all of it for NULL. Gives 1. */
int command_push_result(lua_State *L, const char *name);

#endif
