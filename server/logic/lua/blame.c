#include "server/logic/lua/blame.h"

#include "protocol/number_text.h"

enum {
    MOST_CALLERS_SHOWN = 4,
    RUNAWAY_DEPTH = 10000,
};

typedef struct {
    char text[LUA_IDSIZE + NUMBER_TEXT_SIZE];
} location;

/* Each deletion asks for one, and snprintf() would be a tenth of its cost. */
static void write_location(location *out, const lua_Debug *frame, int line)
{
    char *end = stpcpy(out->text, frame->short_src);
    *end = ':';
    *integer_text(end + 1, line) = '\0';
}

/* The innermost Lua functions' lines, or else where the handler begins. Gives how many. */
static size_t locate(const interpreter *self, location *found, size_t most)
{
    size_t count = 0;
    lua_Debug frame;
    for (int level = 0; self->thread && count < most && lua_getstack(self->thread, level, &frame);
         level++) {
        if (lua_getinfo(self->thread, "Sl", &frame) && frame.currentline > 0)
            write_location(&found[count++], &frame, frame.currentline);
    }
    if (count > 0 || !self->running)
        return count;
    push_handlers(self->state);
    lua_rawgeti(self->state, -1, self->running);
    lua_getinfo(self->state, ">S", &frame);
    lua_pop(self->state, 1);
    write_location(found, &frame, frame.linedefined);
    return frame.linedefined > 0; /* a handler can be one of room's own functions */
}

/* Endless recursion runs out of memory before it meets Lua's own limit. */
static bool is_deep(const interpreter *self)
{
    return self->thread && lua_getstack(self->thread, RUNAWAY_DEPTH, &(lua_Debug){0});
}

void blame_write_place(const ecsd_room *script, ecs_buffer *out)
{
    location place;
    if (locate(script->clean_up_context, &place, 1) == 0)
        return;
    buffer_append_text(out, " at ");
    buffer_append_text(out, place.text);
}

/* The NAME, if what failed is a call of room:NAME(), whose arguments are all one place out. */
static const char *name_called_with_colon(const interpreter *self)
{
    lua_Debug frame;
    if (!lua_getstack(self->thread, 0, &frame) || !lua_getinfo(self->thread, "nS", &frame) ||
        strcmp(frame.namewhat, "method") != 0 || strcmp(frame.what, "C") != 0 ||
        !lua_checkstack(self->thread, 1) || !lua_getlocal(self->thread, &frame, 1))
        return NULL;
    bool is_room = lua_topointer(self->thread, -1) == self->room_table;
    lua_pop(self->thread, 1);
    return is_room ? frame.name : NULL;
}

/* A thread that has failed keeps its stack, which shows even where memory ran out. */
void blame_failure(const interpreter *self, int status)
{
    location places[MOST_CALLERS_SHOWN + 1];
    size_t count = locate(self, places, COUNT_OF(places));
    char callers[MOST_CALLERS_SHOWN * (sizeof(location) + 2) + 16] = "";
    for (size_t i = 1, length = 0; i < count; i++)
        length +=
            (size_t)snprintf(callers + length, sizeof callers - length, "%s%s%s",
                             i == 1 ? " (from " : ", ", places[i].text, i + 1 == count ? ")" : "");

    char reason[128];
    const char *message = reason;
    const char *miscalled = status == LUA_ERRMEM ? NULL : name_called_with_colon(self);
    if (status == LUA_ERRMEM)
        snprintf(reason, sizeof reason,
                 "%sthe script is past the limit of %zu bytes (--max-script-memory)",
                 is_deep(self) ? "stack overflow: " : "", self->heap.limit);
    else if (miscalled)
        snprintf(reason, sizeof reason, "write room.%s with a dot, not a colon", miscalled);
    else if (lua_type(self->thread, -1) == LUA_TSTRING)
        message = lua_tostring(self->thread, -1);
    else
        snprintf(reason, sizeof reason, "it raised a %s as an error",
                 luaL_typename(self->thread, -1));
    bool needs_place = count > 0 && !strstr(message, ".lua:");
    ecsd_fail(self->script, "%s%s%.700s%s", needs_place ? places[0].text : "",
              needs_place ? ": " : "", message, callers);
}
