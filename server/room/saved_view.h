/* What reads are shown while the disk fails. The room itself then holds ticks that a crash would
 * lose, with handles that could be issued again, so they get a copy of it as it is on disk. */
#ifndef SERVER_ROOM_SAVED_VIEW_H
#define SERVER_ROOM_SAVED_VIEW_H

#include "protocol/dispatch.h"
#include "server/room/room.h"

static inline bool room_is_ahead_of_failing_disk(const room *self)
{
    return room_refuses_writes(self) &&
           (self->gate > self->owner->log.synced || self->held.size > 0);
}

/* Makes the copy, if the room needs one. Gives false meanwhile; all that wait for the disk are
 * woken when it is there. */
bool room_prepare_saved_view(room *self);

/* For a room that is ahead: has a message that reads the world read the copy, or else be refused.
 */
void room_show_saved_view(room *self, const rpc_message *message, rpc_context *context);

void room_drop_saved_view(room *self);

#endif
