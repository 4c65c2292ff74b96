#include "ecs/ops/component.h"

#include "ecs/ops/defer.h"

ecs_id *components_room(ecs_world *world, size_t count, ecs_id *one)
{
    if (count <= 1)
        return one;
    u32_array *ids = &world->scratch.ids;
    return ARRAY_RESERVE(world->allocator, ids, count) ? ids->items : NULL;
}

ecs_status components_sort(ecs_world *world, const ecs_value *values, size_t count, ecs_id *ids)
{
    for (size_t i = 0; i < count; i++) {
        definition *type;
        ecs_status status =
            world_require_definition(world, values[i].component, ECS_COMPONENT, &type);
        if (status != ECS_OK)
            return status;
        ids[i] = values[i].component;
    }

    u32_sort(ids, count);
    for (size_t i = 1; i < count; i++) {
        if (ids[i] == ids[i - 1])
            return world_fail(world, ECS_ERR_INVALID, "%s is given twice",
                              registry_at(&world->definitions, ids[i])->name);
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

static bool have_text(const ecs_world *world, const ecs_value *values, size_t count)
{
    bool has_text = false;
    for (size_t i = 0; i < count; i++)
        has_text |= registry_at(&world->definitions, values[i].component)->layout.has_text;
    return has_text;
}

/* The table that toggling these components leads to, with room for a row; or NULL. */
static table *prepare_move(ecs_world *world, const table *from, const ecs_id *ids, size_t count)
{
    table *to = table_store_toggle(&world->tables, &world->definitions, from, ids, count);
    return to && table_reserve(world->allocator, to, 1) ? to : NULL;
}

/* The log has room for it. */
static void move(ecs_world *world, change_log *log, uint32_t slot, table *from, table *to)
{
    log_entry entry = log_departure(LOG_MOVE, slot, world_record(world, slot), from->count);
    table_store_note_use(&world->tables, from);
    table_transfer(&world->entities, from, to, to->count, slot);
    entry.flags = table_is_slack(from) ? LOG_WANTS_TIDYING : 0;
    write_record(world, log, entry);
}

static bool write_value(ecs_world *world, change_log *log, const table *rows, uint32_t slot,
                        const ecs_value *value, bool is_new)
{
    const table_column *values = table_find_column(rows, value->component);
    ECS_ASSERT(values);
    const value_layout *layout = &values->component->layout;
    void *cell = table_cell(values, world_record(world, slot)->row);
    if (!is_new && (!value->value || value_equal(layout, cell, value->value)))
        return true;
    if (!write_reserve(world, log, 1, layout->size))
        return false;

    log_entry entry = {.definition = value->component, .slot = slot};
    const void *previous = NULL;
    if (is_new) {
        entry.kind = LOG_GAIN;
        write_record(world, log, entry);
    } else {
        entry.kind = LOG_SET;
        previous = write_record_loss(world, log, entry, layout, cell);
    }
    return value_fill(world->allocator, layout, cell, value->value, previous);
}

bool component_write(ecs_world *world, uint32_t slot, const ecs_value *value, bool is_new)
{
    return write_value(world, &world->log, world_table_of(world, slot), slot, value, is_new);
}

/* Keeps those of the sorted ids that the table lacks, and counts them. */
static size_t keep_absent(ecs_id *ids, size_t count, const table *rows)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!table_find_column(rows, ids[i]))
            ids[kept++] = ids[i];
    }
    return kept;
}

HOT_PATH static ecs_status apply_set(ecs_world *world, change_log *log, write_request *request)
{
    const ecs_value *values = request->values;
    size_t count = request->count;
    uint32_t slot;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    if (status != ECS_OK)
        return status;
    ecs_id one;
    ecs_id *ids = components_room(world, count, &one);
    status = ids ? components_sort(world, values, count, ids) : ECS_ERR_NO_MEMORY;
    if (status != ECS_OK)
        return status;
    if (!log && have_text(world, values, count))
        return write_logged_after_all(world, request);

    table *before = world_table_of(world, slot);
    size_t gains = keep_absent(ids, count, before);
    if ((gains > 0 || count > 1) && !components_stage(world, &values, count))
        return ECS_ERR_NO_MEMORY;
    table *after = before;
    if (gains > 0) {
        after = prepare_move(world, before, ids, gains);
        if (!after || !write_reserve(world, log, 1, 0))
            return ECS_ERR_NO_MEMORY;
        move(world, log, slot, before, after);
    }

    for (size_t i = 0; i < count; i++) {
        bool is_new =
            gains == count || (gains > 0 && !table_find_column(before, values[i].component));
        if (!write_value(world, log, after, slot, &values[i], is_new))
            return ECS_ERR_NO_MEMORY;
    }
    return ECS_OK;
}

HOT_PATH ecs_status ecs_set_many(ecs_world *world, ecs_entity entity, const ecs_value *values,
                                 size_t count)
{
    return write_submit(world, &(write_request){.apply = apply_set,
                                                .shape = WRITE_SET,
                                                .entity = entity,
                                                .values = values,
                                                .count = count});
}

HOT_PATH ecs_status ecs_set(ecs_world *world, ecs_entity entity, ecs_id component,
                            const void *value)
{
    return ecs_set_many(world, entity, &(ecs_value){component, value}, 1);
}

bool component_record_loss(ecs_world *world, change_log *log, uint32_t slot,
                           const table_column *cells)
{
    const value_layout *layout = &cells->component->layout;
    if (!write_reserve(world, log, 2, layout->size)) /* one is for the entity's departure */
        return false;
    log_entry entry = {.kind = LOG_LOSE, .definition = column_id(cells), .slot = slot};
    write_record_loss(world, log, entry, layout, table_cell(cells, world_record(world, slot)->row));
    return true;
}

/* Lists in `ids`, sorted and distinct, those of the components that the table has. */
static size_t list_present(const table *rows, const ecs_id *components, size_t count, ecs_id *ids)
{
    for (size_t i = 0; i < count; i++)
        ids[i] = components[i];
    u32_sort(ids, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if ((kept == 0 || ids[kept - 1] != ids[i]) && table_find_column(rows, ids[i]))
            ids[kept++] = ids[i];
    }
    return kept;
}

ecs_status components_remove(ecs_world *world, change_log *log, uint32_t slot,
                             const ecs_id *components, size_t count)
{
    table *before = world_table_of(world, slot);
    ecs_id one;
    ecs_id *ids = components_room(world, count, &one);
    if (!ids)
        return ECS_ERR_NO_MEMORY;
    size_t losses = list_present(before, components, count, ids);
    if (losses == 0)
        return ECS_OK;
    table *after = prepare_move(world, before, ids, losses);
    if (!after)
        return ECS_ERR_NO_MEMORY;
    for (size_t i = 0; i < losses; i++) {
        const table_column *cells = table_find_column(before, ids[i]);
        ECS_ASSERT(cells);
        if (!component_record_loss(world, log, slot, cells))
            return ECS_ERR_NO_MEMORY;
    }
    move(world, log, slot, before, after);
    return ECS_OK;
}

HOT_PATH static ecs_status apply_remove(ecs_world *world, change_log *log, write_request *request)
{
    uint32_t slot;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    definition *type;
    for (size_t i = 0; status == ECS_OK && i < request->count; i++)
        status = world_require_definition(world, request->components[i], ECS_COMPONENT, &type);
    if (status != ECS_OK)
        return status;
    return components_remove(world, log, slot, request->components, request->count);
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

SIDE_PATH HOT_PATH ecs_status ecs_remove(ecs_world *world, ecs_entity entity, ecs_id component)
{
    return ecs_remove_many(world, entity, &component, 1);
}

HOT_PATH const void *ecs_get(const ecs_world *world, ecs_entity entity, ecs_id component)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    return slot == NO_SLOT ? NULL : world_cell(world, slot, component);
}
