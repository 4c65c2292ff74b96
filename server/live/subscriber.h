/* A connection's subscriptions, and when it is sent what.
 *
 * A subscription is either live, and is sent every delta, or behind, and is owed one reset. It
 * falls behind when its connection is slow, so nothing is ever queued for it. Nothing of a
 * subscription goes out before the reply that began it. */
#ifndef SERVER_LIVE_SUBSCRIBER_H
#define SERVER_LIVE_SUBSCRIBER_H

#include "server/live/channel.h"

typedef struct followed_view followed_view;

typedef struct {
    connection *receiver;
    uint64_t id;
    delta_encoding encoding;
    bool is_behind;
    channel *source; /* NULL while it can have no rows */
    list_node in_connection;
    list_node in_channel;

    /* If it is to a view. */
    followed_view *view;
    list_node in_view;
    ecs_entity seat; /* the living seat that `source` was chosen for, or 0 */
    char params[];   /* of its subscribe, as JSON */
} subscription;

typedef struct subscriber {
    list_node subscriptions;
    size_t count;
    size_t behind_count;
    uint64_t judged_tick; /* plus one: the last in which it was found to keep up */

    /* The subscription whose reply is still held, or 0, and the messages that follow that. */
    uint64_t unanswered;
    uint64_t gate;
    ecs_buffer withheld;
} subscriber;

/* A subscription with no id and no source yet, or NULL with an error. The room has feeds. */
subscription *subscription_create(connection *receiver, const char *params, rpc_error *error);
void subscription_destroy(subscription *self);

/* Takes over a use of the channel, which may be NULL. */
void subscription_tune(subscription *self, channel *source);

/* Ends it with a warning. */
void subscription_abort(subscription *self, const rpc_error *cause);

void subscription_fall_behind(subscription *self);

/* Sends the delta that the room's hub holds, unless the connection is too slow for it. */
void subscription_send(subscription *self);

/* Keeps from a player what an error says of a view's text. */
void error_redact(const connection *receiver, rpc_error *error);

#endif
