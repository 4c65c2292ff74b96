#include "ecs/ops/component.h"

#include "ecs/ops/defer.h"
#include "ecs/ops/move.h"

ecs_id *components_room(ecs_world *world, size_t count)
{
    u32_array *ids = &world->scratch.ids;
    return ARRAY_RESERVE(world->allocator, ids, size_max(count, 1)) ? ids->items : NULL;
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

static bool write_value(ecs_world *world, change_log *log, uint32_t slot, const table_column *cells,
                        const void *value, bool is_new)
{
    const value_layout *layout = &cells->component->layout;
    void *cell = table_cell(cells, world_record(world, slot)->row);
    if (!is_new && (!value || value_equal(layout, cell, value)))
        return true;
    if (!write_reserve(world, log, 1, layout->size))
        return false;

    log_entry entry = {.definition = column_id(cells), .slot = slot};
    const void *previous = NULL;
    if (is_new) {
        entry.kind = LOG_GAIN;
        write_record(world, log, entry);
    } else {
        entry.kind = LOG_SET;
        previous = write_record_loss(world, log, entry, layout, cell);
    }
    return value_fill(world->allocator, layout, cell, value, previous);
}

bool component_write(ecs_world *world, uint32_t slot, const ecs_value *value)
{
    return write_value(world, &world->log, slot, world_column_of(world, slot, value->component),
                       value->value, false);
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

SIDE_PATH HOT_PATH static ecs_status set_many(ecs_world *world, change_log *log,
                                              write_request *request)
{
    const ecs_value *values = request->values;
    size_t count = request->count;
    uint32_t slot;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    if (status != ECS_OK)
        return status;
    ecs_id *ids = components_room(world, count);
    status = ids ? components_sort(world, values, count, ids) : ECS_ERR_NO_MEMORY;
    if (status != ECS_OK)
        return status;
    const table *rows = world_table_of(world, slot);
    if (!log && (have_text(world, values, count) || reshape_is_likely(rows)))
        return write_logged_after_all(world, request);

    size_t gains = keep_absent(ids, count, rows);
    if (!components_stage(world, &values, count) || !move_gaining(world, log, slot, ids, gains))
        return ECS_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        ecs_id id = values[i].component;
        bool is_new = gains == count || u32_sorted_has(ids, gains, id);
        if (!write_value(world, log, slot, world_column_of(world, slot, id), values[i].value,
                         is_new))
            return ECS_ERR_NO_MEMORY;
    }
    return ECS_OK;
}

HOT_PATH static ecs_status set_one(ecs_world *world, change_log *log, write_request *request)
{
    ecs_value value = request->values[0];
    uint32_t slot;
    definition *type;
    ecs_status status = world_require_slot(world, request->entity, &slot);
    if (status == ECS_OK)
        status = world_require_definition(world, value.component, ECS_COMPONENT, &type);
    if (status != ECS_OK)
        return status;
    if (!log && type->layout.has_text)
        return write_logged_after_all(world, request);

    const table *rows = world_table_of(world, slot);
    const table_column *cells = table_find_column(rows, value.component);
    if (!cells && !table_can_step(rows))
        return write_hand_over(world, log, request, set_many);
    bool succeeded = cells ? write_value(world, log, slot, cells, value.value, false)
                           : move_gaining_one(world, log, slot, value);
    return succeeded ? ECS_OK : ECS_ERR_NO_MEMORY;
}

SIDE_PATH HOT_PATH ecs_status ecs_set(ecs_world *world, ecs_entity entity, ecs_id component,
                                      const void *value)
{
    return write_submit(world, &(write_request){.apply = set_one,
                                                .shape = WRITE_SET,
                                                .entity = entity,
                                                .values = &(ecs_value){component, value},
                                                .count = 1});
}

ecs_status ecs_set_many(ecs_world *world, ecs_entity entity, const ecs_value *values, size_t count)
{
    if (count == 1)
        return ecs_set(world, entity, values->component, values->value);
    return write_submit(world, &(write_request){.apply = set_many,
                                                .shape = WRITE_SET,
                                                .entity = entity,
                                                .values = values,
                                                .count = count});
}

bool component_remove(ecs_world *world, uint32_t slot, ecs_id component)
{
    if (table_can_step(world_table_of(world, slot)))
        return move_losing_one(world, &world->log, slot, component);
    return move_losing(world, &world->log, slot, &component, 1);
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

static ecs_status check_removal(ecs_world *world, const write_request *request, uint32_t *slot)
{
    ecs_status status = world_require_slot(world, request->entity, slot);
    definition *type;
    for (size_t i = 0; status == ECS_OK && i < request->count; i++)
        status = world_require_definition(world, request->components[i], ECS_COMPONENT, &type);
    return status;
}

SIDE_PATH HOT_PATH static ecs_status remove_many(ecs_world *world, change_log *log,
                                                 write_request *request)
{
    uint32_t slot;
    ecs_status status = check_removal(world, request, &slot);
    if (status != ECS_OK)
        return status;
    const table *rows = world_table_of(world, slot);
    if (!log && reshape_is_likely(rows))
        return write_logged_after_all(world, request);
    ecs_id *ids = components_room(world, request->count);
    if (!ids)
        return ECS_ERR_NO_MEMORY;
    size_t losses = list_present(rows, request->components, request->count, ids);
    return move_losing(world, log, slot, ids, losses) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

HOT_PATH static ecs_status remove_one(ecs_world *world, change_log *log, write_request *request)
{
    ecs_id component = request->components[0];
    uint32_t slot;
    ecs_status status = check_removal(world, request, &slot);
    if (status != ECS_OK)
        return status;
    const table *rows = world_table_of(world, slot);
    if (!table_find_column(rows, component))
        return ECS_OK;
    if (!table_can_step(rows))
        return write_hand_over(world, log, request, remove_many);
    return move_losing_one(world, log, slot, component) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

SIDE_PATH HOT_PATH ecs_status ecs_remove(ecs_world *world, ecs_entity entity, ecs_id component)
{
    return write_submit(world, &(write_request){.apply = remove_one,
                                                .shape = WRITE_REMOVE,
                                                .entity = entity,
                                                .components = &component,
                                                .count = 1});
}

ecs_status ecs_remove_many(ecs_world *world, ecs_entity entity, const ecs_id *components,
                           size_t count)
{
    if (count == 1)
        return ecs_remove(world, entity, components[0]);
    return write_submit(world, &(write_request){.apply = remove_many,
                                                .shape = WRITE_REMOVE,
                                                .entity = entity,
                                                .components = components,
                                                .count = count});
}

HOT_PATH const void *ecs_get(const ecs_world *world, ecs_entity entity, ecs_id component)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    return slot == NO_SLOT ? NULL : world_cell(world, slot, component);
}
