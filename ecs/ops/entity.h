/* Bringing entities to life, and looking them up. */
#ifndef ECS_OPS_ENTITY_H
#define ECS_OPS_ENTITY_H

#include "ecs/world.h"

/* The caller logs it. */
ECS_NODISCARD ecs_status entity_take_handle(ecs_world *world, ecs_entity *handle);

/* Spawns under `handle`, or under a new one if that is 0. It does not ask the limit on entities. */
ECS_NODISCARD ecs_status entity_spawn(ecs_world *world, const ecs_spawn_options *options,
                                      ecs_entity *handle);

/* Whether a new entity may have this name, which may be NULL. */
ECS_NODISCARD ecs_status entity_check_name(ecs_world *world, const char *name);

#endif
