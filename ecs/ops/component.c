#include "ecs/ops/component.h"

#include "ecs/ops/defer.h"

ecs_status components_sort_into_scratch(ecs_world *world, const ecs_value *values, size_t count)
{
    u32_array *ids = &world->scratch.ids;
    ids->count = 0;
    if (!ARRAY_RESERVE(world->allocator, ids, count))
        return ECS_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        definition *type;
        ecs_status status =
            world_require_definition(world, values[i].component, ECS_COMPONENT, &type);
        if (status != ECS_OK)
            return status;
        ARRAY_APPEND(ids, values[i].component);
    }

    u32_sort(ids->items, count);
    for (size_t i = 1; i < count; i++) {
        if (ids->items[i] == ids->items[i - 1])
            return world_fail(world, ECS_ERR_INVALID, "%s is given twice",
                              registry_at(&world->definitions, ids->items[i])->name);
    }
    return ECS_OK;
}

static size_t size_of(const ecs_world *world, const ecs_value *value)
{
    return value->value ? registry_at(&world->definitions, value->component)->layout.size : 0;
}

bool components_stage(ecs_world *world, const ecs_value **values, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += size_of(world, &(*values)[i]);
    if (total == 0)
        return true;

    world_scratch *scratch = &world->scratch;
    if (!ARRAY_RESERVE(world->allocator, &scratch->values, count) ||
        !ARRAY_RESERVE(world->allocator, &scratch->value_bytes, total))
        return false;
    char *bytes = scratch->value_bytes.items;
    for (size_t i = 0; i < count; i++) {
        ecs_value staged = (*values)[i];
        size_t size = size_of(world, &staged);
        value_move(bytes, staged.value, size);
        scratch->values.items[i] = (ecs_value){staged.component, size ? bytes : NULL};
        bytes += size;
    }
    *values = scratch->values.items;
    return true;
}

/* Moves the entity to the table of the components that the scratch ids list from `first` on. */
static bool move_to_table(ecs_world *world, uint32_t slot, size_t first)
{
    const u32_array *ids = &world->scratch.ids;
    table *to = table_store_obtain(&world->tables, &world->definitions, ids->items + first,
                                   ids->count - first);
    if (!to || !table_reserve(world->allocator, to, 1) ||
        !log_reserve(world->allocator, &world->log, 1, 0))
        return false;
    table *from = world_table_of(world, slot);
    log_append(&world->log, log_departure(LOG_MOVE, slot, world_record(world, slot), from->count));
    table_store_note_use(&world->tables, from);
    table_transfer(&world->entities, from, to, to->count, slot);
    return true;
}

/* Appends to the scratch ids the union of those already there and the table's. */
static bool append_union(ecs_world *world, const table *rows)
{
    u32_array *ids = &world->scratch.ids;
    size_t count = ids->count;
    if (!ARRAY_RESERVE(world->allocator, ids, count + rows->column_count))
        return false;
    for (size_t given = 0, held = 0; given < count || held < rows->column_count;) {
        ecs_id next_given = given < count ? ids->items[given] : UINT32_MAX;
        ecs_id next_held = held < rows->column_count ? column_id(&rows->columns[held]) : UINT32_MAX;
        ARRAY_APPEND(ids, next_given < next_held ? next_given : next_held);
        given += next_given <= next_held;
        held += next_held <= next_given;
    }
    return true;
}

bool component_write(ecs_world *world, uint32_t slot, const ecs_value *value, bool is_new)
{
    const value_layout *layout = &registry_at(&world->definitions, value->component)->layout;
    void *cell = world_cell(world, slot, value->component);
    if (!is_new && (!value->value || value_equal(layout, cell, value->value)))
        return true;
    if (!log_reserve(world->allocator, &world->log, 1, layout->size))
        return false;

    log_entry entry = {
        .kind = is_new ? LOG_GAIN : LOG_SET, .definition = value->component, .slot = slot};
    const void *previous = NULL;
    if (is_new)
        log_append(&world->log, entry);
    else
        previous = log_append_saving(&world->log, entry, layout, cell);
    return value_fill(world->allocator, layout, cell, value->value, previous);
}

static ecs_status apply_set(ecs_world *world, write_request *request)
{
    const ecs_value *values = request->values;
    size_t count = request->count;
    uint32_t slot;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    if (status == ECS_OK)
        status = components_sort_into_scratch(world, values, count);
    if (status != ECS_OK)
        return status;

    const table *before = world_table_of(world, slot);
    bool gains = false;
    for (size_t i = 0; i < count; i++)
        gains |= !table_find_column(before, values[i].component);
    if ((gains || count > 1) && !components_stage(world, &values, count))
        return ECS_ERR_NO_MEMORY;
    if (gains && (!append_union(world, before) || !move_to_table(world, slot, count)))
        return ECS_ERR_NO_MEMORY;

    for (size_t i = 0; i < count; i++) {
        bool is_new = gains && !table_find_column(before, values[i].component);
        if (!component_write(world, slot, &values[i], is_new))
            return ECS_ERR_NO_MEMORY;
    }
    return ECS_OK;
}

ecs_status ecs_set_many(ecs_world *world, ecs_entity entity, const ecs_value *values, size_t count)
{
    return write_submit(world, &(write_request){.apply = apply_set,
                                                .shape = WRITE_SET,
                                                .entity = entity,
                                                .values = values,
                                                .count = count});
}

ecs_status ecs_set(ecs_world *world, ecs_entity entity, ecs_id component, const void *value)
{
    return ecs_set_many(world, entity, &(ecs_value){component, value}, 1);
}

bool component_log_loss(ecs_world *world, uint32_t slot, const table_column *cells)
{
    const value_layout *layout = &cells->component->layout;
    if (!log_reserve(world->allocator, &world->log, 1, layout->size))
        return false;
    log_entry entry = {.kind = LOG_LOSE, .definition = column_id(cells), .slot = slot};
    log_append_saving(&world->log, entry, layout,
                      table_cell(cells, world_record(world, slot)->row));
    return true;
}

ecs_status components_remove(ecs_world *world, uint32_t slot, const ecs_id *components,
                             size_t count)
{
    const table *rows = world_table_of(world, slot);
    u32_array *ids = &world->scratch.ids;
    ids->count = 0;
    if (!ARRAY_RESERVE(world->allocator, ids, count + rows->column_count))
        return ECS_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        ARRAY_APPEND(ids, components[i]);
    u32_sort(ids->items, count);

    size_t lost = 0;
    for (size_t i = 0; i < rows->column_count; i++) {
        ecs_id held = column_id(&rows->columns[i]);
        while (lost < count && ids->items[lost] < held)
            lost++;
        if (lost == count || ids->items[lost] != held)
            ARRAY_APPEND(ids, held);
        else if (!component_log_loss(world, slot, &rows->columns[i]))
            return ECS_ERR_NO_MEMORY;
    }
    bool keeps_all = ids->count - count == rows->column_count;
    return keeps_all || move_to_table(world, slot, count) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status apply_remove(ecs_world *world, write_request *request)
{
    uint32_t slot;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    definition *type;
    for (size_t i = 0; status == ECS_OK && i < request->count; i++)
        status = world_require_definition(world, request->components[i], ECS_COMPONENT, &type);
    if (status != ECS_OK)
        return status;
    return components_remove(world, slot, request->components, request->count);
}

ecs_status ecs_remove_many(ecs_world *world, ecs_entity entity, const ecs_id *components,
                           size_t count)
{
    return write_submit(world, &(write_request){.apply = apply_remove,
                                                .shape = WRITE_REMOVE,
                                                .entity = entity,
                                                .components = components,
                                                .count = count});
}

ecs_status ecs_remove(ecs_world *world, ecs_entity entity, ecs_id component)
{
    return ecs_remove_many(world, entity, &component, 1);
}

const void *ecs_get(const ecs_world *world, ecs_entity entity, ecs_id component)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    return slot == NO_SLOT ? NULL : world_cell(world, slot, component);
}
