/* What a script holds for a component or an edge: not its value, but where that is. Each use of a
 * field goes to the world, so a proxy is never stale, and a write is checked at its own line.
 *
 * A component's proxy is a light userdata that packs the entity and the id, so it takes no memory.
 * The interpreter remembers where the latest were found until the next command; see recent.h. */
#ifndef SERVER_LOGIC_LUA_PROXY_H
#define SERVER_LOGIC_LUA_PROXY_H

#include "server/logic/lua/interpreter.h"

typedef struct {
    ecs_entity entity;
    ecs_entity target; /* 0 for a component */
    uint64_t id;       /* as wide as the others, so that there is no padding to compare */
} value_place;

void proxies_open(lua_State *L);
void push_proxy(lua_State *L, value_place place);

/* The same for a value that has just been found, which its first use need not repeat. */
void push_found_proxy(lua_State *L, value_place place, const void *value);

/* Gives false if the value at this index is not a proxy. */
bool proxy_read(lua_State *L, int index, value_place *place);

/* NULL if it is no longer there. */
static inline const void *place_value(const ecs_world *world, value_place place)
{
    return place.target ? ecs_edge_get(world, place.entity, (ecs_id)place.id, place.target)
                        : ecs_get(world, place.entity, (ecs_id)place.id);
}

/* The rest raise errors. */

/* In the script's scratch. */
cJSON *proxy_to_json(lua_State *L, value_place place);
void proxy_write_field(lua_State *L, value_place place, size_t position, const cJSON *given);

/* Pushes a plain table of a value's fields. */
void push_value_copy(lua_State *L, const ecs_definition *type, const void *value);

#endif
