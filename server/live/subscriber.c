#include "server/live/subscriber.h"

#include <inttypes.h>
#include <stdlib.h>

#include "protocol/reply.h"
#include "server/live/followed_view.h"
#include "server/live/subscription.h"

enum {
    MOST_BACKLOG = 256 * 1024, /* beyond what the socket itself holds */
};

static const config *settings_of(const connection *receiver)
{
    return receiver->owner->shared->settings;
}

static size_t most_backlog(const connection *receiver)
{
    return size_min(MOST_BACKLOG, settings_of(receiver)->max_output / 4);
}

subscription *subscription_create(connection *receiver, const char *params, rpc_error *error)
{
    room_feeds *feeds = receiver->room->feeds;
    if (!receiver->live && (receiver->live = calloc(1, sizeof *receiver->live)))
        list_init(&receiver->live->subscriptions);
    subscription *self = receiver->live ? memory_named(feeds_allocator(feeds),
                                                       offsetof(subscription, params), params)
                                        : NULL;
    if (!self) {
        feed_hub_refuse(&feeds->hub, error);
        return NULL;
    }
    self->receiver = receiver;
    list_init(&self->in_connection);
    list_init(&self->in_channel);
    list_init(&self->in_view);
    list_append(&receiver->live->subscriptions, &self->in_connection);
    receiver->live->count++;
    feeds->subscription_count++;
    return self;
}

void subscription_tune(subscription *self, channel *source)
{
    list_remove(&self->in_channel);
    if (self->source)
        channel_release(self->source);
    self->source = source;
    if (source)
        list_append(&source->subscriptions, &self->in_channel);
}

void subscription_destroy(subscription *self)
{
    room_feeds *feeds = self->receiver->room->feeds;
    subscriber *owner = self->receiver->live;
    subscription_tune(self, NULL);
    view_unfollow(self);
    list_remove(&self->in_connection);
    owner->count--;
    owner->behind_count -= self->is_behind;
    feeds->subscription_count--;
    memory_free_named(feeds_allocator(feeds), self, offsetof(subscription, params));
}

void subscription_fall_behind(subscription *self)
{
    self->receiver->live->behind_count += !self->is_behind;
    self->is_behind = true;
    connection_wake_output(self->receiver);
}

static bool is_unanswered(const subscription *self)
{
    return self->id == self->receiver->live->unanswered;
}

static void push(const subscription *self, push_kind kind, const ecs_buffer *start,
                 const ecs_buffer *rest)
{
    ecs_buffer *withheld = &self->receiver->live->withheld;
    if (start->failed) {
        connection_close(self->receiver); /* it could never learn what it has missed */
    } else if (is_unanswered(self)) {
        format_tagged(withheld, kind, start->size + (rest ? rest->size : 0));
        buffer_append(withheld, start->data, start->size);
        buffer_append(withheld, rest ? rest->data : NULL, rest ? rest->size : 0);
    } else {
        connection_push(self->receiver, kind, start, rest);
    }
}

void error_redact(const connection *receiver, rpc_error *error)
{
    if (receiver->role != RPC_PLAYER)
        return;
    error->suggestion = NULL;
    if (error->kind == RPC_BAD_QUERY)
        rpc_set_error(error, RPC_BAD_QUERY, "the view's query cannot be followed");
}

void subscription_abort(subscription *self, const rpc_error *cause)
{
    arena scratch = {0};
    rpc_error error = *cause;
    error.memory = &scratch;
    error_redact(self->receiver, &error);
    size_t offset = error.offset;
    rpc_set_error(&error, error.kind, "subscription %" PRIu64 " has ended: %s", self->id,
                  error.message);
    error.offset = offset;

    ecs_buffer warning = {0};
    rpc_notification_begin(&warning, "warning");
    rpc_error_write(&warning, &error);
    warning.size -= warning.failed ? 0 : strlen("}}"); /* reopens its data */
    json_count_member(&warning, "subscription", self->id);
    buffer_append_text(&warning, "}}");
    rpc_notification_end(&warning);
    push(self, PUSH_TEXT, &warning, NULL);
    ecs_buffer_clear(&warning);
    arena_clear(&scratch);
    subscription_destroy(self);
}

static void abort_for_limit(subscription *self, const char *message)
{
    subscription_abort(self, &(rpc_error){.kind = RPC_LIMIT, .message = message});
}

static void send_delta(subscription *self, bool is_reset)
{
    const connection *receiver = self->receiver;
    const room *source = receiver->room;
    const ecs_buffer *body = &source->feeds->hub.delta.bodies[self->encoding];
    if (body->failed) {
        abort_for_limit(self, "a delta is past the limit on a reply's size (--max-reply)");
        return;
    }
    ecs_buffer *head = &source->feeds->head;
    buffer_truncate(head, 0);
    delta_write_head(head, self->encoding,
                     &(delta_head){self->id, source->now.tick, source->now.frame,
                                   receiver->has_input ? &receiver->last_input : NULL, is_reset});
    push(self, self->encoding == ENCODING_BINARY ? PUSH_BINARY : PUSH_TEXT, head, body);
}

/* A connection is judged on what earlier ticks have left, and not on this tick's own deltas. */
static bool keeps_up(const subscription *self)
{
    const connection *receiver = self->receiver;
    subscriber *owner = receiver->live;
    if (is_unanswered(self))
        return owner->withheld.size <= most_backlog(receiver);
    size_t backlog = outbox_backlog(&receiver->out);
    if (backlog <= most_backlog(receiver))
        owner->judged_tick = receiver->room->now.tick + 1;
    return owner->judged_tick == receiver->room->now.tick + 1 &&
           backlog <= settings_of(receiver)->max_output / 2;
}

static bool takes_pushes(const connection *receiver)
{
    return receiver->state <= CONNECTION_ENDING;
}

void subscription_send(subscription *self)
{
    if (self->is_behind || !takes_pushes(self->receiver))
        return;
    if (keeps_up(self))
        send_delta(self, false);
    else
        subscription_fall_behind(self);
}

static void send_reset(subscription *self)
{
    feed_hub *hub = &self->receiver->room->feeds->hub;
    self->is_behind = false;
    self->receiver->live->behind_count--;
    feed_write_reset(self->source ? &self->source->rows : NULL, hub, self->encoding);
    send_delta(self, true);
    delta_recycle(&hub->delta);
}

/* Sends resets for as long as no more than so much is unsent. Then it ends the rest, or waits. */
static void send_resets(connection *receiver, size_t most_unsent, bool may_wait)
{
    if (!receiver->live || receiver->live->behind_count == 0 || !takes_pushes(receiver))
        return;
    LIST_EACH (node, &receiver->live->subscriptions) {
        subscription *next = CONTAINER_OF(node, subscription, in_connection);
        bool is_full = outbox_ready_size(&receiver->out) > most_unsent;
        if (is_full && may_wait)
            break;
        if (!next->is_behind || is_unanswered(next))
            continue;
        if (is_full)
            abort_for_limit(next, "it fell behind, and its connection's unsent output is past its "
                                  "limit (--max-output)");
        else
            send_reset(next);
    }
    feeds_close_if_idle(receiver->room);
}

void subscriptions_catch_up(connection *receiver)
{
    send_resets(receiver, most_backlog(receiver) / 4, true);
}

/* The reply that it waits for is the only one held, as no request is taken alongside a subscribe.
 */
static void release_withheld(connection *receiver)
{
    subscriber *owner = receiver->live;
    outbox_release(&receiver->out, owner->gate, NULL);
    owner->unanswered = 0;
    decoder in = {owner->withheld.data, owner->withheld.size};
    if (owner->withheld.failed)
        connection_close(receiver);
    while (in.left > 0 && !owner->withheld.failed) {
        push_kind kind = (push_kind)decode_number(&in, PUSH_BINARY);
        ecs_buffer message = {0};
        message.data = (char *)decode_bytes(&in, &message.size);
        connection_push(receiver, kind, &message, NULL);
    }
    ecs_buffer_clear(&owner->withheld);
}

void subscriptions_precede_replies(connection *receiver)
{
    const subscriber *owner = receiver->live;
    if (owner && owner->unanswered && owner->gate <= receiver->owner->log.synced)
        release_withheld(receiver);
    /* No request is taken past --max-output, so only the replies already held can add to that. */
    send_resets(receiver, settings_of(receiver)->max_output + settings_of(receiver)->max_reply,
                false);
}
