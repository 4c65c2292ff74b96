#include "ecs/ops/entity.h"

#include "ecs/ops/component.h"
#include "ecs/ops/defer.h"

ecs_status entity_take_handle(ecs_world *world, ecs_entity *handle)
{
    ecs_status status = write_borrow_ids(world);
    if (status != ECS_OK)
        return status;
    *handle = id_space_take(world->ids);
    return *handle ? ECS_OK : world_fail(world, ECS_ERR_LIMIT, "every handle has been used");
}

SIDE_PATH static ecs_status check_name(ecs_world *world, const char *name)
{
    size_t length = strlen(name);
    if (length == 0 || length > ECS_MAX_NAME)
        return world_fail(world, ECS_ERR_INVALID, "a name takes 1 to %d bytes, not %zu",
                          ECS_MAX_NAME, length);
    if (strchr("$#*", name[0]))
        return world_fail(world, ECS_ERR_INVALID, "the name \"%s\" cannot start with %c", name,
                          name[0]);
    if (ecs_lookup(world, name))
        return world_fail(world, ECS_ERR_CONFLICT, "an entity is already named \"%s\"", name);
    return ECS_OK;
}

ecs_status entity_check_name(ecs_world *world, const char *name)
{
    return name ? check_name(world, name) : ECS_OK;
}

static bool fill_cell(ecs_world *world, const table_column *cells, uint32_t row, const void *value)
{
    void *cell = table_cell(cells, row);
    column_prefetch_room(cell);
    return value_fill(world->allocator, &cells->component->layout, cell, value, NULL);
}

/* After a failure the rest are zeroed, so that the rollback can release the whole row. */
SIDE_PATH static void zero_cells(ecs_world *world, const table *rows, uint32_t row,
                                 const ecs_value *values, const ecs_value *end)
{
    for (; values < end; values++)
        fill_cell(world, table_find_column(rows, values->component), row, NULL);
}

static bool fill_row(ecs_world *world, const table *rows, uint32_t row, const ecs_value *values,
                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const table_column *cells = &rows->columns[i];
        if (!LIKELY(column_id(cells) == values[i].component))
            cells = table_find_column(rows, values[i].component);
        if (!LIKELY(fill_cell(world, cells, row, values[i].value))) {
            zero_cells(world, rows, row, values + i + 1, values + count);
            return false;
        }
    }
    return true;
}

static ecs_status place(ecs_world *world, change_log *log, table *rows, const char *name,
                        ecs_entity *handle)
{
    if (!table_reserve(world->allocator, rows, 1) || !write_reserve(world, log, 1, 0))
        return ECS_ERR_NO_MEMORY;
    bool takes_handle = *handle == 0;
    ecs_status status = takes_handle ? entity_take_handle(world, handle) : ECS_OK;
    if (status != ECS_OK)
        return status;

    uint32_t slot = entity_index_create(&world->entities, *handle, name);
    if (slot == NO_SLOT) {
        if (takes_handle)
            id_space_undo_take(world->ids, *handle);
        return ECS_ERR_NO_MEMORY;
    }
    column_prefetch_room(&table_handles(rows)[rows->count]);
    column_prefetch_room(&table_slots(rows)[rows->count]);
    table_insert(&world->entities, rows, rows->count, slot);
    uint8_t flags = takes_handle ? LOG_USED_ID_SPACE : 0;
    write_record(world, log, (log_entry){.kind = LOG_SPAWN, .flags = flags, .slot = slot});
    return ECS_OK;
}

ecs_status ecs_require_room_for(ecs_world *world, size_t count)
{
    if (count <= world->max_entities - size_min(world->entities.alive, world->max_entities))
        return ECS_OK;
    return world_fail(world, ECS_ERR_LIMIT, "that would pass the limit of %zu entities",
                      world->max_entities);
}

/* Whether the values are those of the table's columns in order, which spares checking them. */
static bool fills_in_order(const table *rows, const ecs_value *values, size_t count)
{
    if (!rows || rows->count == 0 || rows->column_count != count)
        return false; /* an empty table may be out of use, or have a deleted component */
    for (size_t i = 0; i < count; i++) {
        if (column_id(&rows->columns[i]) != values[i].component)
            return false;
    }
    return true;
}

SIDE_PATH static ecs_status choose_table(ecs_world *world, const ecs_value *values, size_t count)
{
    ecs_id one;
    ecs_id *ids = components_room(world, count, &one);
    ecs_status status = ids ? components_sort(world, values, count, ids) : ECS_ERR_NO_MEMORY;
    if (status == ECS_OK && !table_store_obtain(&world->tables, &world->definitions, ids, count))
        return ECS_ERR_NO_MEMORY;
    return status;
}

static ecs_status spawn(ecs_world *world, change_log *log, write_request *request)
{
    const ecs_value *values = request->values;
    size_t count = request->count;
    ecs_status status = entity_check_name(world, request->name);
    if (status == ECS_OK && !fills_in_order(world->tables.latest, values, count))
        status = choose_table(world, values, count);
    if (status != ECS_OK)
        return status;
    table *rows = world->tables.latest;
    if (!log && rows->may_have_text)
        return write_logged_after_all(world, request);

    if (rows->count == rows->capacity && !components_stage(world, &values, count))
        return ECS_ERR_NO_MEMORY;
    status = place(world, log, rows, request->name, &request->entity);
    if (status != ECS_OK)
        return status;
    return fill_row(world, rows, rows->count - 1, values, count) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

ecs_status entity_spawn(ecs_world *world, const ecs_spawn_options *options, ecs_entity *handle)
{
    write_request request = {.entity = *handle,
                             .name = options->name,
                             .values = options->components,
                             .count = options->component_count};
    ecs_status status = spawn(world, &world->log, &request);
    *handle = request.entity;
    return status;
}

HOT_PATH static ecs_status apply_spawn(ecs_world *world, change_log *log, write_request *request)
{
    ecs_status status = ecs_require_room_for(world, 1);
    return status == ECS_OK ? spawn(world, log, request) : status;
}

HOT_PATH ecs_status ecs_spawn(ecs_world *world, const ecs_spawn_options *options,
                              ecs_entity *entity)
{
    write_request request = {.apply = apply_spawn, .shape = WRITE_SPAWN};
    if (options) {
        request.name = options->name;
        request.values = options->components;
        request.count = options->component_count;
    }
    ecs_status status = write_submit(world, &request);
    if (entity)
        *entity = status == ECS_OK ? request.entity : 0;
    return status;
}

bool ecs_is_alive(const ecs_world *world, ecs_entity entity)
{
    return entity_index_find(&world->entities, entity) != NO_SLOT;
}

size_t ecs_entity_count(const ecs_world *world)
{
    return world->entities.alive;
}

const char *ecs_name(const ecs_world *world, ecs_entity entity)
{
    return name_at(&world->entities, entity_index_find(&world->entities, entity));
}

ecs_entity ecs_lookup(const ecs_world *world, const char *name)
{
    uint32_t slot = entity_index_find_name(&world->entities, name);
    return slot == NO_SLOT ? 0 : world_record(world, slot)->handle;
}
