#include "protocol/row.h"

#include "protocol/value.h"

static void write_component(void *context, const ecs_definition *component, const void *value)
{
    row_writer *row = context;
    if (!row->open)
        json_open_member(row->out, "components", '{');
    row->open = component;
    json_key(row->out, component->name);
    rpc_value_write(row->out, component, value);
}

static void open_relation(row_writer *row, const ecs_definition *relation)
{
    if (row->open && row->open->kind == ECS_RELATION) {
        json_close(row->out, ']');
    } else {
        row_end(row);
        json_open_member(row->out, "relations", '{');
    }
    row->open = relation;
    json_open_member(row->out, relation->name, '[');
}

static void write_edge(void *context, const ecs_definition *relation, ecs_entity target,
                       const void *value)
{
    row_writer *row = context;
    if (row->open != relation)
        open_relation(row, relation);
    json_open_item(row->out, '{');
    json_count_member(row->out, "target", target);
    if (relation->field_count > 0) {
        json_key(row->out, "data");
        rpc_value_write(row->out, relation, value);
    }
    json_close(row->out, '}');
}

void row_begin(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity)
{
    *row = (row_writer){.visitor = {write_component, write_edge, row}, .out = out};
    json_count_member(out, "entity", entity);
    const char *name = ecs_name(world, entity);
    if (name)
        json_text_member(out, "name", name);
}

void row_end(row_writer *row)
{
    if (row->open)
        buffer_append_text(row->out, row->open->kind == ECS_RELATION ? "]}" : "}");
    row->open = NULL;
}
