/* Taking an entity to the table of another set of components.
 *
 * Each call gives false without memory. With no log, it has then changed nothing. A log is needed
 * if reshape_is_likely() holds for the entity's table. */
#ifndef ECS_OPS_MOVE_H
#define ECS_OPS_MOVE_H

#include "ecs/world.h"

/* These give it a component that it lacks, or take one that it has, if table_can_step() holds for
 * its table. The value may be borrowed from any column. */
ECS_NODISCARD bool move_gaining_one(ecs_world *world, change_log *log, uint32_t slot,
                                    ecs_value value);
ECS_NODISCARD bool move_losing_one(ecs_world *world, change_log *log, uint32_t slot,
                                   ecs_id component);

/* These take sorted and distinct ids, of components that it lacks, or has. The caller writes the
 * new values. */
ECS_NODISCARD bool move_gaining(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids,
                                size_t count);
ECS_NODISCARD bool move_losing(ecs_world *world, change_log *log, uint32_t slot, const ecs_id *ids,
                               size_t count);

/* Records that the entity is losing the component in this column. */
ECS_NODISCARD bool component_record_loss(ecs_world *world, change_log *log, uint32_t slot,
                                         const table_column *cells);

#endif
