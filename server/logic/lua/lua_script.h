/* Scripts that are Lua 5.4. Each room has an interpreter of its own. docs/scripting.md describes
 * what a script sees. */
#ifndef SERVER_LOGIC_LUA_LUA_SCRIPT_H
#define SERVER_LOGIC_LUA_LUA_SCRIPT_H

#include "server/logic/script.h"
#include "server/logic/source.h"

ECS_NODISCARD bool lua_script_load(ecsd_room *script, const script_source *source);

#endif
