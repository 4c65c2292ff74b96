/* Adding, setting and removing components. */
#ifndef ECS_OPS_COMPONENT_H
#define ECS_OPS_COMPONENT_H

#include "ecs/world.h"

/* Room for `count` ids, or NULL. It is the world's scratch unless `one` is enough, which lets a
 * write of a single component keep its id in a register. */
ecs_id *components_room(ecs_world *world, size_t count, ecs_id *one);

/* Gives the values' ids, sorted, having checked that they are distinct components. */
ECS_NODISCARD ecs_status components_sort(ecs_world *world, const ecs_value *values, size_t count,
                                         ecs_id *ids);

/* Points `values` at a copy in the world's scratch. A caller's value may be borrowed from a column
 * that is about to move. */
ECS_NODISCARD bool components_stage(ecs_world *world, const ecs_value **values, size_t count);

/* Sets a value that the entity's table has a column for, which it may have gained just now. */
ECS_NODISCARD bool component_write(ecs_world *world, uint32_t slot, const ecs_value *value,
                                   bool is_new);

/* Records that the entity is losing the component in this column. */
ECS_NODISCARD bool component_record_loss(ecs_world *world, change_log *log, uint32_t slot,
                                         const table_column *cells);

ECS_NODISCARD ecs_status components_remove(ecs_world *world, change_log *log, uint32_t slot,
                                           const ecs_id *components, size_t count);

#endif
