#include "server/room/roll_call.h"

#include <pthread.h>
#include <stdlib.h>

#include "server/base/clock.h"
#include "server/base/log.h"
#include "server/room/sleep.h"
#include "server/room/summary.h"

#define FAILURE_STANDS_NS NS_PER_SECOND

struct roll_call {
    server *shared;
    atomic_bool is_over;
    atomic_bool is_stopping;
    pthread_mutex_t reading; /* held by whoever is going through all the streams */
    uint64_t failed_ns;      /* when the last to do so failed, or 0 */

    pthread_mutex_t lock; /* for these, and for each worker's `arrivals` */
    hash_map called;      /* streams */
    size_t sleepers;
};

typedef struct {
    roll_call *roll;
    database *db;
    arena scratch;
} listing;

roll_call *roll_call_create(server *shared)
{
    roll_call *self = malloc(sizeof *self);
    if (self)
        *self = (roll_call){shared, .reading = PTHREAD_MUTEX_INITIALIZER,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

bool roll_call_excuse(roll_call *self, uint64_t id)
{
    return map_reserve(NULL, &self->called, 1) && map_insert(&self->called, id);
}

static bool enter_sleeper(listing *self, const stream_identity *identity)
{
    roll_call *roll = self->roll;
    worker *owner = worker_for_room(roll->shared, NULL);
    room *sleeper = room_allocate_stored(owner, identity);
    if (!sleeper)
        return false;
    arena_rewind(&self->scratch, 0);
    rpc_error error = {.memory = &self->scratch};
    room_adopt_summary(sleeper, self->db, &error);
    atomic_store(&owner->has_arrivals, true); /* before its worker can find it */
    if (!map_reserve(NULL, &roll->called, 1) || !room_enlist(sleeper, &error)) {
        room_discard(sleeper);
        return false;
    }
    map_insert(&roll->called, identity->id);
    roll->sleepers++;
    list_append(&owner->arrivals, &sleeper->siblings);
    mailbox_ring(&owner->box);
    return true;
}

static bool call_stream(void *context, const stream_identity *identity)
{
    listing *self = context;
    roll_call *roll = self->roll;
    pthread_mutex_lock(&roll->lock);
    /* Anything but a plain room is urgent, so only damage can have kept it from start-up. */
    bool is_called =
        atomic_load(&roll->is_over) || map_find(&roll->called, identity->id) ||
        (identity->kind == STREAM_ROOM && !identity->id_space && enter_sleeper(self, identity));
    pthread_mutex_unlock(&roll->lock);
    return is_called && !atomic_load(&roll->is_stopping);
}

/* Calls one room, or with NULL all. */
static bool call_rooms(roll_call *roll, const char *name, rpc_error *error)
{
    listing self = {roll, database_open_reader()};
    if (!self.db)
        return rpc_fail_no_memory(error);
    bool is_called = (name ? database_visit_room(self.db, name, call_stream, &self)
                           : database_each_stream(self.db, call_stream, &self)) ||
                     rpc_fail(error, RPC_STORAGE, "the list of rooms cannot be read: %s",
                              database_error(self.db));
    database_close(self.db);
    arena_clear(&self.scratch);
    return is_called;
}

static void conclude(roll_call *self, uint64_t start_ns)
{
    pthread_mutex_lock(&self->lock);
    log_line(LOG_INFO, "listed in %.0f ms: rooms left asleep %zu",
             (double)(uv_hrtime() - start_ns) / 1e6, self->sleepers);
    atomic_store(&self->is_over, true);
    map_clear(NULL, &self->called);
    pthread_mutex_unlock(&self->lock);
}

static void attempt(roll_call *self, rpc_error *error)
{
    uint64_t start_ns = uv_hrtime();
    if (self->failed_ns && start_ns < self->failed_ns + FAILURE_STANDS_NS) {
        rpc_set_error(error, RPC_STORAGE, "the list of rooms cannot be read; the log says why");
    } else if (call_rooms(self, NULL, error)) {
        conclude(self, start_ns);
    } else if (!atomic_load(&self->is_stopping)) {
        if (!self->failed_ns)
            log_line(LOG_ERROR, "%s; no room can be created meanwhile", error->message);
        self->failed_ns = uv_hrtime();
    }
}

/* A failure may pass, so a later comer tries again. */
static bool call_all_rooms(roll_call *self, rpc_error *error)
{
    pthread_mutex_lock(&self->reading);
    if (!atomic_load(&self->is_over) && !atomic_load(&self->is_stopping))
        attempt(self, error);
    pthread_mutex_unlock(&self->reading);
    return atomic_load(&self->is_over);
}

void roll_call_run(roll_call *self)
{
    arena scratch = {0};
    if (self)
        call_all_rooms(self, &(rpc_error){.memory = &scratch});
    arena_clear(&scratch);
}

void roll_call_stop(roll_call *self)
{
    if (self)
        atomic_store(&self->is_stopping, true);
    roll_call_run(self);
}

void roll_call_destroy(roll_call *self)
{
    if (!self)
        return;
    map_clear(NULL, &self->called);
    free(self);
}

static bool is_entered(roll_call *self, const char *name, arena *memory)
{
    directory *rooms = &self->shared->rooms;
    return directory_find(rooms, name).owner ||
           (call_rooms(self, name, &(rpc_error){.memory = memory}) &&
            directory_find(rooms, name).owner);
}

bool roll_call_for(worker *asker, const char *name, rpc_error *error)
{
    roll_call *self = asker->shared->roll;
    bool is_known = !self || atomic_load(&self->is_over) ||
                    (name && is_entered(self, name, error->memory)) || call_all_rooms(self, error);
    roll_call_receive(asker);
    return is_known;
}

void roll_call_receive(worker *owner)
{
    if (!atomic_load(&owner->has_arrivals))
        return;
    roll_call *self = owner->shared->roll;
    list_node arrivals;
    pthread_mutex_lock(&self->lock);
    list_move(&arrivals, &owner->arrivals);
    atomic_store(&owner->has_arrivals, false);
    pthread_mutex_unlock(&self->lock);
    for (list_node *node; (node = list_shift(&arrivals));) {
        room *arrived = CONTAINER_OF(node, room, siblings);
        room_settle(arrived);
        if (!arrived->stored.summarised && !owner->is_draining)
            room_wake(arrived); /* its summary is damaged, so nothing is known of it */
    }
}
