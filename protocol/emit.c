#include "protocol/emit.h"

#include "protocol/reply.h"

/* A message is its members, ended by a zero byte; whether it is for all; and then its seats, ended
 * by a zero. */

static bool append_seats(rpc_call *call, const cJSON *to)
{
    bool is_list = to && to->type == cJSON_Array;
    for (const cJSON *ref = is_list ? to->child : to; ref; ref = is_list ? ref->next : NULL) {
        ecs_entity seat;
        if (!rpc_resolve(call, ref, &seat) || !rpc_require_alive(call, seat))
            return false;
        encode_number(call->messages, seat);
    }
    encode_number(call->messages, 0);
    return true;
}

bool rpc_emit_append(rpc_call *call, const char *name, const cJSON *data, const cJSON *to)
{
    ecs_buffer *out = call->messages;
    buffer_append_byte(out, '{');
    json_text_member(out, "name", name);
    if (data) {
        json_key(out, "data");
        json_tree(out, data);
    }
    buffer_append_byte(out, '\0');
    encode_number(out, !to);
    return append_seats(call, to) &&
           (!out->failed || rpc_fail(&call->error, RPC_LIMIT,
                                     "one tick's messages are past the limit of %zu bytes "
                                     "(--max-output)",
                                     out->limit));
}

bool rpc_emitted_next(decoder *messages, rpc_emitted *message)
{
    if (messages->left == 0)
        return false;
    message->members = (decoder){.at = messages->at, .left = strlen(messages->at)};
    decode_raw(messages, message->members.left + 1);
    message->is_for_all = decode_number(messages, true);
    message->seats = *messages;
    while (decode_number(messages, UINT64_MAX))
        continue;
    return true;
}

bool rpc_emitted_is_for(const rpc_emitted *message, ecs_entity seat)
{
    decoder seats = message->seats;
    for (ecs_entity next; (next = decode_number(&seats, UINT64_MAX));) {
        if (next == seat)
            return true;
    }
    return message->is_for_all;
}

void rpc_emitted_write(ecs_buffer *out, const rpc_emitted *message, uint64_t tick)
{
    rpc_notification_begin(out, "message");
    buffer_append(out, message->members.at, message->members.left);
    json_count_member(out, "tick", tick);
    json_close(out, '}');
    rpc_notification_end(out);
}
