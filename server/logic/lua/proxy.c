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
    return &interpreter_of(L)->recent[(uintptr_t)packed % RECENT_VALUES];
}

void push_proxy(lua_State *L, value_place place)
{
    if (can_pack(place)) {
        lua_pushlightuserdata(L, pack(place));
        return;
    }
    *(value_place *)lua_newuserdatauv(L, sizeof place, 0) = place;
    luaL_setmetatable(L, proxy_key);
}

ALWAYS_INLINE void remember(lua_State *L, value_place place, const void *value)
{
    recent_value *recent = recent_for(L, pack(place));
    if (!recent->type || recent->type->id != place.id) {
        recent->type = ecs_definition_get(script_of(L)->stage->world, (ecs_id)place.id);
        recent->key_count = 0;
    }
    recent->packed = pack(place);
    recent->bytes = (char *)value;
    recent->is_editable = false;
}

HOT_PATH void push_found_proxy(lua_State *L, value_place place, const void *value)
{
    if (can_pack(place))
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

static void lend_field(lua_State *L, size_t position)
{
    value_place place = {0};
    proxy_read(L, 1, &place);
    loan_push_field(L, place, position);
}

static int read_field(lua_State *L, found_value held, const ecs_field *field)
{
    if (field->type == ECS_JSON)
        lend_field(L, (size_t)(field - held.type->fields));
    else
        push_cell(L, field->type, held.bytes + field->offset);
    return 1;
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

static int read_boxed(lua_State *L)
{
    found_value held = find_value(L, *(const value_place *)lua_touserdata(L, 1));
    return read_field(L, held, find_field(L, held.type));
}

/* ---- The short way, for a packed proxy at index 1 and a key at index 2 ---- */

/* A known key is kept from the collector, so that no other string can get its address. */
static void learn_key(lua_State *L, recent_value *recent, const ecs_field *field)
{
    known_key *key = recent->keys;
    while (key < recent->keys + recent->key_count && key->offset != field->offset)
        key++;
    if (key == recent->keys + KNOWN_KEYS)
        return;
    const void *address = lua_topointer(L, 2);
    if (key->address != address) {
        luaL_getsubtable(L, LUA_REGISTRYINDEX, known_keys_key);
        lua_pushvalue(L, 2);
        lua_rawsetp(L, -2, key);
        lua_pop(L, 1);
    }
    *key = (known_key){address, field->type, field->offset};
    recent->key_count += key == recent->keys + recent->key_count;
}

/* Gives the field, and leaves both it and the value remembered. */
static const ecs_field *find_again(lua_State *L, const void *packed)
{
    recent_value *recent = recent_for(L, packed);
    if (recent->packed != packed)
        remember(L, unpack(packed), find_value(L, unpack(packed)).bytes);
    const ecs_field *field = find_field(L, recent->type);
    learn_key(L, recent, field);
    return field;
}

/* NULL unless both the proxy and the key are remembered. */
ALWAYS_INLINE const known_key *recall_key(const recent_value *recent, const void *packed,
                                          const void *address)
{
    if (LIKELY(recent->packed == packed)) {
        for (const known_key *key = recent->keys; key < recent->keys + recent->key_count; key++) {
            if (key->address == address)
                return key;
        }
    }
    return NULL;
}

SIDE_PATH HOT_PATH static int read_afresh(lua_State *L, const void *packed)
{
    const ecs_field *field = find_again(L, packed);
    const recent_value *recent = recent_for(L, packed);
    return read_field(L, (found_value){recent->type, recent->bytes}, field);
}

static int read_packed(lua_State *L)
{
    const void *packed = lua_touserdata(L, 1);
    const recent_value *recent = recent_for(L, packed);
    const known_key *key = recall_key(recent, packed, lua_topointer(L, 2));
    if (LIKELY(key && key->type == ECS_F32))
        lua_pushnumber(L, *(const float *)(const void *)(recent->bytes + key->offset));
    else if (key && key->type != ECS_JSON)
        push_cell(L, key->type, recent->bytes + key->offset);
    else
        return read_afresh(L, packed);
    return 1;
}

/* A component with texts cannot be. */
static bool make_editable(lua_State *L, recent_value *recent)
{
    void *bytes;
    recent->is_editable = ecs_edit(script_of(L)->stage->world, unpack(recent->packed).entity,
                                   recent->type->id, &bytes) == ECS_OK;
    if (recent->is_editable)
        recent->bytes = bytes;
    return recent->is_editable;
}

/* Puts a number that fits straight into its cell. Anything else, errors too, goes the long way. */
ALWAYS_INLINE int assign_cell(lua_State *L, recent_value *recent, ecs_type type, size_t offset)
{
    bool is_done = lua_type(L, 3) == LUA_TNUMBER &&
                   (recent->is_editable || make_editable(L, recent)) &&
                   rpc_number_store(type, recent->bytes + offset, lua_tonumber(L, 3));
    return LIKELY(is_done) ? 0 : assign_field(L);
}

SIDE_PATH static int assign_afresh(lua_State *L, const void *packed)
{
    const ecs_field *field = find_again(L, packed);
    return assign_cell(L, recent_for(L, packed), field->type, field->offset);
}

HOT_PATH static int assign_packed(lua_State *L)
{
    const void *packed = lua_touserdata(L, 1);
    recent_value *recent = recent_for(L, packed);
    const known_key *key = recall_key(recent, packed, lua_topointer(L, 2));
    return LIKELY(key) ? assign_cell(L, recent, key->type, key->offset) : assign_afresh(L, packed);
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
