#include "server/logic/lua/interpreter.h"

#include <stdlib.h>
#include <time.h>

#include "server/base/clock.h"
#include "server/logic/lua/blame.h"

enum {
    STEPS_PER_CHECK = 1000,
    LARGE_BLOCK = 256 * 1024,
};

/* Its address is the key, so that a look-up needs no string, and so no memory. */
static const char handlers_key = 0;

static void on_count(lua_State *L, lua_Debug *event);

static void check_after(lua_State *L, int steps)
{
    lua_sethook(L, on_count, LUA_MASKCOUNT, steps);
}

/* One step that fills a large block is slow, and a thousand would overshoot the limit on time. Lua
 * lets a hook be set at any moment, even from a signal. */
static void *allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    interpreter *self = context;
    if (new_size >= LARGE_BLOCK && self->thread)
        check_after(self->thread, 1);
    return spares_resize(&self->spares, &self->heap, block, block ? old_size : 0, new_size);
}

static void destroy(void *context)
{
    interpreter *self = context;
    self->thread = NULL;
    if (self->state)
        lua_close(self->state);
    spares_clear(&self->spares);
    free(self);
}

/* A large heap with little garbage is not worth the pause. */
static void collect_if_grown(void *context)
{
    interpreter *self = context;
    if (self->heap.used > self->tidy_size + self->tidy_size / 16)
        interpreter_tidy(self);
    spares_clear(&self->spares);
}

interpreter *interpreter_create(ecsd_room *script)
{
    interpreter *self = calloc(1, sizeof *self);
    if (self) {
        self->script = script;
        budget_init(&self->heap, script->stage->settings->max_script_memory);
        self->heap.is_enforced = true;
        self->state = lua_newstate(allocate, self);
        script->heap = &self->heap;
        script->collect_garbage = collect_if_grown;
        ecsd_on_unload(script, destroy, self);
    }
    if (!self || !self->state) {
        (void)rpc_fail_no_memory(&script->call.error);
        return NULL;
    }
    *(interpreter **)lua_getextraspace(self->state) = self;
    return self;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Time stops what steps do not measure, such as a loop of heavy queries. Reading the processor's
 * time is a system call, so the first eighth is taken from the wall clock. The coarse one is the
 * quickest to read, and is only ever behind, by a few milliseconds. */
static bool is_out_of_time(interpreter *self)
{
    uint64_t limit = self->script->stage->settings->max_script_time * NS_PER_MS;
    uint64_t start = self->script->entered_ns;
    uint64_t now = read_clock(CLOCK_MONOTONIC_COARSE);
    if (now > start + limit / 8 && !self->cpu_deadline_ns)
        self->cpu_deadline_ns = read_clock(CLOCK_THREAD_CPUTIME_ID) + limit - limit / 8;
    return now > start + limit && read_clock(CLOCK_THREAD_CPUTIME_ID) > self->cpu_deadline_ns;
}

void stop_call(lua_State *L)
{
    interpreter_of(L)->is_stopping = true;
    check_after(L, 1);
}

/* `level` is that of the Lua function to blame. */
static void charge(lua_State *L, uint64_t steps, int level)
{
    interpreter *self = interpreter_of(L);
    self->steps_left -= self->steps_left < 0 ? 0 : (int64_t)size_min(steps, INT64_MAX);
    if (self->steps_left >= 0 && !is_out_of_time(self))
        return;
    const config *settings = self->script->stage->settings;
    self->script->has_run_away = true;
    stop_call(L);
    luaL_where(L, level);
    if (self->steps_left < 0)
        lua_pushfstring(L, "the call is past the limit of %I steps (--max-script-steps)",
                        (lua_Integer)settings->max_script_steps);
    else
        lua_pushfstring(L, "the call is past the limit of %I ms (--max-script-time)",
                        (lua_Integer)settings->max_script_time);
    lua_concat(L, 2);
    lua_error(L);
}

void charge_steps(lua_State *L, uint64_t steps)
{
    charge(L, steps, 1);
}

static void on_count(lua_State *L, lua_Debug *event)
{
    (void)event;
    int steps = lua_gethookcount(L);
    charge(L, (uint64_t)steps, 0);
    if (interpreter_of(L)->is_stopping)
        raise_call_error(L); /* the refusal, which a __close handler must not outlive */
    if (steps != STEPS_PER_CHECK)
        check_after(L, STEPS_PER_CHECK);
}

void require_running(lua_State *L)
{
    if (interpreter_of(L)->loading)
        luaL_error(L, "the top level of a script is for declarations, as it runs again at every "
                      "restart: do this in on_create or another handler");
}

int raise_call_error(lua_State *L)
{
    return luaL_error(L, "%s", rpc_error_text(&script_of(L)->call.error, &(rpc_sentence){0}));
}

int raise_scratch_error(lua_State *L)
{
    return luaL_error(L, "the value is past the limit of %I bytes (--max-script-memory)",
                      (lua_Integer)script_of(L)->scratch_budget.limit);
}

void push_handlers(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &handlers_key);
}

void handlers_open(lua_State *L)
{
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &handlers_key);
}

void push_sealed_metatable(lua_State *L, const luaL_Reg *functions)
{
    /* In a table that never grows, the first function is found at the first try. */
    int count = 0;
    while (functions[count].name)
        count++;
    lua_createtable(L, 0, count + 1);
    luaL_setfuncs(L, functions, 0);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
}

static int make_thread(lua_State *L)
{
    lua_newthread(L);
    return 1;
}

/* It is kept on the main state's stack. */
static bool obtain_thread(interpreter *self)
{
    if (self->thread)
        return true;
    lua_pushcfunction(self->state, make_thread);
    if (lua_pcall(self->state, 0, 1, 0) == LUA_OK)
        self->thread = lua_tothread(self->state, -1);
    return self->thread != NULL;
}

static void drop_thread(interpreter *self)
{
    lua_settop(self->state, 0);
    self->thread = NULL;
}

void interpreter_tidy(interpreter *self)
{
    drop_thread(self);
    lua_gc(self->state, LUA_GCCOLLECT);
    spares_clear(&self->spares);
    self->tidy_size = self->heap.used;
}

static void recover(interpreter *self, int status)
{
    ecsd_room *script = self->script;
    if (!script->has_refused)
        blame_failure(self, status);
    script->has_run_away |= status == LUA_ERRMEM;
    /* Resetting the thread would run its __close handlers, and with no hook to stop them. */
    drop_thread(self);
    if (script->has_run_away)
        interpreter_tidy(self);
    script->is_spent |= status == LUA_ERRMEM && self->heap.used > self->heap.limit / 2;
}

bool interpreter_run(interpreter *self, lua_CFunction body)
{
    self->script->write_place = blame_write_place;
    self->calls++;
    recent_forget_definitions(&self->recent);
    self->steps_left = (int64_t)self->script->stage->settings->max_script_steps;
    self->cpu_deadline_ns = 0;
    self->is_stopping = self->is_settling_field = false;

    int status = LUA_ERRMEM;
    if (obtain_thread(self)) {
        check_after(self->thread, STEPS_PER_CHECK);
        lua_pushcfunction(self->thread, body);
        int results;
        status = lua_resume(self->thread, NULL, 0, &results);
    }
    if (status != LUA_OK)
        recover(self, status);
    self->running = 0;
    ARRAY_CLEAR(&self->script->stage->budget.allocator, &self->loop_entities);
    return status == LUA_OK;
}
