/* Connections that are kept up to date with the rows of a query. */
#ifndef SERVER_LIVE_SUBSCRIPTION_H
#define SERVER_LIVE_SUBSCRIPTION_H

#include "protocol/live/delta.h"
#include "server/room/room.h"

/* Starts a subscription for a call's connection, from its params, and writes the result. */
ECS_NODISCARD bool subscription_start(rpc_call *call, delta_encoding encoding);

/* Gives false if the connection has no such subscription. */
bool subscription_end(connection *receiver, uint64_t id);
void subscriptions_end_all(connection *receiver);

/* Sends the deltas of the room's open tick, whether or not it has written anything. */
void subscriptions_notify(room *self);

/* Sends what the connection's subscriptions have been kept from sending, if it can now take it.
 * Called between ticks, whenever its output has moved on. */
void subscriptions_catch_up(connection *receiver);

/* The same, however much is unsent, because replies are about to follow. */
void subscriptions_precede_replies(connection *receiver);

/* The disk has failed, and the replies that the connection was holding have become errors. */
void subscriptions_revoke(connection *receiver);

#endif
