/* The values of components and edges, to and from JSON. */
#ifndef PROTOCOL_VALUE_H
#define PROTOCOL_VALUE_H

#include "protocol/call.h"

/* A copy of `base`, or of zeroes if that is NULL, with the fields that `given` names overwritten.
 * It lasts as long as the call and `base` do. Gives NULL with an error. */
ECS_NODISCARD const void *rpc_value_read(rpc_call *call, const ecs_definition *type,
                                         const void *base, const cJSON *given);

/* Reads an object of components and their values, over those of `entity` if it has any. */
ECS_NODISCARD bool rpc_components_read(rpc_call *call, ecs_entity entity, const cJSON *given,
                                       const ecs_value **values, size_t *count);

void rpc_value_write(ecs_buffer *out, const ecs_definition *type, const void *value);

void rpc_scalar_write(ecs_buffer *out, ecs_scalar value);

/* A JSON value as compact text that lasts as long as the call, or NULL with an error. */
ECS_NODISCARD const char *rpc_json_as_text(rpc_call *call, const cJSON *value);

#endif
