/* What a room tells its members unasked: the messages that are emitted, and failures. */
#ifndef SERVER_ROOM_ANNOUNCE_H
#define SERVER_ROOM_ANNOUNCE_H

#include "server/room/room.h"

/* Sends the messages of the room's open tick, and forgets them. */
void room_send_messages(room *self);

/* A stage_reporter. A failure that is news is logged, and sent as a warning to every member but the
 * players. So is any in a frame that somebody has stepped. */
void room_report_failure(stage *failed, const rpc_error *error, bool is_news);

#endif
