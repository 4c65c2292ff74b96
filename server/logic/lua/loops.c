/* room.each().
 *
 * A loop lists its matches before it starts, and trusts what it knows of their table only until
 * the next command. So its body may change anything, and sees that at once. */
#include "server/logic/lua/proxy.h"
#include "server/logic/lua/queries.h"

static const char loop_key[] = "ecsd.loop";

typedef struct {
    ecs_id component;
    bool is_required;
    bool is_given;      /* to the loop's body, as it has fields */
    const char *values; /* in the table of the latest match, or NULL */
    size_t size;
} loop_term;

/* Its matches are a stretch of the interpreter's `loop_entities`, each followed by the entities
 * that were selected with it. */
typedef struct {
    uint64_t call;
    size_t start;
    size_t next;
    size_t end;
    size_t selected_count;
    size_t term_count;
    int given_count;
    ecs_location at; /* of the latest match */
    uint64_t moves;  /* of the interpreter's, when that was found */
    loop_term terms[];
} loop;

static int close_loop(lua_State *L, loop *self)
{
    interpreter *owner = interpreter_of(L);
    if (self->call == owner->calls && self->end == owner->loop_entities.count)
        owner->loop_entities.count = self->start;
    self->call = 0;
    return 0;
}

static int on_loop_closed(lua_State *L)
{
    return close_loop(L, lua_touserdata(L, 1));
}

/* Gives false if the entity is dead, or lacks a component that is required. */
SIDE_PATH HOT_PATH static bool move_to(const interpreter *owner, loop *self, ecs_entity entity)
{
    const ecs_world *world = owner->script->stage->world;
    ecs_location at = ecs_locate(world, entity);
    if (!at.entities)
        return false;
    if (at.entities == self->at.entities && self->moves == owner->recent.moves) {
        self->at.row = at.row;
        return true;
    }
    self->at = (ecs_location){0};
    for (loop_term *term = self->terms; term < self->terms + self->term_count; term++) {
        const char *value = ecs_get(world, entity, term->component);
        if (!value && term->is_required)
            return false;
        term->size = value ? ecs_definition_get(world, term->component)->size : 0;
        term->values = value && term->is_given ? value - at.row * term->size : NULL;
    }
    self->at = at;
    self->moves = owner->recent.moves;
    return true;
}

/* Most matches are in the row after the one before, and then the world need not be asked. */
ALWAYS_INLINE bool move_on(const interpreter *owner, loop *self, ecs_entity entity)
{
    ecs_location *at = &self->at;
    return LIKELY(self->moves == owner->recent.moves && at->row + 1 < at->count &&
                  at->entities[++at->row] == entity) ||
           move_to(owner, self, entity);
}

/* Pushes the entity and its proxies, and gives how many; or 0 if the loop's body has since deleted
 * it, or taken away a component that the query names. */
ALWAYS_INLINE int push_match(lua_State *L, loop *self, ecs_entity entity)
{
    if (!move_on(interpreter_of(L), self, entity))
        return 0;
    lua_pushinteger(L, (lua_Integer)entity);
    for (const loop_term *term = self->terms, *end = term + self->term_count; term < end; term++) {
        if (LIKELY(term->values))
            push_found_proxy(L, (value_place){.entity = entity, .id = term->component},
                             term->values + self->at.row * term->size);
        else if (term->is_given)
            lua_pushnil(L);
    }
    return 1 + self->given_count;
}

/* As push_match(), and then what was selected with it, all of which must still be alive. */
static int push_selection(lua_State *L, loop *self, size_t position)
{
    const interpreter *owner = interpreter_of(L);
    const ecs_entity *stack = owner->loop_entities.items;
    for (size_t i = position + 1; i < self->next; i++) {
        if (stack[i] && !ecs_is_alive(owner->script->stage->world, stack[i]))
            return 0;
    }
    int pushed = push_match(L, self, stack[position]);
    for (size_t i = position + 1; pushed > 0 && i < self->next; i++)
        pushed += push_entity(L, stack[i]);
    return pushed;
}

ALWAYS_INLINE int step(lua_State *L, bool selects)
{
    const interpreter *owner = interpreter_of(L);
    loop *self = lua_touserdata(L, lua_upvalueindex(1));
    size_t selected_count = selects ? self->selected_count : 0;
    if (!LIKELY(self->term_count + selected_count < LUA_MINSTACK - 2))
        luaL_checkstack(L, (int)(self->term_count + selected_count) + 2, NULL);
    while (self->next < self->end) {
        if (self->call != owner->calls)
            return luaL_error(L, "this loop is over: call room.each again for each loop");
        size_t position = self->next;
        self->next += 1 + selected_count;
        int pushed = selects ? push_selection(L, self, position)
                             : push_match(L, self, owner->loop_entities.items[position]);
        if (pushed > 0)
            return pushed;
    }
    return close_loop(L, self);
}

HOT_PATH static int step_plainly(lua_State *L)
{
    return step(L, false);
}

static int step_selecting(lua_State *L)
{
    return step(L, true);
}

/* Gives how many of the query's terms are components. `terms` may be NULL. */
static size_t list_terms(const ecs_world *world, const ecs_query *query, loop_term *terms)
{
    size_t count = 0;
    ecs_plain_term term;
    for (const void *cursor = NULL; ecs_query_next_plain_term(query, &cursor, &term);) {
        const ecs_definition *type = ecs_definition_find(world, term.name);
        if (!type || type->kind != ECS_COMPONENT)
            continue;
        if (terms)
            terms[count] = (loop_term){type->id, !term.is_optional, type->field_count > 0};
        count++;
    }
    return count;
}

int loop_begin(lua_State *L)
{
    rpc_prepared prepared = query_prepare(L, true);
    interpreter *owner = interpreter_of(L);
    const cJSON *select = json_member(owner->script->call.params, "select");
    const ecs_world *world = owner->script->stage->world;
    size_t term_count = list_terms(world, prepared.query, NULL);
    loop *self = lua_newuserdatauv(L, sizeof *self + term_count * sizeof(loop_term), 0);
    size_t start = owner->loop_entities.count;
    *self = (loop){owner->calls,
                   start,
                   start,
                   start + query_match(L, prepared, UINT64_MAX, true),
                   select ? json_length(select) - 1 : 0,
                   term_count};
    list_terms(world, prepared.query, self->terms);
    for (size_t i = 0; i < term_count; i++)
        self->given_count += self->terms[i].is_given;
    luaL_setmetatable(L, loop_key);

    /* The fourth value of a `for` is closed however the loop ends. */
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, select ? step_selecting : step_plainly, 1);
    lua_pushnil(L);
    lua_pushnil(L);
    lua_rotate(L, -4, -1);
    return 4;
}

void loops_open(lua_State *L)
{
    push_sealed_metatable(L, (const luaL_Reg[]){{"__close", on_loop_closed}, {0}});
    lua_setfield(L, LUA_REGISTRYINDEX, loop_key);
}
