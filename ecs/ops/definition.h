/* Defining, extending and deleting components and relations. */
#ifndef ECS_OPS_DEFINITION_H
#define ECS_OPS_DEFINITION_H

#include "ecs/world.h"

/* As ecs_define(), within a write. A new definition takes the ids given, unless they are 0. */
ECS_NODISCARD ecs_status definition_apply(ecs_world *world, const ecs_definition *wanted, ecs_id id,
                                          ecs_id inverse_id);

/* As ecs_undefine(), within a write. If `deleted` is NULL no entity dies, whatever the policy. */
ECS_NODISCARD ecs_status definition_delete(ecs_world *world, ecs_id id, size_t *deleted);

static inline bool is_identifier_start(char c)
{
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_identifier_part(char c)
{
    return is_identifier_start(c) || (c >= '0' && c <= '9');
}

#endif
