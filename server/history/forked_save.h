/* Saving a large room that has no journal to be rebuilt from. A child process does it, from its own
 * view of our memory, so the room's loop pays only for fork(2). */
#ifndef SERVER_HISTORY_FORKED_SAVE_H
#define SERVER_HISTORY_FORKED_SAVE_H

#include "server/history/past.h"

/* Start from zero. */
typedef struct {
    pid_t child; /* 0 if there is none */
    int output;
} forked_save;

/* As past_locate() for the present, but the point lacks its world until forked_save_collect().
 * Gives false, and does nothing, if the room is durable or small or no process can be had. */
ECS_NODISCARD bool forked_save_begin(forked_save *self, room *source, past_point *point);

/* These wait for the child, so they are for aside. They do nothing if there is none. */
ECS_NODISCARD bool forked_save_collect(forked_save *self, past_point *point, rpc_error *error);
void forked_save_clear(forked_save *self);

#endif
