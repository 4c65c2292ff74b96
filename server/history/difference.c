/* The events that turn one world's entities into another's.
 *
 * Two passes go through the earlier world for what is gone, and two through the later one for what
 * is new or altered. In that order, no event speaks of an entity that a replica would lack. */
#include "server/history/difference.h"

#include "ecs/base/array.h"
#include "protocol/event.h"
#include "protocol/json_write.h"
#include "protocol/value.h"

enum {
    EVENT_KINDS = ECS_CHANGE_REMOVE + 1,
};

/* A definition, and its twin in the other world. */
typedef struct {
    const ecs_definition *type; /* NULL if the id is not in use */
    const ecs_definition *twin; /* or NULL */
    bool has_same_fields;
    uint64_t counts[EVENT_KINDS];
} pairing;

/* One world, as it stands to the other. */
typedef struct {
    ecs_world *world;
    const ecs_world *other;
    ARRAY(pairing) pairings; /* by id */
} side;

typedef struct {
    difference_request request;
    ecs_buffer *out;
    side earlier;
    side later;
    uint64_t counts[EVENT_KINDS];
    uint64_t total;
    ecs_buffer scratch;
    bool has_failed;

    /* The pass that is under way. */
    side *here;
    ecs_change_kind lack; /* the event for what the other world lacks */
    ecs_entity entity;
} comparison;

/* A name that has gone over to another kind of definition, or to an inverse, has no twin. */
static pairing pair(const ecs_definition *type, const ecs_world *other)
{
    const ecs_definition *twin = ecs_definition_find(other, type->name);
    if (!twin || twin->kind != type->kind || twin->inverse_of)
        return (pairing){type};
    return (pairing){type, twin, have_same_fields(type, twin)};
}

static bool pair_all(side *self)
{
    for (const ecs_definition *type = ecs_definition_next(self->world, 0); type;
         type = ecs_definition_next(self->world, type->id)) {
        if (!ARRAY_RESERVE(NULL, &self->pairings, type->id + 1 - self->pairings.count))
            return false;
        while (self->pairings.count < type->id)
            ARRAY_APPEND(&self->pairings, (pairing){0});
        ARRAY_APPEND(&self->pairings, pair(type, self->other));
    }
    return true;
}

static pairing *pairing_of(const comparison *self, const ecs_definition *type)
{
    return &self->here->pairings.items[type->id];
}

static void report(comparison *self, ecs_change change)
{
    self->counts[change.kind]++;
    if (change.definition)
        pairing_of(self, change.definition)->counts[change.kind]++;
    if (self->total++ >= self->request.most_events)
        return;
    ecs_buffer *out = self->out;
    json_item(out);
    rpc_event_begin(out, &change);
    const char *name = ecs_name(self->here->world, change.entity);
    if (name)
        json_text_member(out, "name", name);
    if (change.definition && change.kind == ECS_CHANGE_SET) {
        json_key(out, "before");
        rpc_value_write(out, pairing_of(self, change.definition)->twin, change.before);
    }
    json_close(out, '}');
}

/* Values whose bytes differ are compared as JSON, as it may be only their layouts or the addresses
 * of their texts that do. */
static bool are_equal(comparison *self, const pairing *types, const void *value,
                      const void *twin_value)
{
    size_t size = types->type->size;
    if (types->has_same_fields && (size == 0 || memcmp(value, twin_value, size) == 0))
        return true;
    ecs_buffer *both = &self->scratch;
    buffer_truncate(both, 0);
    rpc_value_write(both, types->type, value);
    size_t half = both->size;
    rpc_value_write(both, types->twin, twin_value);
    self->has_failed |= both->failed;
    return both->failed ||
           (both->size == 2 * half && memcmp(both->data, both->data + half, half) == 0);
}

/* Of a component, or of an edge if `target` is not 0. NULL if the other world lacks it. */
static const void *find_twin_value(const comparison *self, const pairing *types, ecs_entity target)
{
    const ecs_world *other = self->here->other;
    if (!types->twin)
        return NULL;
    return target ? ecs_edge_get(other, self->entity, types->twin->id, target)
                  : ecs_get(other, self->entity, types->twin->id);
}

static void compare_value(void *context, const ecs_definition *type, ecs_entity target,
                          const void *value)
{
    comparison *self = context;
    if (type->inverse_of)
        return;
    const pairing *types = pairing_of(self, type);
    const void *twin_value = find_twin_value(self, types, target);
    ecs_change change = {self->lack, .entity = self->entity, .target = target, .definition = type};
    if (self->lack == ECS_CHANGE_REMOVE) {
        if (twin_value)
            return;
        change.before = value;
        change.target_deleted = target && !ecs_is_alive(self->here->other, target);
    } else {
        if (twin_value && are_equal(self, types, value, twin_value))
            return;
        change.kind = twin_value ? ECS_CHANGE_SET : ECS_CHANGE_ADD;
        change.before = twin_value;
        change.after = value;
    }
    report(self, change);
}

static void compare_component(void *context, const ecs_definition *type, const void *value)
{
    compare_value(context, type, 0, value);
}

static bool compare_rows(void *context, const ecs_entity *entities, size_t count)
{
    comparison *self = context;
    ecs_row_visitor visitor = {compare_component, compare_value, self};
    for (size_t i = 0; i < count; i++) {
        self->entity = entities[i];
        self->has_failed |= ecs_entity_row(self->here->world, entities[i], &visitor) != ECS_OK;
    }
    return !self->has_failed;
}

static bool compare_lives(void *context, const ecs_entity *entities, size_t count)
{
    comparison *self = context;
    for (size_t i = 0; i < count; i++) {
        if (!ecs_is_alive(self->here->other, entities[i]))
            report(self, (ecs_change){self->lack, .entity = entities[i]});
    }
    return true;
}

static void run_pass(comparison *self, side *here, ecs_entities_visitor compare,
                     ecs_change_kind lack)
{
    self->here = here;
    self->lack = lack;
    if (self->has_failed)
        return;
    if (self->request.only) {
        if (ecs_is_alive(here->world, self->request.only))
            compare(self, &self->request.only, 1);
        return;
    }
    ecs_query *everything;
    if (ecs_query_create(here->world, "", &everything) != ECS_OK ||
        ecs_query_each(everything, NULL, compare, self) != ECS_OK)
        self->has_failed = true;
    ecs_query_destroy(everything);
}

static void write_events(comparison *self)
{
    json_open_member(self->out, "events", '[');
    run_pass(self, &self->earlier, compare_rows, ECS_CHANGE_REMOVE);
    run_pass(self, &self->earlier, compare_lives, ECS_CHANGE_DELETE);
    run_pass(self, &self->later, compare_lives, ECS_CHANGE_SPAWN);
    run_pass(self, &self->later, compare_rows, ECS_CHANGE_ADD);
    json_close(self->out, ']');
}

static void write_counts(const comparison *self)
{
    json_open_member(self->out, "counts", '{');
    for (ecs_change_kind kind = 0; kind < COUNT_OF(self->counts); kind++)
        json_count_member(self->out, rpc_event_name(kind), self->counts[kind]);
    json_close(self->out, '}');
}

static void write_tallies(ecs_buffer *out, const side *counted, ecs_change_kind kind)
{
    for (size_t id = 0; id < counted->pairings.count; id++) {
        const pairing *types = &counted->pairings.items[id];
        if (types->counts[kind] == 0)
            continue;
        json_open_item(out, '{');
        json_text_member(out, "event", rpc_event_name(kind));
        json_text_member(out, "definition", types->type->name);
        json_count_member(out, "count", types->counts[kind]);
        json_close(out, '}');
    }
}

/* The first events of a large difference are all of one kind, and say little of the rest. */
static void write_breakdown(const comparison *self)
{
    json_open_member(self->out, "breakdown", '[');
    write_tallies(self->out, &self->earlier, ECS_CHANGE_REMOVE);
    write_tallies(self->out, &self->later, ECS_CHANGE_ADD);
    write_tallies(self->out, &self->later, ECS_CHANGE_SET);
    json_close(self->out, ']');
}

bool difference_write_entities(difference_request request, ecs_buffer *out)
{
    comparison self = {request, out, .earlier = {request.before, request.after},
                       .later = {request.after, request.before}};
    self.has_failed = !pair_all(&self.earlier) || !pair_all(&self.later);
    write_events(&self);
    write_counts(&self);
    if (self.total > request.most_events)
        write_breakdown(&self);
    ARRAY_CLEAR(NULL, &self.earlier.pairings);
    ARRAY_CLEAR(NULL, &self.later.pairings);
    ecs_buffer_clear(&self.scratch);
    return !self.has_failed;
}
