/* Tracing net changes back to the entries that brought them about. */
#ifndef ECS_CHANGE_ORIGIN_H
#define ECS_CHANGE_ORIGIN_H

#include "ecs/world.h"

/* Changes to components and edges, the net result of the entries from `start` up to `end`. */
typedef struct {
    const ecs_change *changes;
    size_t count;
    size_t start;
    size_t end;
} origin_request;

/* Gives each change the index of its entry, in one pass. Gives false without memory. */
ECS_NODISCARD bool origins_find(const ecs_world *world, origin_request request, size_t *origins);

#endif
