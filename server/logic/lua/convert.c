#include "server/logic/lua/convert.h"

#include <math.h>
#include <unistr.h>

#include "server/logic/lua/proxy.h"

/* Its address is the key, which is quicker to look up than a string. */
static const char array_key = 0;

cJSON *check_built(lua_State *L, cJSON *value)
{
    if (!value)
        raise_scratch_error(L);
    return value;
}

static const char *refuse_text(lua_State *L)
{
    luaL_error(L, "a string must be UTF-8, with no zero byte");
    __builtin_unreachable();
}

const char *to_name(lua_State *L, int index)
{
    size_t length;
    const char *text = luaL_checklstring(L, index, &length);
    return strlen(text) == length ? text : refuse_text(L);
}

/* Most texts are names, which are short and ASCII. */
static const char *check_text(lua_State *L, const char *text, size_t length)
{
    size_t plain = 0;
    while ((signed char)text[plain] > 0)
        plain++;
    const uint8_t *rest = (const uint8_t *)text + plain;
    bool is_valid =
        plain == length || (!memchr(rest, '\0', length - plain) && !u8_check(rest, length - plain));
    return is_valid ? text : refuse_text(L);
}

const char *to_text(lua_State *L, int index)
{
    size_t length;
    const char *text = luaL_checklstring(L, index, &length);
    return check_text(L, text, length);
}

/* Were it borrowed, a table that holds one long string many times would escape the limit. */
static char *copy_text(lua_State *L, int index)
{
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    char *copy = arena_copy_text(&script_of(L)->scratch, check_text(L, text, length), length);
    if (!copy)
        raise_scratch_error(L);
    return copy;
}

static cJSON *convert_number(lua_State *L, int index, arena *memory)
{
    double number = lua_tonumber(L, index);
    if (!isfinite(number))
        luaL_error(L, "a number must be finite, and this is %s",
                   isnan(number) ? "NaN" : "infinite");
    cJSON *value = check_built(L, json_new_number(memory, number));
    if (fabs(number) > JSON_EXACT_INTEGER && lua_isinteger(L, index)) {
        const char *digits = lua_pushfstring(L, "%I", lua_tointeger(L, index));
        value->valuestring = arena_copy_text(memory, digits, strlen(digits));
        lua_pop(L, 1);
        return value->valuestring ? value : NULL;
    }
    return value;
}

static bool is_marked_as_array(lua_State *L, int index)
{
    if (!lua_getmetatable(L, index))
        return false;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &array_key);
    bool is_marked = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_marked;
}

/* Were it not sealed, a script could give every array a __gc, which no limit stops. */
void arrays_open(lua_State *L)
{
    push_sealed_metatable(L, (const luaL_Reg[]){{0}});
    lua_rawsetp(L, LUA_REGISTRYINDEX, &array_key);
}

void mark_as_array(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &array_key);
    lua_setmetatable(L, -2);
}

static void refuse_keys(lua_State *L)
{
    luaL_error(L, "a table that is stored or sent has the keys 1 to n, or else only strings: "
                  "for an entity as a key, use tostring(entity)");
}

/* Checks the keys of a list, and gives the greatest. An array that came with nulls keeps them. */
static lua_Integer measure_list(lua_State *L, int table)
{
    lua_Integer count = 0;
    lua_Integer last = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++) {
        lua_Integer position = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (position <= 0)
            refuse_keys(L);
        last = position > last ? position : last;
    }
    if (count < last && !is_marked_as_array(L, table))
        refuse_keys(L);
    return last;
}

// NOLINTBEGIN(misc-no-recursion): the depth is counted

/* Takes so many members, at least one, off a chain of `next`, and chains them in order of key. */
static cJSON *take_sorted(cJSON **chain, size_t count)
{
    cJSON *sorted = *chain;
    if (count == 1) {
        *chain = sorted->next;
        sorted->next = NULL;
        return sorted;
    }
    cJSON *left = take_sorted(chain, count / 2);
    cJSON *right = take_sorted(chain, count - count / 2);
    cJSON **end = &sorted;
    while (left && right) {
        cJSON **least = strcmp(left->string, right->string) < 0 ? &left : &right;
        *end = *least;
        end = &(*least)->next;
        *least = *end;
    }
    *end = left ? left : right;
    return sorted;
}

static cJSON *convert(lua_State *L, int index, size_t depth);

/* The table's first key and value are on top of the stack. */
static cJSON *convert_members(lua_State *L, int table, size_t depth)
{
    int value = lua_gettop(L);
    cJSON *chain = NULL;
    size_t count = 0;
    do {
        if (count++ > 0 && lua_type(L, value - 1) != LUA_TSTRING)
            refuse_keys(L);
        cJSON *member = convert(L, value, depth);
        member->string = copy_text(L, value - 1);
        member->next = chain;
        chain = member;
        lua_pop(L, 1);
    } while (lua_next(L, table));

    cJSON *object = check_built(L, json_new(&script_of(L)->scratch, cJSON_Object));
    for (cJSON *member = take_sorted(&chain, count), *next; member; member = next) {
        next = member->next;
        json_add(object, member->string, member);
    }
    return object;
}

static cJSON *convert_items(lua_State *L, int table, size_t depth)
{
    lua_Integer last = measure_list(L, table);
    cJSON *array = check_built(L, json_new(&script_of(L)->scratch, cJSON_Array));
    for (lua_Integer position = 1; position <= last; position++) {
        lua_rawgeti(L, table, position);
        json_add(array, NULL, convert(L, lua_gettop(L), depth));
        lua_pop(L, 1);
    }
    return array;
}

static cJSON *convert_table(lua_State *L, int table, size_t depth)
{
    ecsd_room *script = script_of(L);
    if (depth > script->stage->settings->max_nesting)
        luaL_error(L, "a table holds itself, or nests past the limit of %I levels (--max-nesting)",
                   (lua_Integer)script->stage->settings->max_nesting);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushnil(L);
    if (!lua_next(L, table))
        return check_built(L, json_new(&script->scratch,
                                       is_marked_as_array(L, table) ? cJSON_Array : cJSON_Object));
    if (lua_type(L, -2) == LUA_TSTRING)
        return convert_members(L, table, depth);
    lua_pop(L, 2);
    return convert_items(L, table, depth);
}

static cJSON *convert(lua_State *L, int index, size_t depth)
{
    arena *memory = &script_of(L)->scratch;
    value_place place;
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return check_built(L, json_new(memory, cJSON_NULL));
    case LUA_TBOOLEAN:
        return check_built(L, json_new(memory, lua_toboolean(L, index) ? cJSON_True : cJSON_False));
    case LUA_TNUMBER:
        return check_built(L, convert_number(L, index, memory));
    case LUA_TSTRING:
        return check_built(L, json_new_text(memory, copy_text(L, index)));
    case LUA_TTABLE:
        return convert_table(L, index, depth + 1);
    default:
        if (!proxy_read(L, index, &place))
            luaL_error(L, "a %s cannot be stored or sent", luaL_typename(L, index));
        return proxy_to_json(L, place);
    }
}

static void push_container(lua_State *L, const cJSON *container)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int count = (int)json_length(container);
    bool is_array = container->type == cJSON_Array;
    lua_createtable(L, is_array ? count : 0, is_array ? 0 : count);
    if (is_array)
        mark_as_array(L);
    lua_Integer position = 0;
    for (const cJSON *item = container->child; item; item = item->next) {
        push_json(L, item);
        if (is_array)
            lua_rawseti(L, -2, ++position);
        else
            lua_setfield(L, -2, item->string);
    }
}

void push_json(lua_State *L, const cJSON *value)
{
    if (!value || value->type == cJSON_NULL)
        lua_pushnil(L);
    else if (json_is_bool(value))
        lua_pushboolean(L, value->type == cJSON_True);
    else if (value->type == cJSON_String)
        lua_pushstring(L, value->valuestring);
    else if (value->type != cJSON_Number)
        push_container(L, value);
    else if (value->valuestring)
        lua_stringtonumber(L, value->valuestring);
    else if (json_is_integer(value, -JSON_EXACT_INTEGER, JSON_EXACT_INTEGER))
        lua_pushinteger(L, (lua_Integer)value->valuedouble);
    else
        lua_pushnumber(L, value->valuedouble);
}

// NOLINTEND(misc-no-recursion)

cJSON *to_json(lua_State *L, int index)
{
    return convert(L, lua_absindex(L, index), 0);
}

void push_json_text(lua_State *L, const char *text)
{
    arena *memory = &script_of(L)->scratch;
    size_t mark = memory->used;
    rpc_error unread = {.memory = memory};
    push_json(L, text ? check_built(L, json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &unread))
                      : NULL);
    arena_rewind(memory, mark);
}

int push_entity(lua_State *L, ecs_entity entity)
{
    if (entity)
        lua_pushinteger(L, (lua_Integer)entity);
    else
        lua_pushnil(L);
    return 1;
}

int push_entities(lua_State *L, const ecs_entity *entities, size_t count)
{
    lua_createtable(L, (int)count, 0);
    mark_as_array(L);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, (lua_Integer)entities[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
