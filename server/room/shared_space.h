/* An id space that rooms share. It lives on their worker, and is stored as a stream of its own. A
 * durable one outlives its rooms, so that their handles are never issued again. */
#ifndef SERVER_ROOM_SHARED_SPACE_H
#define SERVER_ROOM_SHARED_SPACE_H

#include "protocol/error.h"
#include "server/loop/worker.h"

typedef struct {
    worker *owner;
    ecs_id_space *ids;
    bool is_durable;
    bool is_stored; /* a durable space is, once a room has been created in it */
    bool is_damaged;
    stream stored;
    size_t room_count;
    char name[];
} shared_space;

shared_space *shared_space_find(const worker *owner, const char *name);

/* A space that is not stored yet, and has no rooms. NULL without memory. */
shared_space *shared_space_add(worker *owner, const char *name, bool is_durable);

/* Counts a new room into a space, which it creates if need be. NULL with an error. */
shared_space *shared_space_enter(worker *owner, const char *name, bool is_durable,
                                 rpc_error *error);

/* Starts a durable space's stream, unless it has one. Gives false without memory. */
ECS_NODISCARD bool shared_space_store(shared_space *space);

/* Counts out a room whose world is gone. This may free the space. */
void shared_space_leave(shared_space *space);

/* Journals what has changed. It must share a batch with the ticks that changed it. */
bool shared_space_journal(shared_space *space);

/* Between ticks, takes a snapshot if the journal has grown long. */
void shared_space_compact(shared_space *space);

void shared_spaces_clear(worker *owner);

#endif
