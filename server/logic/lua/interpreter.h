/* A script's Lua state, and the limits on each call of it.
 *
 * Lua raises errors by jumping over C's frames. So no function that may raise one, which is any
 * that allocates, is called within a transaction or a visitor of the world's; and C's own memory is
 * the script's scratch, which is freed when the call ends. */
#ifndef SERVER_LOGIC_LUA_INTERPRETER_H
#define SERVER_LOGIC_LUA_INTERPRETER_H

#include <lauxlib.h>
#include <lua.h>

#include "server/logic/lua/recent.h"
#include "server/logic/lua/spares.h"
#include "server/logic/script.h"
#include "server/logic/source.h"

typedef struct {
    recent_values recent;
    ecsd_room *script;
    memory_budget heap;
    spare_blocks spares;
    lua_State *state;
    lua_State *thread;            /* that calls run on; NULL until one is needed */
    const script_source *loading; /* while the top level runs */
    const void *room_table;       /* only to know it by */
    uint64_t calls;
    size_t tidy_size;       /* of the heap, after its last full collection */
    size_t metatable_count; /* see metatables.c */
    bool has_had_weak_table;

    /* The call in progress. */
    int64_t steps_left;
    uint64_t cpu_deadline_ns; /* 0 until it has run for a while */
    bool is_stopping;         /* by a limit or a refusal, which pcall() cannot catch */
    bool has_loans;
    bool is_settling_field;
    int running;             /* the position of its function among the handlers, or 0 */
    u64_array loop_entities; /* a stack of the matches of each open loop */
} interpreter;

/* It lasts until the script is unloaded. NULL with an error. */
interpreter *interpreter_create(ecsd_room *script);

/* Runs `body` within the limits. An error that it raises becomes the script's, with file and line.
 */
ECS_NODISCARD bool interpreter_run(interpreter *self, lua_CFunction body);

/* Frees all that can be. */
void interpreter_tidy(interpreter *self);

static inline interpreter *interpreter_of(lua_State *L)
{
    return *(interpreter **)lua_getextraspace(L);
}

static inline ecsd_room *script_of(lua_State *L)
{
    return interpreter_of(L)->script;
}

/* Counts work that C does for the script, and raises an error if the call is past a limit. */
void charge_steps(lua_State *L, uint64_t steps);

/* Makes the error that is about to be raised final: no more of the script runs in this call. */
void stop_call(lua_State *L);

/* Raises an error while the script is loading, as what it saw then would go stale. */
void require_running(lua_State *L);

/* Raises the error of the script's call, or that its scratch memory is used up. */
int raise_call_error(lua_State *L);
int raise_scratch_error(lua_State *L);

void handlers_open(lua_State *L);

/* Pushes the array of the functions that the script has declared as handlers. It never raises. */
void push_handlers(lua_State *L);

/* Pushes a metatable that the script cannot get at, so that its functions can trust their first
 * argument. */
void push_sealed_metatable(lua_State *L, const luaL_Reg *functions);

#endif
