#include "server/sim/checkpoints.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "ecs/base/map.h"
#include "server/base/log.h"
#include "server/data_directory.h"
#include "server/store/replay.h"

typedef struct {
    uint64_t id;
    char name[];
} listed_room;

struct checkpoints {
    data_directory directory;
    arena memory;
    hash_map rooms; /* that were there at the start */

    pthread_mutex_t lock; /* for the rest */
    database *db;
    uint64_t last_stream;
};

static bool list_stream(void *context, const stream_identity *identity)
{
    checkpoints *self = context;
    self->last_stream = size_max(self->last_stream, identity->id);
    if (identity->kind != STREAM_ROOM)
        return true;
    size_t size = strlen(identity->name) + 1;
    listed_room *room = arena_alloc(&self->memory, sizeof *room + size);
    if (!room || !map_reserve(NULL, &self->rooms, 1))
        return false;
    room->id = identity->id;
    memcpy(room->name, identity->name, size);
    map_insert_name(&self->rooms, room->name);
    return true;
}

static bool open_database(checkpoints *self, const char *path)
{
    if (!data_directory_enter(&self->directory, path) ||
        !(self->db = database_open(self->directory.path)))
        return false;
    database_tidy(self->db);
    return database_each_stream(self->db, list_stream, self) ||
           log_failure("cannot read the database: %s", database_error(self->db));
}

checkpoints *checkpoints_open(const char *path)
{
    checkpoints *self = malloc(sizeof *self);
    int origin = open(".", O_PATH | O_CLOEXEC);
    if (self)
        *self = (checkpoints){.directory.lock = -1, .lock = PTHREAD_MUTEX_INITIALIZER};

    /* The database is as private as the daemon's, but --output is the user's own file. */
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    bool is_open = ((self && origin >= 0) || log_failure("cannot start: %s", strerror(errno))) &&
                   open_database(self, path) &&
                   (fchdir(origin) == 0 || log_failure("cannot go back: %s", strerror(errno)));
    umask(mask);
    if (origin >= 0)
        close(origin);
    if (is_open)
        return self;
    checkpoints_close(self);
    return NULL;
}

void checkpoints_close(checkpoints *self)
{
    if (!self)
        return;
    database_close(self->db);
    data_directory_leave(&self->directory);
    map_clear(NULL, &self->rooms);
    arena_clear(&self->memory);
    free(self);
}

int checkpoints_directory(const checkpoints *self)
{
    return self->directory.lock;
}

kept_room checkpoints_find(checkpoints *self, const char *name)
{
    char *found = map_find_name(&self->rooms, name);
    if (found)
        return (kept_room){name, CONTAINER_OF(found, listed_room, name)->id, .is_stored = true};
    pthread_mutex_lock(&self->lock);
    uint64_t id = ++self->last_stream;
    pthread_mutex_unlock(&self->lock);
    return (kept_room){name, id};
}

static bool refuse_load(rpc_error *error, const char *reason)
{
    return rpc_fail(error, RPC_STORAGE, "it cannot be loaded, and is left as it is: %s", reason);
}

ecs_world *checkpoints_load(checkpoints *self, kept_room *room, const ecs_world_options *options,
                            moment *reached, rpc_error *error)
{
    stream_contents contents;
    pthread_mutex_lock(&self->lock);
    bool is_read = database_read_stream(self->db, room->id, &contents) ||
                   refuse_load(error, database_error(self->db));
    pthread_mutex_unlock(&self->lock);

    ecs_error fault;
    ecs_world *world = is_read ? replay_world(&contents, options, reached, &fault) : NULL;
    if (is_read && !world)
        refuse_load(error, fault.message);
    stream stored = {0};
    stream_resume(&stored, NULL, room->id, &contents);
    room->position = stored.position;
    room->last_snapshot = stored.last_snapshot;
    stream_contents_clear(&contents);
    return world;
}

static bool commit_snapshot(database *db, const kept_room *room, const snapshot_info *info,
                            const char *bytes)
{
    database_begin(db);
    if (!room->is_stored)
        database_create_stream(db, &(stream_identity){room->id, STREAM_ROOM, room->name});
    database_put_snapshot(db, room->id, info, bytes);
    return database_commit(db);
}

bool checkpoints_save(checkpoints *self, kept_room *room, ecs_world *world, moment now,
                      rpc_error *error)
{
    ecs_buffer bytes = {0};
    bool is_saved = ecs_world_save(world, &bytes) == ECS_OK || rpc_fail_no_memory(error);
    /* The frames since the last one are in no journal. A gap in its positions says so, or what a
     * daemon appends later could be replayed onto an older snapshot. */
    snapshot_info info = {.id = ++room->last_snapshot,
                          .position = ++room->position,
                          .tick = now.tick,
                          .frame = now.frame,
                          .size = bytes.size,
                          .created_at = (uint64_t)time(NULL)};
    pthread_mutex_lock(&self->lock);
    is_saved = is_saved && (commit_snapshot(self->db, room, &info, bytes.data) ||
                            rpc_fail(error, RPC_STORAGE, "cannot store a checkpoint: %s",
                                     database_error(self->db)));
    pthread_mutex_unlock(&self->lock);
    room->is_stored |= is_saved;
    ecs_buffer_clear(&bytes);
    return is_saved;
}
