#include "server/archive/lines.h"

#include <math.h>
#include <unistr.h>

#include "protocol/json_read.h"
#include "protocol/row.h"
#include "server/archive/label.h"

#define REMEDY ", so an export could not be imported; a backup keeps it"

typedef struct {
    row_writer row;
    const ecs_world *world;
    ecs_entity entity;
    rpc_error *error;
} exported_row;

static bool is_utf8(const char *text)
{
    return !text || !u8_check((const uint8_t *)text, strlen(text));
}

static bool is_json(const char *text, arena *memory)
{
    size_t mark = memory->used;
    rpc_error fault = {.memory = memory};
    const cJSON *tree = json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &fault);
    bool is_sound = !fault.kind && json_check(tree, &fault);
    arena_rewind(memory, mark);
    return is_sound;
}

/* What a C module has stored there that JSON cannot carry, or NULL. */
static const char *misfit_in(ecs_type type, const void *cell, arena *memory)
{
    const char *const *text = cell;
    switch (type) {
    case ECS_F32:
        return isfinite(*(const float *)cell) ? NULL : "is not finite";
    case ECS_F64:
        return isfinite(*(const double *)cell) ? NULL : "is not finite";
    case ECS_I64:
        return fabs((double)*(const int64_t *)cell) <= JSON_EXACT_INTEGER ? NULL
                                                                          : "is past ±(2^53 - 1)";
    case ECS_STRING:
        return is_utf8(*text) ? NULL : "is not UTF-8";
    case ECS_JSON:
        return !*text || is_json(*text, memory) ? NULL : "is not JSON";
    default:
        return NULL;
    }
}

static void check_value(const exported_row *self, const ecs_definition *type, const void *value)
{
    for (size_t i = 0; i < type->field_count && !self->error->kind; i++) {
        const ecs_field *field = &type->fields[i];
        const char *misfit =
            misfit_in(field->type, (const char *)value + field->offset, self->error->memory);
        if (misfit)
            rpc_set_error(self->error, RPC_INVALID_VALUE, "%s.%s of %s %s" REMEDY, type->name,
                          field->name, label_of(self->world, self->entity).text, misfit);
    }
}

static void write_component(void *context, const ecs_definition *component, const void *value)
{
    exported_row *self = context;
    check_value(self, component, value);
    self->row.visitor.component(&self->row, component, value);
}

/* An edge that can be read from both ends is written at one. */
static void write_edge(void *context, const ecs_definition *relation, ecs_entity target,
                       const void *value)
{
    exported_row *self = context;
    if (relation->inverse_of || (relation->symmetric && self->entity > target))
        return;
    check_value(self, relation, value);
    self->row.visitor.edge(&self->row, relation, target, value);
}

bool line_check_properties(const ecs_world *world, rpc_error *error)
{
    const char *key;
    const char *text;
    for (size_t cursor = 0; ecs_property_next(world, &cursor, &key, &text);) {
        if (!is_utf8(key))
            return rpc_fail(error, RPC_INVALID_VALUE, "the key of a property is not UTF-8" REMEDY);
        if (!is_utf8(text))
            return rpc_fail(error, RPC_INVALID_VALUE, "the property \"%s\" is not UTF-8" REMEDY,
                            key);
    }
    return true;
}

bool line_write_row(ecs_world *world, ecs_entity entity, ecs_buffer *out, rpc_error *error)
{
    if (!is_utf8(ecs_name(world, entity)))
        return rpc_fail(error, RPC_INVALID_VALUE, "the name of #%" PRIu64 " is not UTF-8" REMEDY,
                        entity);
    exported_row line;
    line.world = world;
    line.entity = entity;
    line.error = error;
    buffer_append_byte(out, '{');
    row_begin(&line.row, out, world, entity);
    ecs_status status =
        ecs_entity_row(world, entity, &(ecs_row_visitor){write_component, write_edge, &line});
    ECS_ASSERT(status == ECS_OK);
    row_end(&line.row);
    line_end(out);
    return !error->kind;
}

void line_write_last(ecs_buffer *out)
{
    line_begin_object(out, "end");
    line_end_object(out);
}
