#include "protocol/reply.h"

#include "protocol/json_write.h"

static void begin_response(ecs_buffer *out, const cJSON *id)
{
    buffer_append_text(out, "{\"jsonrpc\":\"2.0\",\"id\":");
    if (id)
        json_tree(out, id);
    else
        buffer_append_text(out, "null");
}

void rpc_result_begin(ecs_buffer *out, const cJSON *id)
{
    begin_response(out, id);
    buffer_append_text(out, ",\"result\":{");
}

void rpc_result_end(ecs_buffer *out)
{
    buffer_append_text(out, "}}");
}

void rpc_failure_write(ecs_buffer *out, const cJSON *id, const rpc_error *error)
{
    begin_response(out, id);
    buffer_append_text(out, ",\"error\":");
    rpc_error_write(out, error);
    json_close(out, '}');
}

void rpc_notification_begin(ecs_buffer *out, const char *method)
{
    buffer_append_text(out, "{\"jsonrpc\":\"2.0\"");
    json_text_member(out, "method", method);
    json_key(out, "params");
}

void rpc_notification_end(ecs_buffer *out)
{
    buffer_append_text(out, "}\n");
}

void rpc_warning_write(ecs_buffer *out, const rpc_error *error)
{
    rpc_notification_begin(out, "warning");
    rpc_error_write(out, error);
    rpc_notification_end(out);
}

static void revoke_response(ecs_buffer *out, const cJSON *response, const rpc_error *error)
{
    if (json_member(response, "error"))
        json_tree(out, response);
    else
        rpc_failure_write(out, json_member(response, "id"), error);
}

void rpc_replies_revoke(ecs_buffer *out, const char *lines, size_t size, const rpc_error *error)
{
    /* Reading our own replies back is slow, but spares every reply that is not revoked from keeping
     * its id aside. */
    size_t mark = error->memory->used;
    for (const char *end = lines + size, *newline; lines < end; lines = newline + 1) {
        newline = memchr(lines, '\n', (size_t)(end - lines));
        rpc_error unread = {.memory = error->memory};
        const cJSON *reply =
            json_parse(lines, (size_t)(newline - lines), CJSON_NESTING_LIMIT, &unread);
        if (reply && reply->type == cJSON_Array) {
            buffer_append_byte(out, '[');
            for (const cJSON *response = reply->child; response; response = response->next) {
                json_item(out);
                revoke_response(out, response, error);
            }
            json_close(out, ']');
        } else {
            revoke_response(out, reply, error);
        }
        buffer_append_byte(out, '\n');
        arena_rewind(error->memory, mark);
    }
}
