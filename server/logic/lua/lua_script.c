/* Loading a script's files, and building the table `room` that they are given. */
#include "server/logic/lua/lua_script.h"

#include <errno.h>

#include "ecs/base/hash.h"
#include "ecs/base/spelling.h"
#include "server/logic/lua/api.h"
#include "server/logic/lua/loan.h"
#include "server/logic/lua/proxy.h"
#include "server/logic/lua/sandbox.h"
#include "server/logic/lua/unsaved.h"

static const char required_key[] = "ecsd.required";

static int refuse_member(lua_State *L, const char *name)
{
    spelling search = spelling_begin(name);
    static const char *const computed[] = {"frame", "dt", "time", "context"};
    for (size_t i = 0; i < COUNT_OF(computed); i++)
        spelling_consider(&search, computed[i]);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING)
            spelling_consider(&search, lua_tostring(L, -2));
    }
    rpc_error *error = &script_fresh_call(script_of(L))->error;
    rpc_set_error(error, RPC_SCRIPT, "there is no room.%.255s", name);
    rpc_suggest(error, search.nearest);
    return raise_call_error(L);
}

static int read_member(lua_State *L)
{
    const char *name = to_name(L, 2);
    const stage *owner = script_of(L)->stage;
    if (strcmp(name, "context") == 0)
        lua_pushvalue(L, lua_upvalueindex(1));
    else if (strcmp(name, "dt") == 0)
        lua_pushnumber(L, owner->queries.dt);
    else if (strcmp(name, "frame") == 0)
        lua_pushinteger(L, (lua_Integer)*owner->frame);
    else if (strcmp(name, "time") == 0)
        lua_pushnumber(L, (double)*owner->frame * owner->queries.dt);
    else
        return refuse_member(L, name);
    require_running(L);
    return 1;
}

static int refuse_assignment(lua_State *L)
{
    return luaL_error(L, "room.%s cannot be assigned: keep your own values in room.context",
                      luaL_tolstring(L, 2, NULL));
}

static void open_room(lua_State *L)
{
    lua_newtable(L);
    const luaL_Reg *const parts[] = {write_functions, read_functions, query_functions};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        luaL_setfuncs(L, parts[i], 0);
    open_declarations(L);

    push_sealed_metatable(L, (const luaL_Reg[]){{"__newindex", refuse_assignment}, {0}});
    push_context(L);
    lua_pushcclosure(L, read_member, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    interpreter_of(L)->room_table = lua_topointer(L, -1);
    lua_setglobal(L, "room");
}

static void close_stream(FILE **file)
{
    if (*file)
        fclose(*file);
    *file = NULL;
}

/* For a reading that an error has cut short. */
static int close_file(lua_State *L)
{
    close_stream(lua_touserdata(L, 1));
    return 0;
}

/* luaL_loadfile() would put the server's own paths into messages. */
static const char *push_file(lua_State *L, const script_source *source, size_t *size)
{
    FILE **file = lua_newuserdatauv(L, sizeof(FILE *), 0);
    *file = NULL;
    push_sealed_metatable(L, (const luaL_Reg[]){{"__gc", close_file}, {0}});
    lua_setmetatable(L, -2);
    *file = fopen(source->path, "re");

    luaL_Buffer text;
    luaL_buffinit(L, &text);
    while (*file && !feof(*file) && !ferror(*file)) {
        char *space = luaL_prepbuffsize(&text, BUFSIZ);
        luaL_addsize(&text, fread(space, 1, BUFSIZ, *file));
    }
    if (!*file || ferror(*file))
        luaL_error(L, "cannot read %s: %s", source_label(source), strerror(errno));
    close_stream(file);
    luaL_pushresult(&text);
    lua_remove(L, -2);
    return lua_tolstring(L, -1, size);
}

/* Leaves what the file returns on the stack. */
static void run_file(lua_State *L, const script_source *source)
{
    const char *chunk_name = lua_pushfstring(L, "@%s", source_label(source));
    size_t size;
    const char *text = push_file(L, source, &size);
    script_of(L)->text_hash = hash_bytes(text, size, script_of(L)->text_hash);
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    if (memchr(text, '\0', size))
        luaL_error(L, "%s:1: the file is not UTF-8 text", source_label(source));
    if (text[skipped] == '#') /* as in #!/usr/bin/env lua */
        skipped += strcspn(text + skipped, "\r\n");
    if (luaL_loadbufferx(L, text + skipped, size - skipped, chunk_name, "t") != LUA_OK)
        lua_error(L);
    lua_replace(L, -3);
    lua_pop(L, 1);
    lua_call(L, 0, 1);
}

static int require_file(lua_State *L)
{
    const char *name = to_name(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, required_key);
    int loaded = lua_gettop(L);
    if (lua_getfield(L, loaded, name) != LUA_TNIL)
        return lua_toboolean(L, -1) ? 1 : luaL_error(L, "%s requires itself", name);

    interpreter *self = interpreter_of(L);
    if (!self->loading)
        return luaL_error(L, "a file is first required at the top level of a script");
    script_source *source = lua_newuserdatauv(L, sizeof *source, 0);
    if (!source_find_required(self->loading, name, source, &script_fresh_call(self->script)->error))
        return raise_call_error(L);
    lua_pushboolean(L, false);
    lua_setfield(L, loaded, name);
    run_file(L, source);
    if (!lua_toboolean(L, -1))
        lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, loaded, name);
    return 1;
}

static int set_up_and_run(lua_State *L)
{
    sandbox_open(L);
    handlers_open(L);
    arrays_open(L);
    proxies_open(L);
    loops_open(L);
    open_room(L);
    lua_register(L, "require", require_file);
    sandbox_guard_globals(L);
    run_file(L, interpreter_of(L)->loading);
    metatables_check(L);
    unsaved_state_check(L);
    return 0;
}

bool lua_script_load(ecsd_room *script, const script_source *source)
{
    interpreter *self = interpreter_create(script);
    if (!self)
        return false;
    self->loading = source;
    bool is_loaded = interpreter_run(self, set_up_and_run);
    self->loading = NULL;
    interpreter_tidy(self);
    return is_loaded;
}
