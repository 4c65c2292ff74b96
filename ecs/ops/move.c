#include "ecs/ops/move.h"

#include "ecs/change/transaction.h"

bool component_record_loss(ecs_world *world, change_log *log, uint32_t slot,
                           const table_column *cells)
{
    if (!write_reserve(world, log, 2, cells->size)) /* one is for the entity's departure */
        return false;
    log_entry entry = {.kind = LOG_LOSE, .definition = column_id(cells), .slot = slot};
    write_record_loss(world, log, entry, &cells->component->layout,
                      table_cell(cells, world_record(world, slot)->row));
    return true;
}

/* The entity has left that row, and the log has room. */
static void record_move(ecs_world *world, change_log *log, uint32_t slot, table *from, uint32_t row)
{
    table_store_note_departure(&world->tables, from);
    write_record(world, log,
                 (log_entry){.kind = LOG_MOVE,
                             .flags = table_is_slack(from) ? LOG_WANTS_TIDYING : 0,
                             .slot = slot,
                             .other = from->id,
                             .position = row,
                             .other_position = from->count});
}

static bool fill_spare_cell(const ecs_world *world, const table_column *cells, uint32_t row,
                            const void *value)
{
    const value_layout *layout = &cells->component->layout;
    void *cell = table_cell(cells, row);
    column_prefetch_room(cell);
    if (LIKELY(value_fill(world->allocator, layout, cell, value, NULL)))
        return true;
    value_release(world->allocator, layout, layout->fields.count, cell);
    return false;
}

/* The value may lie in a column that growing moves. */
SIDE_PATH static bool grow_and_fill(const ecs_world *world, const table_column *cells,
                                    const void *value)
{
    any_value kept;
    if (value)
        value = memcpy(&kept, value, cells->size);
    return table_reserve(world->allocator, cells->owner, 1) &&
           fill_spare_cell(world, cells, cells->owner->count, value);
}

/* The value is written first, while what it may be borrowed from is still in place. */
bool move_gaining_one(ecs_world *world, change_log *log, uint32_t slot, ecs_value value)
{
    table *from = world_table_of(world, slot);
    const table_step *step =
        table_store_step(&world->tables, &world->definitions, from, value.component);
    if (!step || !write_reserve(world, log, 2, 0))
        return false;
    table *to = step->to;
    const table_column *gained = step->toggled;
    if (!(LIKELY(to->count < to->capacity) ? fill_spare_cell(world, gained, to->count, value.value)
                                           : grow_and_fill(world, gained, value.value)))
        return false;

    uint32_t row = world_record(world, slot)->row;
    table_step_up(&world->entities, from, to, slot, gained);
    record_move(world, log, slot, from, row);
    write_record(world, log,
                 (log_entry){.kind = LOG_GAIN, .definition = value.component, .slot = slot});
    return true;
}

bool move_losing_one(ecs_world *world, change_log *log, uint32_t slot, ecs_id component)
{
    table *from = world_table_of(world, slot);
    const table_step *step = table_store_step(&world->tables, &world->definitions, from, component);
    if (!step || !table_reserve(world->allocator, step->to, 1) ||
        !component_record_loss(world, log, slot, step->toggled))
        return false;

    uint32_t row = world_record(world, slot)->row;
    table_step_down(&world->entities, from, step->to, slot, step->toggled);
    record_move(world, log, slot, from, row);
    return true;
}

/* The table that toggling these components leads to, with room for the move; or NULL. */
static table *prepare_move(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids,
                           size_t count)
{
    table *to = table_store_toggle(&world->tables, &world->definitions, world_table_of(world, slot),
                                   ids, count);
    return to && table_reserve(world->allocator, to, 1) && write_reserve(world, log, 1, 0) ? to
                                                                                           : NULL;
}

static void move(ecs_world *world, change_log *log, uint32_t slot, table *to)
{
    table *from = world_table_of(world, slot);
    uint32_t row = world_record(world, slot)->row;
    table_transfer(&world->entities, from, to, to->count, slot);
    record_move(world, log, slot, from, row);
}

static bool add_column(ecs_world *world, uint32_t slot, definition *component)
{
    if (!log_reserve(world->allocator, &world->log, 1, 0) ||
        !reshape_add(&world->tables, world_table_of(world, slot), component))
        return false;
    log_append(&world->log,
               (log_entry){.kind = LOG_ADD_COLUMN, .definition = component->view.id, .slot = slot});
    return true;
}

bool move_gaining(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids, size_t count)
{
    for (; count > 0; ids++, count--) {
        if (!reshape_may_add(&world->tables, world_table_of(world, slot), *ids, count))
            break;
        if (!add_column(world, slot, registry_at(&world->definitions, *ids)))
            return false;
    }
    if (count == 0)
        return true;
    table *to = prepare_move(world, log, slot, ids, count);
    if (to)
        move(world, log, slot, to);
    return to != NULL;
}

static bool record_losses(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!component_record_loss(world, log, slot, world_column_of(world, slot, ids[i])))
            return false;
    }
    return true;
}

static bool drop_column(ecs_world *world, uint32_t slot, ecs_id component)
{
    change_log *log = &world->log;
    if (!record_losses(world, log, slot, &component, 1) ||
        !log_reserve(world->allocator, log, 1, sizeof(dropped_column)))
        return false;
    log_entry entry = {
        .kind = LOG_DROP_COLUMN, .definition = component, .slot = slot, .saved = log->saved.count};
    log->saved.count += sizeof(dropped_column);
    *log_dropped_column(log, &entry) =
        reshape_drop(&world->tables, world_table_of(world, slot), component);
    log_append(log, entry);
    return true;
}

bool move_losing(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids, size_t count)
{
    for (; count > 0; ids++, count--) {
        if (!reshape_may_drop(&world->tables, world_table_of(world, slot), *ids))
            break;
        if (!drop_column(world, slot, *ids))
            return false;
    }
    if (count == 0)
        return true;
    table *to = prepare_move(world, log, slot, ids, count);
    if (!to || !record_losses(world, log, slot, ids, count))
        return false;
    move(world, log, slot, to);
    return true;
}
