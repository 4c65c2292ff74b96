/* A room: a world, the connections in it, its queue of commands, and its stored stream. Only its
 * worker touches it, except that any thread may read its summary under the directory's lock. */
#ifndef SERVER_ROOM_ROOM_H
#define SERVER_ROOM_ROOM_H

#include "server/logic/stage.h"
#include "server/net/connection.h"
#include "server/room/causes.h"
#include "server/room/portable_world.h"
#include "server/room/seats.h"
#include "server/room/shared_space.h"
#include "server/room/vitals.h"

typedef struct queued_message queued_message;

/* A snapshot that a user asked for. Only a room that is not durable keeps the bytes here. */
typedef struct {
    snapshot_info info;
    ecs_buffer bytes;
} kept_snapshot;

struct room {
    worker *owner;
    stage stage;              /* has no world while the room sleeps; see sleep.h */
    portable_world *contents; /* owns that world */
    shared_space *space;      /* or NULL */
    uint64_t epoch;
    moment now;

    /* What other threads may know of it; see room_publish() and summary.h. */
    char *damage;      /* why it last failed to wake, or NULL */
    char *script_name; /* or NULL */
    char *labels;      /* as JSON, or NULL */
    uint64_t match_key;
    uint64_t listing; /* how many rooms were listed before it */
    _Atomic double tick_rate;
    atomic_bool is_paused;
    atomic_bool has_free_seat;
    atomic_bool is_asleep;
    room_vitals vitals;

    seating seats;
    uv_timer_t expiry_timer;
    uint64_t empty_since_ms; /* 0 while it has a member or a seat */
    uint64_t woken_ms;       /* when it last woke, or failed to */

    bool is_stepping; /* somebody awaits the frame in progress */
    unsigned open_timers;
    uv_timer_t timer;
    uint64_t next_frame_ns;
    uint64_t dropped_frames;
    uint64_t watched_tick; /* see idle.h */

    queued_message *queue;
    queued_message **queue_end;
    size_t queued_bytes;
    uint64_t served_turn; /* for this and the next, see share.h */
    uint64_t served_ns;

    list_node members;
    atomic_size_t member_count;
    list_node observers;
    struct room_feeds *feeds; /* NULL while nobody subscribes */

    bool is_durable;
    stream stored;
    uint64_t gate;   /* of its latest tick that a reply could reveal */
    ecs_buffer held; /* records that wait for postponed values; see persist.h */
    size_t last_delta_size;
    size_t entities_at_snapshot;
    ARRAY(kept_snapshot) snapshots;
    list_node snapshots_aside; /* that are being made */
    deletion_causes causes;
    uint64_t position_at_waking;  /* of its journal */
    struct room_reading *reading; /* that is in progress, or NULL */
    struct saved_view *saved;     /* or NULL */

    /* Its places in its worker's lists. */
    list_node siblings;
    list_node due;
    list_node frame_due;
    list_node drifting;

    char name[];
};

/* A room with no world yet, that nobody can find. NULL without memory. */
room *room_allocate(worker *owner, const char *name, bool is_durable);

/* The same for one that is stored. */
room *room_allocate_stored(worker *owner, const stream_identity *identity);

/* Puts the world of these contents on the room's stage. Any others are the caller's to free. */
void room_set_contents(room *self, portable_world *contents);

/* Frees its world, its script and all else that is bound to them. */
void room_let_go(room *self);

/* Starts an open room whose world has come from elsewhere: loads its script, and reads its seats.
 * Gives false without memory. */
ECS_NODISCARD bool room_resume(room *self);

/* Lists the room in the directory and starts its ticks. If that fails, room_discard() it. */
ECS_NODISCARD bool room_open(room *self, rpc_error *error);
void room_discard(room *self);

/* The two halves of opening. For a room with no world, any thread may do the first. */
ECS_NODISCARD bool room_enlist(room *self, rpc_error *error);
void room_settle(room *self);

/* Brings the options, the timers and the summary up to date, after a tick that changed them. */
void room_publish(room *self);

/* Frees an open room that has no members, and leaves what is stored alone. */
void room_close(room *self);

/* Creates a room from the params of room.create, or with only a name if `params` is NULL. */
room *room_create(worker *owner, const char *name, const cJSON *params, rpc_error *error);

/* A world that has been built aside, and what a new room needs to know of it. */
typedef struct {
    portable_world *contents;
    ecs_buffer saved; /* the same world, if the room is to be durable; else empty */
    uint64_t frame;
} room_seed;

/* Empties one that is not to become a room. `owner` is the worker whose loop this is, or NULL
 * aside. */
void room_seed_clear(room_seed *seed, worker *owner);

/* Creates a room from that. It empties the seed either way. */
room *room_create_from(worker *owner, const char *name, room_seed *seed, rpc_error *error);

/* Answers its queue, puts its members out, and deletes what is stored of it. */
ECS_NODISCARD bool room_delete(room *self, rpc_error *error);

/* Gives a player its seat, in a tick that the reply must wait for. */
ECS_NODISCARD bool room_join(room *self, connection *member, rpc_error *error);

/* Does nothing to a connection that is in no room. It must have nothing queued. */
void room_leave(connection *member);

/* The same, at the connection's own request: a player gives up its seat. */
void room_leave_for_good(connection *member);

/* The id space for its world to use, or NULL if that is to have its own. */
static inline ecs_id_space *room_shared_ids(const room *self)
{
    return self->space ? self->space->ids : NULL;
}

/* Whether the disk's failure stops the room from changing. */
static inline bool room_refuses_writes(const room *self)
{
    return self->is_durable && self->owner->is_storage_failing;
}

/* What a reply about the room must wait for. While the disk fails, reads go on regardless. */
static inline uint64_t room_gate(const room *self)
{
    return room_refuses_writes(self) ? 0 : self->gate;
}

#endif
