/* The sections of a saved world that have files of their own. Reading checks only what keeps it
 * within bounds; ecs_world_validate() then judges the result. A reader that meets nonsense fails
 * the decoder. */
#ifndef ECS_FORMAT_SNAPSHOT_LOAD_H
#define ECS_FORMAT_SNAPSHOT_LOAD_H

#include "ecs/format/shared.h"

/* Also fills `slots`, which is empty, with the slot of each entity by its number. */
ECS_NODISCARD ecs_status load_entities(ecs_world *world, decoder *in, u32_array *slots);
ECS_NODISCARD ecs_status load_edges(ecs_world *world, decoder *in, const u32_array *slots);

ECS_NODISCARD static inline bool load_value(const ecs_world *world, const value_layout *layout,
                                            void *cell, decoder *in)
{
    any_value value;
    value_decode(layout, &value, in);
    return value_fill(world->allocator, layout, cell, &value, NULL);
}

#endif
