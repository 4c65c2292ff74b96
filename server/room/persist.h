/* Getting a durable room's ticks into the journal.
 *
 * A tick that somebody awaits is journalled at once. After any other the room may drift, for up to
 * half a second: the values that it changed are saved once, for all those ticks. If they are many,
 * the records of all else that changed, such as spawns, are held in the room until then too. They
 * go into one commit, under the last tick's number, so no reader can stop among them. */
#ifndef SERVER_ROOM_PERSIST_H
#define SERVER_ROOM_PERSIST_H

#include "server/room/room.h"

/* These that can fail give false for want of memory, and have then done nothing. */

/* Sees the open tick onto the disk. */
ECS_NODISCARD bool room_persist(room *self, bool is_awaited);

/* The rest are for between ticks. This one ends the drift, or tries again soon. */
void room_journal_drift(room *self);

/* Sees that the journal has every tick so far. */
ECS_NODISCARD bool room_journal_now(room *self);

/* Sees that only values drift, and has replies wait for the rest. */
ECS_NODISCARD bool room_journal_held(room *self);

/* A stream_saver for the open transaction of a room's world. */
ecs_status room_save_changes(void *self, ecs_buffer *out);

#endif
