#include "protocol/value.h"

#include <math.h>

#include "ecs/base/spelling.h"

static const struct {
    double least;
    double most;
    size_t size;
} integers[] = {
    [ECS_I8] = {INT8_MIN, INT8_MAX, 1},    [ECS_I16] = {INT16_MIN, INT16_MAX, 2},
    [ECS_I32] = {INT32_MIN, INT32_MAX, 4}, [ECS_I64] = {-JSON_EXACT_INTEGER, JSON_EXACT_INTEGER, 8},
    [ECS_U8] = {0, UINT8_MAX, 1},          [ECS_U16] = {0, UINT16_MAX, 2},
    [ECS_U32] = {0, UINT32_MAX, 4},
};

bool rpc_type_read(rpc_call *call, const char *name, ecs_type *type)
{
    const char *names[ECS_TYPE_COUNT + 1] = {0};
    for (size_t i = 0; i < ECS_TYPE_COUNT; i++)
        names[i] = ecs_type_name((ecs_type)i);
    size_t position;
    bool is_known = rpc_choose("a field's type", names, name, &position, &call->error);
    *type = (ecs_type)position;
    return is_known;
}

static bool refuse_type(rpc_call *call, rpc_field_place place, const cJSON *given)
{
    return rpc_fail(&call->error, RPC_INVALID_VALUE, "%s.%s is of type %s, and cannot hold %s",
                    place.owner, place.field->name, ecs_type_name(place.field->type),
                    json_type_phrase(given));
}

bool rpc_number_store(ecs_type type, void *cell, double number)
{
    if (type == ECS_F32 && isfinite((float)number)) {
        *(float *)cell = (float)number;
    } else if (type == ECS_F64 && isfinite(number)) {
        *(double *)cell = number;
    } else if (type >= ECS_I8 && type <= ECS_U32 && number >= integers[type].least &&
               number <= integers[type].most && (double)(int64_t)number == number) {
        int64_t integer = (int64_t)number;
        memcpy(cell, &integer, integers[type].size); /* its low bytes, which come first */
    } else {
        return false;
    }
    return true;
}

static bool read_number(rpc_call *call, rpc_field_place place, const cJSON *given)
{
    ecs_type type = place.field->type;
    if (rpc_number_store(type, place.cell, given->valuedouble))
        return true;
    if (type == ECS_F32 || type == ECS_F64)
        return rpc_fail(&call->error, RPC_INVALID_VALUE, "%s.%s is of type %s, and cannot hold %g",
                        place.owner, place.field->name, ecs_type_name(type), given->valuedouble);
    const char *text = rpc_json_as_text(call, given);
    return text &&
           rpc_fail(&call->error, RPC_INVALID_VALUE,
                    "%s.%s is of type %s, and holds whole numbers from %.0f to %.0f, not %s",
                    place.owner, place.field->name, ecs_type_name(type), integers[type].least,
                    integers[type].most, text);
}

bool rpc_field_read(rpc_call *call, rpc_field_place place, const cJSON *given)
{
    const char **text = place.cell;
    switch (place.field->type) {
    case ECS_BOOL:
        *(bool *)place.cell = given->type == cJSON_True;
        return json_is_bool(given) || refuse_type(call, place, given);
    case ECS_STRING:
        *text = given->valuestring;
        return given->type == cJSON_String || refuse_type(call, place, given);
    case ECS_JSON:
        *text = given->type == cJSON_NULL ? NULL : rpc_json_as_text(call, given);
        return *text || given->type == cJSON_NULL;
    default:
        return given->type == cJSON_Number ? read_number(call, place, given)
                                           : refuse_type(call, place, given);
    }
}

bool rpc_refuse_field(rpc_call *call, const ecs_definition *type, const char *name)
{
    spelling search = spelling_begin(name);
    for (size_t i = 0; i < type->field_count; i++)
        spelling_consider(&search, type->fields[i].name);
    rpc_set_error(&call->error, RPC_INVALID_VALUE, "%s has no field \"%.255s\"", type->name, name);
    return rpc_suggest(&call->error, search.nearest);
}

/* Fields mostly come in their own order, so the search starts after the last one found. */
static const ecs_field *find_field(rpc_call *call, const ecs_definition *type, const cJSON *member,
                                   size_t *next)
{
    for (size_t tried = 0; tried < type->field_count; tried++) {
        const ecs_field *field = &type->fields[*next];
        *next = *next + 1 < type->field_count ? *next + 1 : 0;
        if (json_key_is(member, field->name))
            return field;
    }
    rpc_refuse_field(call, type, member->string);
    return NULL;
}

const void *rpc_value_read(rpc_call *call, const ecs_definition *type, const void *base,
                           const cJSON *given)
{
    if (given->type != cJSON_Object) {
        rpc_set_error(&call->error, RPC_INVALID_VALUE,
                      "the value of %s is an object of fields, or {} for none, not %s", type->name,
                      json_type_phrase(given));
        return NULL;
    }
    char *value = rpc_alloc(call, 1, type->size);
    if (!value)
        return NULL;
    if (base)
        memcpy(value, base, type->size);
    else
        memset(value, 0, type->size);

    size_t next = 0;
    for (const cJSON *member = given->child; member; member = member->next) {
        const ecs_field *field = find_field(call, type, member, &next);
        if (!field ||
            !rpc_field_read(call, (rpc_field_place){type->name, field, value + field->offset},
                            member))
            return NULL;
    }
    return value;
}

bool rpc_components_read(rpc_call *call, ecs_entity entity, const cJSON *given,
                         const ecs_value **values, size_t *count)
{
    *count = json_length(given);
    ecs_value *next = rpc_alloc(call, *count, sizeof *next);
    *values = next;
    for (const cJSON *member = given ? given->child : NULL; next && member; member = member->next) {
        const ecs_definition *type;
        if (!rpc_definition(call, ECS_COMPONENT, member->string, &type))
            return false;
        const void *value =
            rpc_value_read(call, type, ecs_get(call->world, entity, type->id), member);
        if (!value)
            return false;
        *next++ = (ecs_value){type->id, value};
    }
    return next != NULL;
}

int64_t rpc_integer_in(ecs_type type, const void *cell)
{
    switch (type) {
    case ECS_I8:
        return *(const int8_t *)cell;
    case ECS_I16:
        return *(const int16_t *)cell;
    case ECS_I32:
        return *(const int32_t *)cell;
    case ECS_U8:
        return *(const uint8_t *)cell;
    case ECS_U16:
        return *(const uint16_t *)cell;
    case ECS_U32:
        return *(const uint32_t *)cell;
    default:
        return *(const int64_t *)cell;
    }
}

char *rpc_short_field_text(char *at, ecs_type type, const void *cell)
{
    switch (type) {
    case ECS_STRING:
    case ECS_JSON:
        return NULL;
    case ECS_BOOL:
        return *(const bool *)cell ? json_put(at, "true") : json_put(at, "false");
    case ECS_F32:
        return float_text(at, *(const float *)cell);
    case ECS_F64:
        return double_text(at, *(const double *)cell);
    default:
        return integer_text(at, rpc_integer_in(type, cell));
    }
}

void rpc_long_field_write(ecs_buffer *out, ecs_type type, const void *cell)
{
    const char *const *text = cell;
    if (type == ECS_STRING)
        json_text(out, *text ? *text : "");
    else
        buffer_append_text(out, *text ? *text : "null");
}

void rpc_value_write(ecs_buffer *out, const ecs_definition *type, const void *value)
{
    if (type->field_count == 0)
        json_punctuate(out, '{');
    for (size_t i = 0; i < type->field_count; i++) {
        const ecs_field *field = &type->fields[i];
        const void *cell = (const char *)value + field->offset;
        char *at = json_reserve(out, JSON_NAME_KEY_SIZE + NUMBER_TEXT_SIZE);
        if (!at)
            return;
        *at++ = i == 0 ? '{' : ',';
        at = json_put_key(at, field->name);
        char *end = rpc_short_field_text(at, field->type, cell);
        json_advance(out, end ? end : at);
        if (!end)
            rpc_long_field_write(out, field->type, cell);
    }
    json_close(out, '}');
}

void rpc_scalar_write(ecs_buffer *out, ecs_scalar value)
{
    switch (value.type) {
    case ECS_SCALAR_NUMBER:
        json_double(out, value.number);
        break;
    case ECS_SCALAR_FLOAT:
        json_float(out, (float)value.number);
        break;
    case ECS_SCALAR_BOOL:
        json_bool(out, value.truth);
        break;
    case ECS_SCALAR_ENTITY:
        json_integer(out, (int64_t)value.entity);
        break;
    case ECS_SCALAR_STRING:
        json_text(out, value.text);
        break;
    default:
        buffer_append_text(out, value.type == ECS_SCALAR_JSON ? value.text : "null");
    }
}
