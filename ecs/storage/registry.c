#include "ecs/storage/registry.h"

definition *registry_find(const registry *known, const char *name)
{
    char *found = map_find_name(&known->by_name, name);
    return found ? CONTAINER_OF(found, definition, name) : NULL;
}

definition *registry_next(const registry *known, ecs_id after)
{
    for (size_t id = (size_t)after + 1; id < known->by_id.count; id++) {
        definition *found = registry_get(known, (ecs_id)id);
        if (found)
            return found;
    }
    return NULL;
}

static ecs_id first_gap(const registry *known, ecs_id id)
{
    while (id < known->by_id.count && registry_at(known, id))
        id++;
    return id;
}

ecs_id registry_unused_id(registry *known, ecs_id after)
{
    known->no_gap_before = first_gap(known, (ecs_id)size_max(known->no_gap_before, 1));
    return first_gap(known, (ecs_id)size_max(known->no_gap_before, after + 1));
}

void definition_publish_layout(definition *declared)
{
    for (definition *name = declared; name; name = name->inverse) {
        name->view.fields = declared->layout.fields.items;
        name->view.field_count = declared->layout.fields.count;
        name->view.size = declared->layout.size;
    }
}

bool definition_has_hooks(const definition *subject)
{
    const ecs_hooks *hooks = &subject->hooks;
    return hooks->on_add || hooks->on_set || hooks->on_remove || hooks->on_target_removed;
}

void registry_set_hooks(registry *known, definition *subject, ecs_hooks hooks)
{
    known->hooked -= definition_has_hooks(subject);
    subject->hooks = hooks;
    known->hooked += definition_has_hooks(subject);
}

static definition *create(const ecs_allocator *allocator, const ecs_definition *description,
                          ecs_id id)
{
    definition *created = memory_named(allocator, offsetof(definition, name), description->name);
    if (!created)
        return NULL;
    created->view = *description;
    created->view.name = created->name;
    created->view.id = id;
    created->view.inverse_of = 0;
    created->layout.is_plain = true;
    created->declared = created;
    created->edges = (graph){.relation = id,
                             .symmetric = description->symmetric,
                             .is_many_to_one = description->exclusive && !description->symmetric};
    list_init(&created->columns);
    return created;
}

static void destroy(const ecs_allocator *allocator, definition *declared)
{
    graph_clear(allocator, &declared->edges, &declared->layout);
    layout_truncate(allocator, &declared->layout, 0);
    memory_free_named(allocator, declared->inverse, offsetof(definition, name));
    memory_free_named(allocator, declared, offsetof(definition, name));
}

static bool add_inverse(const ecs_allocator *allocator, definition *declared, ecs_id id)
{
    ecs_definition description = {.kind = ECS_RELATION, .name = declared->view.inverse};
    definition *inverse = create(allocator, &description, id);
    if (!inverse)
        return false;
    inverse->declared = declared;
    inverse->view.inverse_of = declared->view.id;
    declared->inverse = inverse;
    declared->view.inverse = inverse->name;
    return true;
}

definition *registry_add(registry *known, const ecs_definition *description, ecs_id id,
                         ecs_id inverse_id)
{
    const ecs_allocator *allocator = known->allocator;
    size_t count = size_max(known->by_id.count, size_max(id, inverse_id) + 1);
    if (!ARRAY_RESERVE(allocator, &known->by_id, count - known->by_id.count) ||
        !map_reserve(allocator, &known->by_name, 2))
        return NULL;
    definition *declared = create(allocator, description, id);
    if (!declared)
        return NULL;

    bool is_whole = !description->inverse || add_inverse(allocator, declared, inverse_id);
    for (size_t i = 0; is_whole && i < description->field_count; i++)
        is_whole = layout_append(allocator, &declared->layout, &description->fields[i]);
    if (!is_whole) {
        destroy(allocator, declared);
        return NULL;
    }

    while (known->by_id.count < count)
        ARRAY_APPEND(&known->by_id, NULL);
    for (definition *name = declared; name; name = name->inverse)
        known->by_id.items[name->view.id] = name;
    definition_publish_layout(declared);
    registry_set_deleted(known, declared, false);
    return declared;
}

void registry_set_deleted(registry *known, definition *declared, bool is_deleted)
{
    for (definition *name = declared; name; name = name->inverse) {
        name->is_deleted = is_deleted;
        if (is_deleted)
            map_remove_name(&known->by_name, name->name);
        else
            map_insert_name(&known->by_name, name->name);
    }
}

void registry_free(registry *known, definition *declared)
{
    ECS_ASSERT(declared && declared->declared == declared);
    for (definition *name = declared; name; name = name->inverse) {
        registry_set_hooks(known, name, (ecs_hooks){0});
        known->by_id.items[name->view.id] = NULL;
        known->no_gap_before = (ecs_id)size_min(known->no_gap_before, name->view.id);
    }
    destroy(known->allocator, declared);
}

void registry_clear(registry *known)
{
    for (ecs_id id = 0; id < known->by_id.count; id++) {
        if (registry_at(known, id))
            registry_free(known, registry_at(known, id)->declared);
    }
    ARRAY_CLEAR(known->allocator, &known->by_id);
    map_clear(known->allocator, &known->by_name);
}
