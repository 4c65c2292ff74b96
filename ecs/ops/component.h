/* Adding, setting and removing components. */
#ifndef ECS_OPS_COMPONENT_H
#define ECS_OPS_COMPONENT_H

#include "ecs/world.h"

/* Room for `count` ids in the world's scratch, or NULL. */
ecs_id *components_room(ecs_world *world, size_t count);

/* Gives the values' ids, sorted, having checked that they are distinct components. */
ECS_NODISCARD ecs_status components_sort(ecs_world *world, const ecs_value *values, size_t count,
                                         ecs_id *ids);

/* Points `values` at a copy in the world's scratch. A caller's value may be borrowed from a column
 * that is about to move. */
ECS_NODISCARD bool components_stage(ecs_world *world, const ecs_value **values, size_t count);

/* Sets the value of a component that the entity has. */
ECS_NODISCARD bool component_write(ecs_world *world, uint32_t slot, const ecs_value *value);

/* Removes a component that the entity has. */
ECS_NODISCARD bool component_remove(ecs_world *world, uint32_t slot, ecs_id component);

#endif
