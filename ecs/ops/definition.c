#include "ecs/ops/definition.h"

#include "ecs/change/transaction.h"
#include "ecs/ops/cleanup.h"
#include "ecs/ops/component.h"
#include "ecs/ops/edge.h"

static ecs_status check_identifier(ecs_world *world, const char *name)
{
    size_t length = 0;
    while (name && is_identifier_part(name[length]))
        length++;
    if (name && is_identifier_start(name[0]) && !name[length] && length <= ECS_MAX_NAME)
        return ECS_OK;
    return world_fail(world, ECS_ERR_INVALID,
                      "\"%.255s\" is not an identifier: use up to %d ASCII letters, digits and "
                      "underscores, not starting with a digit",
                      name ? name : "", ECS_MAX_NAME);
}

static ecs_status check_fields(ecs_world *world, const ecs_definition *wanted)
{
    if (wanted->field_count > ECS_MAX_FIELDS)
        return world_fail(world, ECS_ERR_LIMIT, "%s is past the limit of %d fields", wanted->name,
                          ECS_MAX_FIELDS);
    for (size_t i = 0; i < wanted->field_count; i++) {
        const ecs_field *field = &wanted->fields[i];
        ecs_status status = check_identifier(world, field->name);
        if (status != ECS_OK)
            return status;
        if (!ecs_type_name(field->type))
            return world_fail(world, ECS_ERR_INVALID, "field %s has no valid type", field->name);
        if (fields_find(wanted->fields, i, field->name))
            return world_fail(world, ECS_ERR_INVALID, "field %s is given twice", field->name);
    }
    return ECS_OK;
}

static const char *trait_fault(const ecs_definition *wanted)
{
    bool has_traits = wanted->exclusive || wanted->acyclic || wanted->symmetric ||
                      wanted->inverse || wanted->on_delete_target != ECS_REMOVE;
    if (wanted->kind != ECS_COMPONENT && wanted->kind != ECS_RELATION)
        return "is neither a component nor a relation";
    if (wanted->kind == ECS_COMPONENT && has_traits)
        return "is a component, and cannot have a relation's traits";
    if (wanted->on_delete != ECS_REMOVE && wanted->on_delete != ECS_DELETE)
        return "must have remove or delete as its on_delete";
    if ((unsigned)wanted->on_delete_target > ECS_RESTRICT)
        return "must have remove, delete or restrict as its on_delete_target";
    if (wanted->symmetric && wanted->acyclic)
        return "cannot be both symmetric and acyclic";
    if (wanted->symmetric && wanted->inverse)
        return "cannot both be symmetric and have an inverse";
    if (wanted->inverse && strcmp(wanted->inverse, wanted->name) == 0)
        return "cannot be its own inverse: make it symmetric instead";
    return NULL;
}

static ecs_status check(ecs_world *world, const ecs_definition *wanted)
{
    ecs_status status = check_identifier(world, wanted->name);
    if (status == ECS_OK && wanted->inverse)
        status = check_identifier(world, wanted->inverse);
    if (status != ECS_OK)
        return status;
    const char *fault = trait_fault(wanted);
    if (fault)
        return world_fail(world, ECS_ERR_INVALID, "%s %s", wanted->name, fault);
    return check_fields(world, wanted);
}

static log_entry entry_for(log_kind kind, const definition *declared)
{
    return (log_entry){.kind = (uint8_t)kind, .definition = declared->view.id, .slot = NO_SLOT};
}

static bool is_unused(const registry *known, ecs_id id)
{
    return id >= known->by_id.count || !registry_at(known, id);
}

static ecs_status create(ecs_world *world, const ecs_definition *wanted, ecs_id id,
                         ecs_id inverse_id)
{
    registry *known = &world->definitions;
    if (wanted->inverse && registry_find(known, wanted->inverse))
        return world_fail(world, ECS_ERR_CONFLICT, "the inverse name %s is already defined",
                          wanted->inverse);
    if (id == 0) {
        id = registry_unused_id(known, 0);
        inverse_id = wanted->inverse ? registry_unused_id(known, id) : 0;
    }
    if (size_max(id, inverse_id) > ECS_MAX_DEFINITIONS)
        return world_fail(world, ECS_ERR_LIMIT, "the limit of %d definitions is reached",
                          ECS_MAX_DEFINITIONS);
    if (id == inverse_id || !is_unused(known, id) || !is_unused(known, inverse_id) ||
        (wanted->inverse && inverse_id == 0))
        return world_fail(world, ECS_ERR_CONFLICT, "the id of %s is in use", wanted->name);

    if (!log_reserve(world->allocator, &world->log, 1, 0))
        return ECS_ERR_NO_MEMORY;
    const definition *declared = registry_add(known, wanted, id, inverse_id);
    if (!declared)
        return ECS_ERR_NO_MEMORY;
    log_append(&world->log, entry_for(LOG_DEFINE, declared));
    return ECS_OK;
}

static const char *trait_difference(const ecs_definition *held, const ecs_definition *wanted)
{
    if (held->inverse_of)
        return "as another relation's inverse";
    if (held->kind != wanted->kind)
        return held->kind == ECS_COMPONENT ? "as a component" : "as a relation";
    if (held->exclusive != wanted->exclusive)
        return held->exclusive ? "as exclusive" : "as not exclusive";
    if (held->acyclic != wanted->acyclic)
        return held->acyclic ? "as acyclic" : "as not acyclic";
    if (held->symmetric != wanted->symmetric)
        return held->symmetric ? "as symmetric" : "as not symmetric";
    if (held->on_delete != wanted->on_delete)
        return "with another on_delete";
    if (held->on_delete_target != wanted->on_delete_target)
        return "with another on_delete_target";
    if (strcmp(held->inverse ? held->inverse : "", wanted->inverse ? wanted->inverse : "") != 0)
        return held->inverse ? "with another inverse" : "with no inverse";
    return NULL;
}

static bool reserve_wider_columns(ecs_world *world, definition *declared)
{
    size_t size = declared->layout.size;
    LIST_EACH (node, &declared->columns) {
        table_column *values = CONTAINER_OF(node, table_column, siblings);
        if (!column_reserve(world->allocator, &values->cells, values->owner->capacity * size))
            return false;
    }
    edge_values *values = &declared->edges.values;
    return column_reserve(world->allocator, &values->cells, values->keys.capacity * size);
}

static ecs_status extend(ecs_world *world, definition *declared, const ecs_definition *wanted)
{
    if (world->is_in_hooks)
        return world_fail(world, ECS_ERR_BUSY, "a hook cannot add fields to %s", declared->name);
    value_layout *layout = &declared->layout;
    size_t old_count = layout->fields.count;
    bool has_room = log_reserve(world->allocator, &world->log, 1, 0);
    for (size_t i = 0; has_room && i < wanted->field_count; i++) {
        if (!fields_find(layout->fields.items, old_count, wanted->fields[i].name))
            has_room = layout_append(world->allocator, layout, &wanted->fields[i]);
    }
    has_room = has_room && reserve_wider_columns(world, declared);
    if (!has_room)
        layout_truncate(world->allocator, layout, old_count);
    definition_publish_layout(declared);
    if (!has_room)
        return ECS_ERR_NO_MEMORY;

    LIST_EACH (node, &declared->columns) {
        table_column *values = CONTAINER_OF(node, table_column, siblings);
        column_widen(&values->cells, values->owner->count, layout, old_count);
        column_follow_layout(values);
    }
    edge_values *values = &declared->edges.values;
    column_widen(&values->cells, values->keys.count, layout, old_count);
    log_entry entry = entry_for(LOG_EXTEND, declared);
    entry.field_count = (uint16_t)old_count;
    log_append(&world->log, entry);
    return ECS_OK;
}

static ecs_status redefine(ecs_world *world, definition *declared, const ecs_definition *wanted)
{
    const ecs_definition *held = &declared->view;
    const char *difference = trait_difference(held, wanted);
    if (difference)
        return world_fail(world, ECS_ERR_CONFLICT, "%s is already defined %s", held->name,
                          difference);

    size_t shared = 0;
    for (size_t i = 0; i < wanted->field_count; i++) {
        const ecs_field *field =
            fields_find(held->fields, held->field_count, wanted->fields[i].name);
        if (field && field->type != wanted->fields[i].type)
            return world_fail(world, ECS_ERR_CONFLICT, "%s.%s is already defined as %s", held->name,
                              field->name, ecs_type_name(field->type));
        shared += field != NULL;
    }
    if (shared == wanted->field_count)
        return ECS_OK;
    if (shared < held->field_count)
        return world_fail(world, ECS_ERR_CONFLICT,
                          "%s is already defined with other fields: to add fields, list the "
                          "present ones too",
                          held->name);
    return extend(world, declared, wanted);
}

ecs_status definition_apply(ecs_world *world, const ecs_definition *wanted, ecs_id id,
                            ecs_id inverse_id)
{
    ecs_status status = check(world, wanted);
    if (status != ECS_OK)
        return status;
    definition *held = registry_find(&world->definitions, wanted->name);
    return held ? redefine(world, held, wanted) : create(world, wanted, id, inverse_id);
}

ecs_status ecs_define(ecs_world *world, const ecs_definition *wanted, ecs_id *id)
{
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    if (status == ECS_OK)
        status = definition_apply(world, wanted, 0, 0);
    ecs_id defined = status == ECS_OK ? ecs_definition_find(world, wanted->name)->id : 0;
    status = write_end(world, write, status);
    if (id)
        *id = status == ECS_OK ? defined : 0;
    return status;
}

static ecs_status remove_from_holders(ecs_world *world, definition *declared)
{
    LIST_EACH (node, &declared->columns) {
        const table *rows = CONTAINER_OF(node, table_column, siblings)->owner;
        for (uint32_t row = rows->count; row-- > 0;) {
            if (!component_remove(world, table_slots(rows)[row], declared->view.id))
                return ECS_ERR_NO_MEMORY;
        }
    }
    const u32_array *sources = &declared->edges.rosters[SIDE_OUT];
    for (size_t i = 0; i < sources->count; i++) {
        if (!edge_unlink_all(world, &world->log, declared, sources->items[i], SIDE_OUT))
            return ECS_ERR_NO_MEMORY;
    }
    return ECS_OK;
}

ecs_status definition_delete(ecs_world *world, ecs_id id, size_t *deleted)
{
    const definition *name = registry_get(&world->definitions, id);
    if (!name)
        return world_report(world, ECS_ERR_NO_DEFINITION);
    if (id == ECS_CHILD_OF)
        return world_fail(world, ECS_ERR_CONFLICT, "%s is built in and cannot be deleted",
                          name->name);

    definition *declared = name->declared;
    ecs_status status = deleted && declared->view.on_delete == ECS_DELETE
                            ? cleanup_delete_holders(world, declared, deleted)
                            : remove_from_holders(world, declared);
    if (status != ECS_OK)
        return status;
    if (!log_reserve(world->allocator, &world->log, 1, 0))
        return ECS_ERR_NO_MEMORY;
    registry_set_deleted(&world->definitions, declared, true);
    log_append(&world->log, entry_for(LOG_UNDEFINE, declared));
    return ECS_OK;
}

ecs_status ecs_undefine(ecs_world *world, ecs_id id, size_t *deleted)
{
    size_t count = 0;
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    if (status == ECS_OK)
        status = definition_delete(world, id, &count);
    status = write_end(world, write, status);
    if (deleted)
        *deleted = status == ECS_OK ? count : 0;
    return status;
}

static const ecs_definition *view_of(const definition *found)
{
    return found ? &found->view : NULL;
}

const ecs_definition *ecs_definition_get(const ecs_world *world, ecs_id id)
{
    return view_of(registry_get(&world->definitions, id));
}

const ecs_definition *ecs_definition_find(const ecs_world *world, const char *name)
{
    return view_of(registry_find(&world->definitions, name));
}

const ecs_definition *ecs_definition_next(const ecs_world *world, ecs_id after)
{
    return view_of(registry_next(&world->definitions, after));
}
