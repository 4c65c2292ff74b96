/* A table's values as arrays, for a caller that goes through many entities one at a time. */
#include "ecs/world.h"

ecs_location ecs_locate(const ecs_world *world, ecs_entity entity)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    if (slot == NO_SLOT)
        return (ecs_location){0};
    const table *rows = world_table_of(world, slot);
    return (ecs_location){table_handles(rows), rows->count, world_record(world, slot)->row};
}

ecs_status ecs_edit_range(ecs_world *world, ecs_entity entity, ecs_id component, ecs_range *range)
{
    void *value;
    size_t writes = ecs_write_count(world);
    ecs_status status = ecs_edit(world, entity, component, &value);
    if (status != ECS_OK)
        return status;
    const table *rows = world_table_of(world, entity_index_find(&world->entities, entity));
    const table_column *values = table_find_column(rows, component);
    size_t size = values->component->layout.size;
    /* An edit has nothing to save only if the column has been saved whole. */
    *range = ecs_write_count(world) == writes
                 ? (ecs_range){table_cell(values, 0), rows->count * size}
                 : (ecs_range){value, size};
    return ECS_OK;
}
