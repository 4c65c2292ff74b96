/* Rebuilding the stored rooms at start-up: each one's newest snapshot, and then its journal. */
#ifndef SERVER_ROOM_RECOVERY_H
#define SERVER_ROOM_RECOVERY_H

#include "server/server.h"

/* Runs before the workers do. A damaged room is logged, left as it is on disk, and refuses to be
 * joined; only an unreadable database or want of memory fails the whole. */
bool recover_rooms(server *shared, database *db);

#endif
