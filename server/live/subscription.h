/* Connections that are kept up to date with the rows of a query. */
#ifndef SERVER_LIVE_SUBSCRIPTION_H
#define SERVER_LIVE_SUBSCRIPTION_H

#include "server/room/room.h"

void subscriptions_end_all(connection *subscriber);

/* Sends the deltas of the room's open tick, whether or not it has written anything. */
void subscriptions_notify(room *self);

/* Sends what the connection's subscriptions have been kept from sending, if it can now take it.
 * Called between ticks, whenever its output has moved on. */
void subscriptions_catch_up(connection *subscriber);

/* The same, however much is unsent, because replies are about to follow. */
void subscriptions_precede_replies(connection *subscriber);

/* The disk has failed, and the replies that the connection was holding have become errors. */
void subscriptions_revoke(connection *subscriber);

#endif
