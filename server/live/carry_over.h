/* Carrying a room's subscriptions over to another world. Feeds are bound to theirs, so each
 * subscription is ended while that is still there, and begun again under its old id. */
#ifndef SERVER_LIVE_CARRY_OVER_H
#define SERVER_LIVE_CARRY_OVER_H

#include "server/room/room.h"

typedef struct suspended_subscription suspended_subscription;

/* The list lives in `memory`. */
suspended_subscription *subscriptions_suspend(room *self, arena *memory);

/* Each whose connection is still in the room is then owed a reset. */
void subscriptions_resume(room *self, const suspended_subscription *first, arena *memory);

#endif
