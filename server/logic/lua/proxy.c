#include "server/logic/lua/proxy.h"

#include "protocol/value.h"
#include "server/logic/lua/convert.h"
#include "server/logic/lua/loan.h"
#include "server/logic/lua/sandbox.h"

enum {
    PACKED_ID_BITS = 12, /* what a handle leaves of a pointer */
    PACKED_IDS = 1 << PACKED_ID_BITS,
};

typedef struct {
    const ecs_definition *type;
    const char *bytes;
} found_value;

static const char proxy_key[] = "ecsd.proxy";
static const char known_keys_key[] = "ecsd.known keys";

static inline bool can_pack(value_place place)
{
    return sizeof(void *) == sizeof(ecs_entity) && !place.target && place.id < PACKED_IDS;
}

static inline void *pack(value_place place)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed
    return (void *)(uintptr_t)(place.entity << PACKED_ID_BITS | place.id);
}

static inline recent_value *recent_for(lua_State *L, const void *packed)
{
    return &interpreter_of(L)->recent.by_id[(uintptr_t)packed % RECENT_VALUES];
}

SIDE_PATH static void push_boxed(lua_State *L, ecs_entity entity, ecs_entity target, uint64_t id)
{
    *(value_place *)lua_newuserdatauv(L, sizeof(value_place), 0) =
        (value_place){entity, target, id};
    luaL_setmetatable(L, proxy_key);
}

void push_proxy(lua_State *L, value_place place)
{
    if (LIKELY(can_pack(place)))
        lua_pushlightuserdata(L, pack(place));
    else
        push_boxed(L, place.entity, place.target, place.id);
}

ALWAYS_INLINE void remember(lua_State *L, value_place place, const void *value)
{
    recent_remember(recent_for(L, pack(place)), pack(place), (ecs_id)place.id, value);
}

HOT_PATH void push_found_proxy(lua_State *L, value_place place, const void *value)
{
    if (LIKELY(can_pack(place)))
        remember(L, place, value);
    push_proxy(L, place);
}

static inline value_place unpack(const void *packed)
{
    return (value_place){.entity = (uintptr_t)packed >> PACKED_ID_BITS,
                         .id = (uintptr_t)packed % PACKED_IDS};
}

bool proxy_read(lua_State *L, int index, value_place *place)
{
    if (lua_islightuserdata(L, index)) {
        *place = unpack(lua_touserdata(L, index));
        return true;
    }
    const value_place *boxed = luaL_testudata(L, index, proxy_key);
    if (boxed)
        *place = *boxed;
    return boxed != NULL;
}

static void refuse_stale(lua_State *L, value_place place, const ecs_definition *type)
{
    const char *name = type ? type->name : "value";
    if (!ecs_is_alive(script_of(L)->stage->world, place.entity))
        luaL_error(L, "this %s belonged to entity #%I, which is not alive", name,
                   (lua_Integer)place.entity);
    luaL_error(L, "entity #%I no longer has this %s", (lua_Integer)place.entity, name);
}

static found_value find_value(lua_State *L, value_place place)
{
    const ecs_world *world = script_of(L)->stage->world;
    found_value held = {.type = ecs_definition_get(world, (ecs_id)place.id),
                        .bytes = place_value(world, place)};
    if (!held.bytes) {
        refuse_stale(L, place, held.type);
        __builtin_unreachable();
    }
    return held;
}

SIDE_PATH static void refuse_key(lua_State *L, const ecs_definition *type)
{
    luaL_tolstring(L, 2, NULL);
    rpc_refuse_field(script_fresh_call(script_of(L)), type, to_name(L, -1));
    raise_call_error(L);
}

/* A key may hold zero bytes, and is followed by one. */
static bool key_is(const char *key, size_t length, const char *name)
{
    size_t same = 0;
    while (name[same] && name[same] == key[same])
        same++;
    return !name[same] && same == length;
}

/* The field that the key at index 2 names. */
static const ecs_field *find_field(lua_State *L, const ecs_definition *type)
{
    size_t length;
    const char *key = lua_tolstring(L, 2, &length);
    for (const ecs_field *field = type->fields; key && field < type->fields + type->field_count;
         field++) {
        if (key_is(key, length, field->name))
            return field;
    }
    refuse_key(L, type);
    __builtin_unreachable();
}

SIDE_PATH static void push_cell(lua_State *L, ecs_type type, const void *cell)
{
    const char *const *text = cell;
    if (type == ECS_F32)
        lua_pushnumber(L, *(const float *)cell);
    else if (type == ECS_F64)
        lua_pushnumber(L, *(const double *)cell);
    else if (type == ECS_BOOL)
        lua_pushboolean(L, *(const bool *)cell);
    else if (type == ECS_STRING)
        lua_pushstring(L, *text ? *text : "");
    else if (type == ECS_JSON)
        push_json_text(L, *text);
    else
        lua_pushinteger(L, rpc_integer_in(type, cell));
}

void push_value_copy(lua_State *L, const ecs_definition *type, const void *value)
{
    lua_createtable(L, 0, (int)type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        push_cell(L, type->fields[i].type, (const char *)value + type->fields[i].offset);
        lua_setfield(L, -2, type->fields[i].name);
    }
}

void proxy_write_field(lua_State *L, value_place place, size_t position, const cJSON *given)
{
    found_value held = find_value(L, place);
    const ecs_field *field = &held.type->fields[position];
    ecs_id id = held.type->id;
    rpc_call *call = &script_of(L)->call;
    char *value = arena_copy(call->error.memory, held.bytes, held.type->size);
    if (!value)
        raise_scratch_error(L);
    else if (!rpc_field_read(call, (rpc_field_place){held.type->name, field, value + field->offset},
                             given) ||
             !rpc_ok(call, place.target
                               ? ecs_relate(call->world, place.entity, id, place.target, value)
                               : ecs_set(call->world, place.entity, id, value)))
        raise_call_error(L);
}

SIDE_PATH static int assign_field(lua_State *L)
{
    value_place place = {0};
    proxy_read(L, 1, &place);
    const ecs_definition *type = find_value(L, place).type;
    size_t position = (size_t)(find_field(L, type) - type->fields);
    script_fresh_call(script_of(L));
    proxy_write_field(L, place, position, to_json(L, 3));
    if (type->fields[position].type == ECS_JSON)
        loan_adopt_field(L, place, position, 3);
    return 0;
}

cJSON *proxy_to_json(lua_State *L, value_place place)
{
    const ecs_definition *type = find_value(L, place).type;
    for (size_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].type == ECS_JSON)
            loan_settle_field(L, place, i);
    }
    ecsd_room *script = script_of(L);
    ecs_buffer text = {.allocator = script->scratch.allocator};
    rpc_value_write(&text, type, place_value(script->stage->world, place));
    rpc_error unread = {.memory = &script->scratch};
    cJSON *value =
        text.failed ? NULL : json_parse(text.data, text.size, CJSON_NESTING_LIMIT, &unread);
    ecs_buffer_clear(&text);
    return check_built(L, value);
}

SIDE_PATH static int read_place(lua_State *L, value_place place)
{
    found_value held = find_value(L, place);
    const ecs_field *field = find_field(L, held.type);
    if (field->type == ECS_JSON)
        loan_push_field(L, place, (size_t)(field - held.type->fields));
    else
        push_cell(L, field->type, held.bytes + field->offset);
    return 1;
}

static int read_boxed(lua_State *L)
{
    return read_place(L, *(const value_place *)lua_touserdata(L, 1));
}

/* ---- The short way, for a packed proxy at index 1 and a key at index 2 ---- */

typedef struct {
    unsigned type; /* or NO_FIELD */
    char *cell;
} found_field;

/* The field, if both the proxy and the key are remembered. */
ALWAYS_INLINE found_field recall(const recent_value *recent, const void *packed, const void *key)
{
    size_t position = LIKELY(recent->packed == packed) ? recent_find_key(recent, key) : KNOWN_KEYS;
    if (LIKELY(position < KNOWN_KEYS))
        return (found_field){recent->types[position], recent->bytes + recent->offsets[position]};
    return (found_field){NO_FIELD};
}

/* A known key is kept from the collector, so that no other string can get its address. */
static void learn_key(lua_State *L, recent_value *recent, const ecs_field *field)
{
    const void *key = lua_topointer(L, 2);
    size_t position = recent_find_key(recent, key);
    if (position == KNOWN_KEYS) {
        const uint8_t *unused = memchr(recent->types, NO_FIELD, KNOWN_KEYS);
        if (!unused)
            return;
        position = (size_t)(unused - recent->types);
        luaL_getsubtable(L, LUA_REGISTRYINDEX, known_keys_key);
        lua_pushvalue(L, 2);
        lua_rawsetp(L, -2, &recent->keys[position]);
        lua_pop(L, 1);
        recent->keys[position] = key;
    }
    recent->types[position] = (uint8_t)field->type;
    recent->offsets[position] = (uint16_t)field->offset;
}

/* Leaves the value remembered, and the key too if there is room. */
static found_field find_again(lua_State *L, const void *packed)
{
    recent_value *recent = recent_for(L, packed);
    if (recent->packed != packed)
        remember(L, unpack(packed), find_value(L, unpack(packed)).bytes);
    found_field known = recall(recent, packed, lua_topointer(L, 2));
    if (known.type != NO_FIELD)
        return known;
    const ecs_field *field =
        find_field(L, ecs_definition_get(script_of(L)->stage->world, recent->id));
    learn_key(L, recent, field);
    return (found_field){field->type, recent->bytes + field->offset};
}

SIDE_PATH HOT_PATH static int read_afresh(lua_State *L, const void *packed)
{
    found_field field = find_again(L, packed);
    if (field.type == ECS_JSON)
        return read_place(L, unpack(packed));
    push_cell(L, field.type, field.cell);
    return 1;
}

static int read_packed(lua_State *L)
{
    const void *packed = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    found_field field = recall(recent_for(L, packed), packed, key);
    if (LIKELY(field.type == ECS_F32))
        lua_pushnumber(L, *(const float *)(const void *)field.cell);
    else if (field.type != NO_FIELD && field.type != ECS_JSON)
        push_cell(L, field.type, field.cell);
    else
        return read_afresh(L, packed);
    return 1;
}

/* Fails for a component with texts, which cannot be written in place. */
static bool make_editable(lua_State *L, recent_value *recent)
{
    return recent_is_editable(recent) ||
           ecs_edit_range(script_of(L)->stage->world, unpack(recent->packed).entity, recent->id,
                          &recent->editable) == ECS_OK;
}

/* Puts a number that fits straight into its cell. Anything else, errors too, goes the long way. */
ALWAYS_INLINE int assign_cell(lua_State *L, ecs_type type, char *cell)
{
    bool is_done =
        LIKELY(lua_type(L, 3) == LUA_TNUMBER) && rpc_number_store(type, cell, lua_tonumber(L, 3));
    return LIKELY(is_done) ? 0 : assign_field(L);
}

SIDE_PATH HOT_PATH static int assign_afresh(lua_State *L, const void *packed)
{
    found_field field = find_again(L, packed);
    if (lua_type(L, 3) != LUA_TNUMBER || !make_editable(L, recent_for(L, packed)))
        return assign_field(L);
    return assign_cell(L, field.type, field.cell);
}

HOT_PATH static int assign_packed(lua_State *L)
{
    const void *packed = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    const recent_value *recent = recent_for(L, packed);
    found_field field = recall(recent, packed, key);
    if (!LIKELY(field.type != NO_FIELD && recent_is_editable(recent)))
        return assign_afresh(L, packed);
    return LIKELY(field.type == ECS_F32) ? assign_cell(L, ECS_F32, field.cell)
                                         : assign_cell(L, field.type, field.cell);
}

/* ---- The metatables ---- */

static int list_fields(lua_State *L)
{
    value_place place = {0};
    proxy_read(L, 1, &place);
    found_value held = find_value(L, place);
    push_value_copy(L, held.type, held.bytes);
    lua_replace(L, 1);
    return ordered_pairs(L);
}

static int describe(lua_State *L)
{
    value_place place = {0};
    proxy_read(L, 1, &place);
    rpc_call *call = script_fresh_call(script_of(L));
    const char *text = rpc_json_as_text(call, proxy_to_json(L, place));
    if (!text)
        return raise_scratch_error(L);
    lua_pushfstring(L, "%s%s", find_value(L, place).type->name, text);
    return 1;
}

static void push_metatable(lua_State *L, lua_CFunction read, lua_CFunction assign)
{
    push_sealed_metatable(L, (const luaL_Reg[]){{"__index", read},
                                                {"__newindex", assign},
                                                {"__pairs", list_fields},
                                                {"__tostring", describe},
                                                {0}});
}

void proxies_open(lua_State *L)
{
    lua_pushlightuserdata(L, NULL);
    push_metatable(L, read_packed, assign_packed);
    lua_setmetatable(L, -2); /* which every light userdata shares */
    lua_pop(L, 1);
    push_metatable(L, read_boxed, assign_field);
    lua_setfield(L, LUA_REGISTRYINDEX, proxy_key);
}
