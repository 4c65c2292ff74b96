/* The data directory, in which each run is a room that the daemon can serve.
 *
 * A checkpoint is a snapshot, as a journal would not keep the order of iteration, and one commit
 * replaces it with the next. All but opening and closing is safe on any thread, so long as each
 * room belongs to one. */
#ifndef SERVER_SIM_CHECKPOINTS_H
#define SERVER_SIM_CHECKPOINTS_H

#include "protocol/error.h"
#include "server/store/journal.h"

typedef struct checkpoints checkpoints;

typedef struct {
    const char *name;
    uint64_t id;
    bool is_stored;
    uint64_t position; /* where its journal ends */
    uint64_t last_snapshot;
} kept_room;

/* Creates and locks the directory. Logs why it fails. Call it before there are threads. */
checkpoints *checkpoints_open(const char *path);
void checkpoints_close(checkpoints *self);

/* A descriptor of the directory, which is borrowed. */
int checkpoints_directory(const checkpoints *self);

/* Finds the room of that name, or makes a place for one. */
kept_room checkpoints_find(checkpoints *self, const char *name);

/* The world of a room that is stored, or NULL with an error. */
ecs_world *checkpoints_load(checkpoints *self, kept_room *room, const ecs_world_options *options,
                            moment *reached, rpc_error *error);

ECS_NODISCARD bool checkpoints_save(checkpoints *self, kept_room *room, ecs_world *world,
                                    moment now, rpc_error *error);

#endif
