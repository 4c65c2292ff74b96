#include "protocol/row.h"

#include "protocol/value.h"

static void open_section(row_writer *row, row_section section, const char *opening)
{
    if (row->section == section)
        return;
    row_end(row);
    row->section = section;
    buffer_append_text(row->out, opening);
}

static void open_component(row_writer *row, const ecs_definition *component)
{
    static const char opening[] = ROW_COMPONENTS_OPENING;
    bool is_first = row->section != SECTION_COMPONENTS;
    if (is_first)
        row_end(row);
    row->section = SECTION_COMPONENTS;
    char *at = json_reserve(row->out, sizeof opening + JSON_NAME_KEY_SIZE);
    if (at)
        json_advance(row->out, json_put_key(is_first ? json_put(at, opening) : json_put(at, ","),
                                            component->name));
}

HOT_PATH static void write_component(void *context, const ecs_definition *component,
                                     const void *value)
{
    row_writer *row = context;
    open_component(row, component);
    rpc_value_write(row->out, component, value);
}

void row_drop_component(row_writer *row, const ecs_definition *component)
{
    open_component(row, component);
    buffer_append_text(row->out, "null");
}

void row_open_relation(row_writer *row, const ecs_definition *relation)
{
    if (row->section == SECTION_RELATIONS)
        json_close(row->out, ']');
    open_section(row, SECTION_RELATIONS, ",\"relations\":{");
    row->relations[row->depth] = relation;
    json_open_member(row->out, relation->name, '[');
}

void row_open_inherited(row_writer *row)
{
    open_section(row, SECTION_UP, ",\"up\":{");
}

static void write_edge(void *context, const ecs_definition *relation, ecs_entity target,
                       const void *value)
{
    row_writer *row = context;
    if (row->section != SECTION_RELATIONS || row->relations[row->depth] != relation)
        row_open_relation(row, relation);
    json_open_item(row->out, '{');
    json_count_member(row->out, "target", target);
    if (relation->field_count > 0) {
        json_key(row->out, "data");
        rpc_value_write(row->out, relation, value);
    }
    json_close(row->out, '}');
}

static void write_inherited(void *context, const ecs_definition *component, ecs_entity ancestor,
                            const void *value)
{
    row_writer *row = context;
    row_open_inherited(row);
    json_open_member(row->out, component->name, '{');
    json_count_member(row->out, "entity", ancestor);
    json_key(row->out, "value");
    rpc_value_write(row->out, component, value);
    json_close(row->out, '}');
}

static void write_handle(row_writer *row, ecs_entity entity)
{
    row->section = SECTION_NONE;
    static const char key[] = ROW_HANDLE_KEY;
    json_item(row->out);
    char *at = json_reserve(row->out, sizeof key + NUMBER_TEXT_SIZE);
    if (at)
        json_advance(row->out, integer_text(json_put(at, key), (int64_t)entity));
}

void row_write_name(ecs_buffer *out, const char *name)
{
    if (name)
        json_text_member(out, "name", name);
}

static void enter_match(void *context, ecs_entity target)
{
    row_writer *row = context;
    row->out->size -= !row->out->failed; /* reopens the edge */
    json_open_member(row->out, "match", '{');
    row->depth++;
    write_handle(row, target);
    row_write_name(row->out, ecs_name(row->world, target));
}

static void leave_match(void *context)
{
    row_writer *row = context;
    row_end(row);
    buffer_append_text(row->out, "}}");
    row->depth--;
    row->section = SECTION_RELATIONS;
}

void row_begin_change(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity)
{
    row->visitor = (ecs_row_visitor){write_component, write_edge,  row,
                                     write_inherited, enter_match, leave_match};
    row->out = out;
    row->world = world;
    row->depth = 0;
    write_handle(row, entity);
}

HOT_PATH void row_begin(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity)
{
    row_begin_change(row, out, world, entity);
    row_write_name(out, ecs_name(world, entity));
}

HOT_PATH void row_end(row_writer *row)
{
    if (row->section == SECTION_RELATIONS)
        json_close(row->out, ']');
    if (row->section != SECTION_NONE)
        json_close(row->out, '}');
    row->section = SECTION_NONE;
}
