/* Entering the sleeping rooms in the directory once the daemon is serving, so that start-up does
 * not wait for them. Until the roll call is over, a name that the directory lacks may yet be a
 * room's.
 *
 * Any thread may enter a room. Its own worker then receives it, before it can come across it. */
#ifndef SERVER_ROOM_ROLL_CALL_H
#define SERVER_ROOM_ROLL_CALL_H

#include "server/loop/worker.h"

/* NULL without memory. */
roll_call *roll_call_create(server *shared);

/* Leaves out a stream that start-up has taken up. Gives false without memory. */
ECS_NODISCARD bool roll_call_excuse(roll_call *self, uint64_t id);

/* These do nothing with NULL. Running takes as long as the rooms are many. Stopping cuts that
 * short, and waits for it. */
void roll_call_run(roll_call *self);
void roll_call_stop(roll_call *self);
void roll_call_destroy(roll_call *self);

/* Sees that the directory has the stored room of this name, if there is one; or with NULL, every
 * room. It comes before any use of the directory, and before a stream is created. */
ECS_NODISCARD bool roll_call_for(worker *asker, const char *name, rpc_error *error);

/* Takes charge of the rooms that have been entered for this worker. */
void roll_call_receive(worker *owner);

#endif
