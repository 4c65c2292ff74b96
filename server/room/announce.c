#include "server/room/announce.h"

#include "protocol/emit.h"
#include "server/log.h"

static const rpc_error missed_a_message = {
    .kind = RPC_LIMIT,
    .message = "the connection fell behind, past the limit on unsent output (--max-output)",
};

static bool is_keeping_up(const connection *member)
{
    return outbox_backlog(&member->out) <= member->owner->shared->settings->max_output;
}

/* Messages cannot be merged as deltas can, and a connection must not miss one unawares. */
static void send_message(connection *member, const ecs_buffer *notification)
{
    if (!notification->failed && is_keeping_up(member)) {
        connection_push(member, PUSH_TEXT, notification, NULL);
        return;
    }
    outbox_abandon(&member->out);
    connection_warn(member, &missed_a_message);
    connection_end(member);
    member->has_lost_events = true;
}

static bool is_listening(const connection *member)
{
    return !member->has_lost_events && (member->seat || member->role != RPC_PLAYER);
}

void room_send_messages(room *self)
{
    ecs_buffer *emitted = &self->stage.messages;
    decoder messages = {.at = emitted->data, .left = emitted->size};
    ecs_buffer notification = {0};
    for (rpc_emitted message; rpc_emitted_next(&messages, &message);) {
        buffer_truncate(&notification, 0);
        rpc_emitted_write(&notification, &message, self->now.tick);
        LIST_EACH (node, &self->members) {
            connection *member = CONTAINER_OF(node, connection, member);
            if (is_listening(member) && rpc_emitted_is_for(&message, member->seat))
                send_message(member, &notification);
        }
    }
    ecs_buffer_clear(&notification);
    ecs_buffer_clear(emitted);
}

void room_report_failure(stage *failed, const rpc_error *error, bool is_news)
{
    const room *self = CONTAINER_OF(failed, room, stage);
    if (is_news)
        log_room_error(self->name, error);
    if (!is_news && !self->is_stepping)
        return;
    LIST_EACH (node, &self->members) {
        connection *member = CONTAINER_OF(node, connection, member);
        if (member->role != RPC_PLAYER && is_keeping_up(member))
            connection_warn(member, error);
    }
}
