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

/* If the room has time left, the connection is now served on its account. If not it is passed over,
 * and this gives false. */
bool room_admits(room *self, connection *asker);

/* Charges for the connection that has just been served. */
void shares_charge(worker *owner);

#endif
