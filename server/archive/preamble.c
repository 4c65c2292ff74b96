#include "server/archive/preamble.h"

#include "protocol/methods/methods.h"
#include "server/archive/lines.h"

enum {
    HANDLES_A_LINE = 1000,
};

static bool is_built_in(const ecs_world *world, const cJSON *params)
{
    const ecs_definition *child_of = ecs_definition_get(world, ECS_CHILD_OF);
    return child_of->field_count == 0 &&
           strcmp(json_member(params, "name")->valuestring, child_of->name) == 0;
}

static void write_section(const ecs_world *world, const cJSON *section, const char *kind,
                          ecs_buffer *out)
{
    for (const cJSON *params = section ? section->child : NULL; params; params = params->next) {
        if (strcmp(kind, "relation") == 0 && is_built_in(world, params))
            continue;
        line_begin(out, kind);
        json_tree(out, params);
        line_end(out);
    }
}

/* `schema` gives each as the params that define it. */
static bool write_schema(ecs_world *world, ecs_buffer *out)
{
    arena memory = {0};
    ecs_buffer text = {0};
    rpc_call call = {.out = &text, .error.memory = &memory, .world = world};
    buffer_append_byte(&text, '{');
    bool is_written = rpc_schema.handler(&call);
    json_close(&text, '}');
    const cJSON *schema = is_written && !text.failed
                              ? json_parse(text.data, text.size, CJSON_NESTING_LIMIT, &call.error)
                              : NULL;
    write_section(world, json_member(schema, "components"), "component", out);
    write_section(world, json_member(schema, "relations"), "relation", out);
    write_section(world, json_member(schema, "views"), "view", out);
    write_section(world, json_member(schema, "systems"), "system", out);
    ecs_buffer_clear(&text);
    arena_clear(&memory);
    return schema != NULL;
}

static void write_sequence(ecs_sequence sequence, ecs_buffer *out)
{
    line_begin_object(out, "handles");
    json_count_member(out, "last_index", sequence.last_index);
    if (sequence.last_retired > 0)
        json_count_member(out, "last_retired", sequence.last_retired);
    line_end_object(out);
    for (size_t done = 0; done < sequence.waiting_count; done += HANDLES_A_LINE) {
        line_begin(out, "free");
        buffer_append_byte(out, '[');
        json_entity_items(out, sequence.waiting + done,
                          size_min(sequence.waiting_count - done, HANDLES_A_LINE));
        json_close(out, ']');
        line_end(out);
    }
}

bool preamble_write(ecs_world *world, room_facts facts, ecs_buffer *out)
{
    line_begin_object(out, "export");
    json_count_member(out, "format", ARCHIVE_FORMAT);
    line_end_object(out);
    properties_write_room(world, facts, out);
    if (!write_schema(world, out))
        return false;
    properties_write_rest(world, out);
    write_sequence(ecs_sequence_get(world), out);
    return !out->failed;
}
