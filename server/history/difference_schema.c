/* What differs besides the entities: the context and the definitions. */
#include "protocol/context.h"
#include "protocol/json_write.h"
#include "server/history/difference.h"

static void write_optional(ecs_buffer *out, const char *key, const char *json)
{
    if (json) {
        json_key(out, key);
        buffer_append_text(out, json);
    }
}

static void write_key(ecs_buffer *out, const char *key, const char *before, const char *after)
{
    json_text_key(out, key);
    buffer_append_byte(out, '{');
    write_optional(out, "before", before);
    write_optional(out, "value", after);
    json_close(out, '}');
}

bool difference_write_context(difference_request request, ecs_buffer *out)
{
    arena scratch = {0};
    rpc_call before = {.error.memory = &scratch, .world = request.before};
    rpc_call after = {.error.memory = &scratch, .world = request.after};
    const char *key;
    const char *text;
    json_open_member(out, "context", '{');
    for (size_t cursor = 0; rpc_context_next(request.after, &cursor, &key, &text);) {
        const char *old = rpc_context_text(&before, key);
        if (!old || strcmp(old, text) != 0)
            write_key(out, key, old, text);
    }
    for (size_t cursor = 0; rpc_context_next(request.before, &cursor, &key, &text);) {
        if (!rpc_context_text(&after, key))
            write_key(out, key, text, NULL);
    }
    json_close(out, '}');
    arena_clear(&scratch);
    return !before.error.kind && !after.error.kind;
}

bool have_same_fields(const ecs_definition *one, const ecs_definition *other)
{
    bool are_same = one->field_count == other->field_count;
    for (size_t i = 0; are_same && i < one->field_count; i++)
        are_same = one->fields[i].type == other->fields[i].type &&
                   strcmp(one->fields[i].name, other->fields[i].name) == 0;
    return are_same;
}

typedef enum {
    NAMESAKE_MISSING,
    NAMESAKE_ALIKE,
    NAMESAKE_ALTERED,
} namesake;

static namesake find_namesake(const ecs_definition *type, const ecs_world *there)
{
    const ecs_definition *other = ecs_definition_find(there, type->name);
    if (!other)
        return NAMESAKE_MISSING;
    bool is_alike = type->kind == other->kind && !type->inverse_of == !other->inverse_of &&
                    type->exclusive == other->exclusive && type->acyclic == other->acyclic &&
                    type->symmetric == other->symmetric && type->on_delete == other->on_delete &&
                    type->on_delete_target == other->on_delete_target &&
                    have_same_fields(type, other);
    return is_alike ? NAMESAKE_ALIKE : NAMESAKE_ALTERED;
}

static void write_names(ecs_buffer *out, const char *key, const ecs_world *here,
                        const ecs_world *there, namesake listed)
{
    json_open_member(out, key, '[');
    for (const ecs_definition *type = ecs_definition_next(here, 0); type;
         type = ecs_definition_next(here, type->id)) {
        if (find_namesake(type, there) == listed) {
            json_item(out);
            json_text(out, type->name);
        }
    }
    json_close(out, ']');
}

void difference_write_definitions(difference_request request, ecs_buffer *out)
{
    json_open_member(out, "definitions", '{');
    write_names(out, "added", request.after, request.before, NAMESAKE_MISSING);
    write_names(out, "changed", request.after, request.before, NAMESAKE_ALTERED);
    write_names(out, "removed", request.before, request.after, NAMESAKE_MISSING);
    json_close(out, '}');
}
