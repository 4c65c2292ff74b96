/* A room's share of its loop's turn, so that its neighbours do not wait for as many slow requests
 * as it has connections. Once that is spent its connections are passed over, and go first in the
 * next turn. Its tick has a share of its own; see tick.h. */
#ifndef SERVER_ROOM_SHARE_H
#define SERVER_ROOM_SHARE_H

#include "server/room/room.h"

enum {
    ROOM_SHARE_MS = 50,
};

void shares_begin_turn(worker *owner);

/* Whether the room has time left. If so, the connection in hand is served on its account. */
bool room_claim_share(room *self);

/* Charges for the connection that has just been served. */
void shares_charge(worker *owner);

#endif
