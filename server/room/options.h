/* A room's options. They are properties of its world, so they are journalled and snapshotted with
 * it, and need no storage of their own. */
#ifndef SERVER_ROOM_OPTIONS_H
#define SERVER_ROOM_OPTIONS_H

#include "server/room/room.h"

ECS_NODISCARD bool room_options_check(const cJSON *params, rpc_error *error);

/* These change the world of a call, in a tick. The first sets the options among its params. */
ECS_NODISCARD bool room_options_write(rpc_call *call);
ECS_NODISCARD bool room_options_pause(rpc_call *call, bool is_paused);

/* Gives a new room a seed of its own, if its params have none. */
ECS_NODISCARD bool room_options_ensure_seed(rpc_call *call);

/* Brings the room's copies up to date with its world, and says whether they changed. */
bool room_options_read(room *self);

#endif
