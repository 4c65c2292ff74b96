#include "server/live/subscription.h"

#include <stdlib.h>

#include "protocol/value.h"
#include "protocol/views.h"
#include "server/live/followed_view.h"
#include "server/live/observer.h"

enum {
    REST_OF_REPLY = 64, /* bytes, which follow what a handler writes */
};

static bool check_count(const connection *receiver, rpc_error *error)
{
    size_t count = receiver->live ? receiver->live->count : 0;
    size_t most = receiver->owner->shared->settings->max_player_subscriptions;
    if (receiver->role == RPC_PLAYER && count >= most)
        return rpc_fail(error, RPC_LIMIT,
                        "a player's limit is %zu subscriptions (--max-player-subscriptions)", most);
    return count < MOST_SUBSCRIPTIONS ||
           rpc_fail(error, RPC_LIMIT, "a connection's limit is %d subscriptions",
                    MOST_SUBSCRIPTIONS);
}

/* All that the query names must exist at the start, though not later. */
static bool follow_query(subscription *self, rpc_call *call)
{
    rpc_prepared prepared;
    if (!rpc_query_prepare(call, "query", &prepared) ||
        !rpc_ok(call, ecs_query_check(prepared.query, &prepared.options)))
        return false;
    subscription_tune(
        self, channel_acquire(self->receiver->room->feeds, call, rpc_arg_text(call, "query"),
                              (ecs_arg *)prepared.options.args, prepared.options.arg_count));
    return self->source != NULL;
}

/* Gives whether the whole reply is sure to fit. If not, the dispatcher makes it an error. */
static bool write_result(subscription *self, ecs_buffer *out)
{
    json_count_member(out, "subscription", self->receiver->last_subscription + 1);
    if (self->encoding == ENCODING_JSON) {
        json_open_member(out, "rows", '[');
        if (self->source)
            feed_write_rows(&self->source->rows, out);
        json_close(out, ']');
    }
    return buffer_reserve(out, REST_OF_REPLY) && !out->failed;
}

static void begin(subscription *self)
{
    connection *receiver = self->receiver;
    self->id = ++receiver->last_subscription;
    if (receiver->pending->is_awaited) {
        receiver->live->unanswered = self->id;
        receiver->live->gate = room_gate(receiver->room);
    }
    if (self->encoding == ENCODING_BINARY)
        subscription_fall_behind(self); /* its first rows are a reset */
}

static bool start(rpc_call *call, delta_encoding encoding)
{
    const char *view = rpc_arg_text(call, "view");
    const char *params = rpc_json_as_text(call, call->params);
    subscription *self = params ? subscription_create(call->host, params, &call->error) : NULL;
    if (!self)
        return false;
    self->encoding = encoding;
    bool is_tuned = view ? rpc_view_require(call, view) && view_follow(self, call, view)
                         : follow_query(self, call);
    if (is_tuned && write_result(self, call->out))
        begin(self);
    else
        subscription_destroy(self);
    return is_tuned;
}

bool subscription_start(rpc_call *call, delta_encoding encoding)
{
    connection *receiver = call->host;
    bool succeeded = check_count(receiver, &call->error) &&
                     feeds_open(receiver->room, &call->error) && start(call, encoding);
    if (!succeeded)
        error_redact(receiver, &call->error);
    feeds_close_if_idle(receiver->room);
    return succeeded;
}

bool subscription_end(connection *receiver, uint64_t id)
{
    if (!receiver->live)
        return false;
    LIST_EACH (node, &receiver->live->subscriptions) {
        subscription *self = CONTAINER_OF(node, subscription, in_connection);
        if (self->id == id) {
            subscription_destroy(self);
            feeds_close_if_idle(receiver->room);
            return true;
        }
    }
    return false;
}

void subscriptions_end_all(connection *receiver)
{
    subscriber *owner = receiver->live;
    if (!owner)
        return;
    for (list_node *node; (node = list_shift(&owner->subscriptions));)
        subscription_destroy(CONTAINER_OF(node, subscription, in_connection));
    feeds_close_if_idle(receiver->room);
    ecs_buffer_clear(&owner->withheld);
    free(owner);
    receiver->live = NULL;
}

void subscriptions_revoke(connection *receiver)
{
    subscriber *owner = receiver->live;
    if (!owner || !owner->unanswered || owner->gate <= receiver->owner->log.synced)
        return;
    subscription_end(receiver, owner->unanswered);
    owner->unanswered = 0;
    ecs_buffer_clear(&owner->withheld);
}

static void broadcast(channel *source, rpc_call *call)
{
    delta_writer *delta = &source->owner->hub.delta;
    memset(delta->wants, false, sizeof delta->wants);
    LIST_EACH (node, &source->subscriptions) {
        const subscription *next = CONTAINER_OF(node, subscription, in_channel);
        delta->wants[next->encoding] |= !next->is_behind;
    }
    bool is_sound = channel_update(source, call);
    if (is_sound && !delta->has_news)
        return;
    LIST_EACH (node, &source->subscriptions) {
        subscription *next = CONTAINER_OF(node, subscription, in_channel);
        if (is_sound)
            subscription_send(next);
        else
            subscription_abort(next, &call->error);
    }
}

void subscriptions_notify(room *self)
{
    if (!self->feeds)
        return;
    arena scratch = {0};
    rpc_call call = {.error.memory = &scratch,
                     .world = self->stage.world,
                     .budget = &self->stage.budget,
                     .queries = &self->stage.queries,
                     .declared = self->stage.declared};
    views_retune(self, &call);
    LIST_EACH (node, &self->feeds->channels) {
        channel *source = CONTAINER_OF(node, channel, siblings);
        channel_prefetch_next(source);
        source->users++; /* it outlasts the loop over its subscriptions */
        broadcast(source, &call);
        channel_release(source);
        arena_rewind(&scratch, 0);
    }
    arena_clear(&scratch);
    delta_recycle(&self->feeds->hub.delta);
    feeds_close_if_idle(self);
}
