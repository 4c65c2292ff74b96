/* An event loop on its own thread, with the rooms and connections that it owns.
 *
 * Callbacks only note what needs doing. It is done in the turn that ends each iteration of the
 * loop: read requests, tick rooms, send a batch to the store, write replies. So all the commands
 * that arrive together share a tick, a commit and a write. */
#ifndef SERVER_LOOP_WORKER_H
#define SERVER_LOOP_WORKER_H

#include "ecs/base/map.h"
#include "server/loop/counters.h"
#include "server/loop/shared.h"
#include "server/loop/trimmer.h"
#include "server/net/held_input.h"
#include "server/net/ledgers.h"
#include "server/net/stopwatch.h"
#include "server/store/journal.h"

/* See room/share.h. */
typedef struct {
    uint64_t turn;
    stopwatch watch;
    room *served; /* or NULL */
} turn_shares;

struct worker {
    _Alignas(128) server *shared; /* aligned so that no two workers share a cache line */
    uv_loop_t loop;
    uv_thread_t thread;
    bool is_running;
    bool is_draining; /* the daemon is stopping */
    bool is_told_to_stop;
    size_t chores;
    mailbox box;
    task drain_order;
    task stop_order;

    uv_check_t turn;
    uv_idle_t hurry; /* keeps the loop from sleeping while a turn is owed */
    uv_timer_t flush_timer;
    uv_timer_t gathering_timer;

    journal log;
    bool is_storage_failing;
    uint64_t readings_done; /* see room/reading.h */
    heap_trimmer trimmer;

    list_node rooms;
    list_node due_rooms;      /* to tick in this turn */
    list_node due_frames;     /* rooms whose timer has fired */
    list_node drifting_rooms; /* whose latest ticks nobody awaited, and are not yet journalled */
    list_node arrivals;       /* for this and the next, see room/roll_call.h */
    atomic_bool has_arrivals;
    atomic_size_t room_count;
    uint64_t paced_rooms; /* ever started; see room/pacing.h */
    hash_map id_spaces;
    turn_shares shares;

    held_inputs held;
    net_ledgers ledgers;
    list_node connections;
    list_node runnable;    /* connections that may be able to get on with their requests */
    list_node passed_over; /* the same, which go first as their room had no time for them */
    list_node writable;    /* connections that may have something to send, or be finished */
    list_node waiting;     /* connections to wake at the next news from the disk or an errand */
    list_node errands;     /* that are waiting for the disk */

    loop_counters counters;
};

bool worker_init(worker *self, server *shared);
bool worker_start(worker *self);

/* These are for the main thread, in this order. Draining answers and closes every connection;
 * stopping ends the thread; flushing hands the store all that is unsaved. */
void worker_drain(worker *self);
void worker_stop(worker *self);
void worker_flush(worker *self);
void worker_fini(worker *self);

/* Ends the loop, if it has been told to and has no chore left. */
void worker_stop_if_told(worker *self);

/* Puts a node on one of the worker's lists of things to do, and sees that a turn comes soon. */
void worker_schedule(worker *self, list_node *list, list_node *node);
void worker_request_turn(worker *self);

/* Sees that what is in the journal, or drifting, reaches the disk within a second. */
void worker_flush_soon(worker *self);

/* The worker that a new room belongs on. Rooms of one id space always get the same. */
worker *worker_for_room(server *shared, const char *id_space);

#endif
