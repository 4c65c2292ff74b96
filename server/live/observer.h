/* Connections that are sent a room's net change, as events. */
#ifndef SERVER_LIVE_OBSERVER_H
#define SERVER_LIVE_OBSERVER_H

#include "server/room/room.h"

enum {
    MOST_SUBSCRIPTIONS = 1024, /* of each kind, on one connection */
};

/* Starts a subscription for a call's connection. `names` is an array of them, or NULL for all. */
ECS_NODISCARD bool observer_start(rpc_call *call, const cJSON *names, uint64_t *subscription);

/* Gives false if the connection has no such subscription. */
ECS_NODISCARD bool observer_end(connection *subscriber, uint64_t subscription);
void observers_end_all(connection *subscriber);

/* Tells each that the room is now another, in an `events` with none and with "reset". */
void observers_reset(room *self);

/* Sends the events of the room's open tick. */
void observers_notify(room *self);

#endif
