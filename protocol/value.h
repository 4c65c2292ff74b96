/* The values of components and edges, to and from JSON. */
#ifndef PROTOCOL_VALUE_H
#define PROTOCOL_VALUE_H

#include "protocol/call.h"
#include "protocol/json_build.h"

/* A field that is being given a value. */
typedef struct {
    const char *owner; /* names it in messages */
    const ecs_field *field;
    void *cell;
} rpc_field_place;

/* A text that it stores lasts as long as the call and `given` do. Failure may spoil the cell. */
ECS_NODISCARD bool rpc_field_read(rpc_call *call, rpc_field_place place, const cJSON *given);

/* Stores a number in a cell, if a field of this type can hold it. */
bool rpc_number_store(ecs_type type, void *cell, double number);

/* Records that there is no such field, suggesting the nearest. Gives false. */
bool rpc_refuse_field(rpc_call *call, const ecs_definition *type, const char *name);

/* The type with this name, such as "f32". */
ECS_NODISCARD bool rpc_type_read(rpc_call *call, const char *name, ecs_type *type);

/* A copy of `base`, or of zeroes if that is NULL, with the fields that `given` names overwritten.
 * It lasts as long as the call and `base` do. Gives NULL with an error. */
ECS_NODISCARD const void *rpc_value_read(rpc_call *call, const ecs_definition *type,
                                         const void *base, const cJSON *given);

/* Reads an object of components and their values, over those of `entity` if it has any. */
ECS_NODISCARD bool rpc_components_read(rpc_call *call, ecs_entity entity, const cJSON *given,
                                       const ecs_value **values, size_t *count);

int64_t rpc_integer_in(ecs_type type, const void *cell);
void rpc_value_write(ecs_buffer *out, const ecs_definition *type, const void *value);

/* One field's value, in NUMBER_TEXT_SIZE bytes. If it may be longer, the first gives NULL, and the
 * second appends it. */
char *rpc_short_field_text(char *at, ecs_type type, const void *cell);
void rpc_long_field_write(ecs_buffer *out, ecs_type type, const void *cell);

void rpc_scalar_write(ecs_buffer *out, ecs_scalar value);

/* A JSON value as compact text that lasts as long as the call, or NULL with an error. */
ECS_NODISCARD static inline const char *rpc_json_as_text(rpc_call *call, const cJSON *value)
{
    return json_as_text(&call->error, value);
}

#endif
