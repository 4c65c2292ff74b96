/* Taking up the stored rooms at start-up. Those with no summary are loaded: they may have frames to
 * run, or seats to give up. The rest are left asleep, and if they share no id space, to the roll
 * call. */
#ifndef SERVER_ROOM_RECOVERY_H
#define SERVER_ROOM_RECOVERY_H

#include "server/loop/shared.h"

/* Runs before the workers do. A damaged room is logged, left as it is on disk, and refuses to be
 * joined; only an unreadable database or want of memory fails the whole. */
bool recover_rooms(server *shared, database *db);

#endif
