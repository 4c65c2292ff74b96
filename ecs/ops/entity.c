#include "ecs/ops/entity.h"

#include "ecs/ops/component.h"
#include "ecs/ops/defer.h"

ecs_status entity_take_handle(ecs_world *world, ecs_entity *handle)
{
    ecs_status status = write_borrow_ids(world);
    if (status != ECS_OK)
        return status;
    *handle = id_space_next(world->ids);
    if (!*handle)
        return world_fail(world, ECS_ERR_LIMIT, "every handle has been used");
    id_space_take(world->ids);
    return ECS_OK;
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

/* After a failure the rest are zeroed, so that the rollback can release the whole row. */
static bool fill_last_row(ecs_world *world, const table *rows, const ecs_value *values,
                          size_t count)
{
    bool is_sound = true;
    for (size_t i = 0; i < count; i++) {
        const table_column *cells = &rows->columns[i];
        if (!LIKELY(column_id(cells) == values[i].component))
            cells = table_find_column(rows, values[i].component);
        void *cell = table_cell(cells, rows->count - 1);
        column_prefetch_room(cell);
        is_sound &= value_fill(world->allocator, &cells->component->layout, cell,
                               is_sound ? values[i].value : NULL, NULL);
    }
    return is_sound;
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
    table_append(&world->entities, rows, slot, *handle);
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

/* An empty table may be out of use, or have a deleted component. */
static bool is_in_use_with(const table *rows, size_t column_count)
{
    return rows && rows->count > 0 && rows->column_count == column_count;
}

/* Whether the values are those of the table's columns in order, which spares checking them. */
static bool fills_in_order(const table *rows, const ecs_value *values, size_t count)
{
    bool is_in_order = is_in_use_with(rows, count);
    for (size_t i = 0; is_in_order && i < count; i++)
        is_in_order = column_id(&rows->columns[i]) == values[i].component;
    return is_in_order;
}

static ecs_status choose_table(ecs_world *world, const ecs_value *values, size_t count)
{
    ecs_id *ids = components_room(world, count);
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
    return fill_last_row(world, rows, values, count) ? ECS_OK : ECS_ERR_NO_MEMORY;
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

SIDE_PATH HOT_PATH static ecs_status spawn_within_limit(ecs_world *world, change_log *log,
                                                        write_request *request)
{
    ecs_status status = ecs_require_room_for(world, 1);
    return status == ECS_OK ? spawn(world, log, request) : status;
}

/* Copies plain values to the spare row, where they do no harm, for as long as they are those of
 * the columns in order. */
static bool fill_spare_row(const table *rows, const ecs_value *value)
{
    uint32_t row = rows->count;
    const table_column *end = rows->columns + rows->column_count;
    for (const table_column *cells = rows->columns; cells < end; cells++, value++) {
        if (!LIKELY(column_id(cells) == value->component))
            return false;
        if (!LIKELY(cells->size > 0))
            continue;
        char *cell = cells->cells.data + row * cells->size;
        column_prefetch_room(cell);
        value_fill_plain(cell, value->value, cells->size);
    }
    return true;
}

static bool is_like_latest(const table *rows, const write_request *request)
{
    return LIKELY(!request->name && !request->entity && is_in_use_with(rows, request->count) &&
                  rows->is_plain && rows->count < rows->capacity);
}

static bool can_admit(const ecs_world *world, const change_log *log, ecs_entity handle)
{
    return LIKELY(handle != 0 && world->entities.alive < world->max_entities &&
                  write_has_room(log, 1) && write_can_borrow_ids(world) &&
                  entity_index_has_room(&world->entities, handle));
}

/* Most spawns are like the one before, and find room for all that they need, so they cannot fail.
 * For any other this gives false, having changed nothing. */
static bool spawn_another(ecs_world *world, change_log *log, write_request *request)
{
    table *rows = world->tables.latest;
    if (!is_like_latest(rows, request) || !fill_spare_row(rows, request->values))
        return false;
    ecs_entity handle = id_space_next(world->ids);
    if (!can_admit(world, log, handle))
        return false;

    uint32_t slot = entity_index_add(&world->entities, handle);
    table_append(&world->entities, rows, slot, handle);
    world->ids->borrower = world;
    id_space_take(world->ids);
    write_record(world, log,
                 (log_entry){.kind = LOG_SPAWN, .flags = LOG_USED_ID_SPACE, .slot = slot});
    request->entity = handle;
    return true;
}

HOT_PATH static ecs_status apply_spawn(ecs_world *world, change_log *log, write_request *request)
{
    if (LIKELY(spawn_another(world, log, request)))
        return ECS_OK;
    return write_hand_over(world, log, request, spawn_within_limit);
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
