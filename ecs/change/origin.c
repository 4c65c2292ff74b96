#include "ecs/change/origin.h"

#include "ecs/base/hash.h"
#include "ecs/change/columns.h"

typedef struct {
    const ecs_world *world;
    origin_request request;
    size_t *origins;
    hash_map wanted; /* the positions of the changes, by key_of() */
} tracer;

/* An edge has the same key from either end. With no type, it is that of the entity's spawn. */
static uint64_t key_of(const definition *type, ecs_entity entity, ecs_entity target)
{
    bool is_reversed = type && (type->view.symmetric ? entity > target : type->declared != type);
    uint64_t words[] = {is_reversed ? target : entity, is_reversed ? entity : target,
                        type ? type->declared->view.id : 0};
    return hash_bytes(words, sizeof words, 0) | 1;
}

static bool list_wanted(tracer *self)
{
    if (!map_reserve(self->world->allocator, &self->wanted, self->request.count * 2))
        return false;
    for (size_t i = 0; i < self->request.count; i++) {
        const ecs_change *change = &self->request.changes[i];
        uint64_t key = key_of(definition_of(change->definition), change->entity, change->target);
        map_insert(&self->wanted, key)->number = i;
        if (change->kind == ECS_CHANGE_ADD && !change->target)
            map_insert(&self->wanted, key_of(NULL, change->entity, 0))->number = i;
        self->origins[i] = SIZE_MAX;
    }
    return true;
}

/* A write that found the value as it was to end up, as one of a whole column may, is passed over.
 */
static bool may_be_origin(const ecs_world *world, const log_entry *entry, const ecs_change *change)
{
    if (entry->kind != LOG_SET && entry->kind != LOG_EDGE_SET)
        return true;
    const value_layout *layout = &definition_of(change->definition)->declared->layout;
    return change->kind == ECS_CHANGE_SET &&
           (entry->field_count != layout->fields.count ||
            !value_equal(layout, log_saved_value(&world->log, entry), change->after));
}

static void consider(tracer *self, const log_entry *entry, size_t index)
{
    const ecs_world *world = self->world;
    if (entry->kind > LOG_UNLINK && entry->kind != LOG_SPAWN)
        return;
    const definition *type =
        entry->kind == LOG_SPAWN ? NULL : registry_at(&world->definitions, entry->definition);
    bool is_edge = type && type->view.kind == ECS_RELATION;
    uint64_t key = key_of(type, handle_at(&world->entities, entry->slot),
                          is_edge ? handle_at(&world->entities, entry->other) : 0);
    for (const map_entry *found = map_find(&self->wanted, key); found;
         found = map_find_next(&self->wanted, found)) {
        if (may_be_origin(world, entry, &self->request.changes[found->number]))
            self->origins[found->number] = index;
    }
}

static bool is_hooked(void *context, const ecs_definition *component)
{
    (void)context;
    return definition_has_hooks(definition_of(component));
}

/* `rows` is the same stretch of the log, with a set for each row of each hooked column. */
static void trace(tracer *self, const log_entry *rows)
{
    const ecs_world *world = self->world;
    for (size_t index = self->request.start; index < self->request.end; index++) {
        const log_entry *entry = &world->log.entries.items[index];
        bool is_expanded =
            entry->kind == LOG_COLUMN &&
            definition_has_hooks(registry_at(&world->definitions, entry->definition));
        for (uint32_t left = is_expanded ? entry->position : 1; left > 0; left--)
            consider(self, rows++, index);
    }
}

bool origins_find(const ecs_world *world, origin_request request, size_t *origins)
{
    tracer self = {world, request};
    self.origins = origins;
    log_entry_array expanded = {0};
    bool succeeded =
        list_wanted(&self) && columns_expand(world, request.start, is_hooked, NULL, &expanded);
    if (succeeded)
        trace(&self, expanded.count ? expanded.items : world->log.entries.items + request.start);
    ARRAY_CLEAR(world->allocator, &expanded);
    map_clear(world->allocator, &self.wanted);
    return succeeded;
}
