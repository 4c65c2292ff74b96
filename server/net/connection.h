/* A client's socket: its input and output, its moves between workers, and its end. What is
 * particular to lines, HTTP or WebSocket is behind transport.h.
 *
 * A connection is polled rather than wrapped in a libuv stream, so that it can move to another loop
 * at any time, taking its unread and unsent bytes along. It outlives its socket for as long as a
 * room's queue or an errand still refers to it. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "protocol/message.h"
#include "server/access/grant.h"
#include "server/loop/errand.h"
#include "server/net/address.h"
#include "server/net/inbox.h"
#include "server/net/outbox.h"
#include "server/net/stopwatch.h"
#include "server/net/transport_kind.h"

typedef enum {
    CONNECTION_OPEN,
    CONNECTION_ENDING,    /* it takes no more requests, and answers those that it has */
    CONNECTION_LINGERING, /* all is sent; closing on unread input would destroy some of it */
    CONNECTION_CLOSED,    /* the socket is gone */
    CONNECTION_DETACHED,  /* it is between workers, or about to be freed */
} connection_state;

typedef enum {
    ERRAND_NONE,
    ERRAND_AWAY,
    ERRAND_BACK,
} errand_state;

typedef enum {
    END_FINISHED, /* the peer has, or the transport has its own reason */
    END_STOPPING,
    END_DISMISSED, /* for the reason in its last warning, after which it is pushed nothing */
    END_TOO_LONG,
    END_TOO_FAST,
    END_NO_MEMORY,
} end_cause;

#define OUT_OF_MEMORY "the server is out of memory"
extern const rpc_error out_of_memory;

enum {
    LONGEST_CLOSE_REASON = 123, /* that a WebSocket's close frame holds */
};

struct connection;

/* What its socket is being watched for. */
typedef struct {
    uv_poll_t handle;
    int events;
    bool wants_input;        /* its session has run out of messages */
    bool has_unwanted_input; /* so its socket must not be polled for more */
    bool is_held;            /* see held_input.h */
} connection_poll;

/* See alarm.h. The times are in the loop's milliseconds, or 0 for none. */
typedef struct {
    uv_timer_t handle;
    uint64_t deadline;
    uint64_t watch_time;
} connection_alarm;

/* Its way from one worker to the next, or to being freed. */
typedef struct {
    task arrival;
    void (*on_detached)(struct connection *self);
    unsigned closing_handles;
} connection_transit;

typedef struct {
    end_cause cause;
    bool has_parted; /* it has left its room, and its last words are written */
    char last_warning[LONGEST_CLOSE_REASON + 1];
} connection_ending;

/* What its session remembers of its latest messages. */
typedef struct {
    bool can_be_followed; /* the last that was taken wants a reply, and is no control request */
    bool is_streaming;    /* it was a player's input, which wants no reply */
    bool is_subscribing;  /* it was a subscribe, whose reply is still held */
    rpc_error_kind first_failure; /* in the last that was answered */
    stopwatch batch_watch;        /* for the batch or transaction that is running */
    uint64_t batch_ns;
    bool is_put_off; /* its pending message is of any kind, and awaits its room's share of a turn */
    size_t pending_size;      /* that the pending message takes in its arena */
    uint64_t unread_since_ms; /* or 0; for this and the next, see backlog.h */
    size_t excused;
    uint64_t answered_ms; /* when replies were last released */
} connection_session;

/* How far a pending room.step has got. */
typedef struct {
    uint64_t frames;
    uint64_t next_probe_ns;
} step_progress;

/* See footprint.h. */
typedef struct {
    uint64_t buffered[POOL_COUNT];
    unsigned users; /* calls in progress that hold on to its buffers */
} connection_footprint;

/* Its part in its loop's counters. */
typedef struct {
    uint64_t connections[TRANSPORT_KINDS];
    uint64_t accepted;
    uint64_t subscriptions;
    uint64_t observers;
    uint64_t received_bytes;
    uint64_t sent_bytes;
} connection_share;

typedef struct connection {
    worker *owner;
    connection_state state;
    int socket;
    inbox in;
    outbox out;
    connection_poll poll;
    connection_alarm alarm;
    connection_transit transit;
    connection_ending end;
    connection_footprint footprint;
    connection_share counted;

    /* Its places in its worker's lists. */
    list_node siblings;
    list_node runnable;
    list_node writable;
    list_node waiting;

    /* How it is reached. */
    void *transport_state;
    const char *path_room; /* that a WebSocket's auth joins, or NULL */
    transport_kind transport;
    bool has_joined_by_auth;
    char address[ADDRESS_TEXT_SIZE]; /* empty until it is asked for */

    /* Who it is. These are set together, by connection_grant(). */
    bool is_known; /* it has had credentials, though over HTTP they last for one request */
    rpc_role role;
    access_grant grant;
    const char *scope;   /* the one room that its token allows, or NULL for all */
    const char *subject; /* of its token, or NULL */

    /* Its requests; see session.h. */
    arena requests;                   /* holds those that are queued, held over or pending */
    size_t queued;                    /* messages in its room's queue */
    struct queued_message *held_over; /* this and the next two: see room/tick.h */
    struct queued_message **held_over_end;
    uint64_t tick_ns;
    uint64_t paid_off_ns; /* see access/allowance.h */
    connection_session session;

    /* Its control request until that is answered, or a message that is put off. */
    const rpc_message *pending;
    step_progress step;
    errand_state errand_state;
    errand errand;

    /* Its download or upload, or NULL; and what frees that, once no errand is using it. */
    struct transfer *transfer;
    void (*release_transfer)(struct connection *holder);

    /* Its place in a room. */
    struct room *room;
    list_node member;    /* among the room's */
    uint64_t join_gate;  /* what the reply to its join waits for */
    uint64_t last_tick;  /* of the room that it was in last, as it left */
    ecs_entity seat;     /* a joined player's, which the script may have deleted; or 0 */
    uint64_t last_input; /* that it gave with a call, if `has_input` */
    bool has_input;

    /* What it is pushed; see live/. */
    bool has_lost_events;
    struct subscriber *live; /* NULL until it subscribes */
    list_node observers;
    size_t observer_count;
    size_t event_bytes; /* gathered for all its observers in this tick */
    uint64_t last_subscription;
} connection;

/* connection.c */

/* Hands a new socket to a worker. Safe on any thread. */
void connection_accept(worker *owner, int socket, rpc_role role);

/* Sends a connection that is in no room, and holds no replies, to go on with its pending request
 * on another worker. The caller must not touch it again. */
void connection_move(connection *self, worker *destination);

/* Has its worker look at its requests again, or only at its output, in the next turn. */
void connection_wake(connection *self);
void connection_wake_output(connection *self);

/* The peer's address and port, or "local" on the Unix socket. NULL if it was gone when asked. */
const char *connection_address(connection *self);

void connection_grant(connection *self, const access_grant *grant);

/* Brings its part in its loop's counters up to date. Whatever changes that also has it flushed. */
void connection_recount(connection *self);

/* Takes a closed connection, with no work in hand, out of its room and its worker, and frees it. */
void connection_retire(connection *self);

/* traffic.c */

/* Reads once from the socket, and wakes the connection. */
void connection_receive(connection *self);

/* Sends what is ready, polls for what it lacks, and ends the connection if its time has come. */
void connection_flush(connection *self);

/* For long work on behalf of a connection that is not being read: closes it if its peer has gone.
 * That may take two calls, as TCP tells a close from a half-close only to a writer. */
void connection_probe(connection *self);

/* delivery.c */

/* Has the replies written since the last call wait for a gate of its worker's journal. */
void connection_seal(connection *self, uint64_t gate);

/* Readies the replies whose gates are open, behind the deltas that must precede them. */
void connection_release_replies(connection *self);

typedef enum {
    PUSH_TEXT,   /* one line, newline included */
    PUSH_BINARY, /* over WebSocket only */
} push_kind;

/* These send notifications, ahead of any held replies. Over HTTP they do nothing. `rest`, which may
 * be NULL, is the second part of the one notification. */
void connection_push(connection *self, push_kind kind, const ecs_buffer *start,
                     const ecs_buffer *rest);
void connection_push_lines(connection *self, const ecs_buffer *lines);
void connection_warn(connection *self, const rpc_error *warning);

/* Keeps the start of a message, as the reason to give if the connection now ends. */
void connection_note_warning(connection *self, const char *message);

/* ending.c */

/* Takes no more requests, and closes once the peer has had its answers or has had time to. */
void connection_finish(connection *self, end_cause cause);

/* The same, to put a connection out for the reason that it has just been warned of. */
void connection_end(connection *self);

/* The same, when memory has run out, of which it warns. */
void connection_finish_without_memory(connection *self);

/* Closes at once, whatever is unsent. */
void connection_close(connection *self);

/* The same, and frees its buffers. The peer is told the reason if nothing is in the way. */
void connection_evict(connection *self, const rpc_error *reason);

/* Answers what the peer has already sent, and then closes. */
void connection_drain(connection *self);

/* Takes an ending connection that is owed nothing more a step nearer to being closed. */
void connection_wind_down(connection *self);

/* Whether a room or an errand still refers to it. */
static inline bool connection_has_work_in_hand(const connection *self)
{
    return self->queued > 0 || self->held_over || self->errand_state == ERRAND_AWAY;
}

static inline const config *connection_settings(const connection *self)
{
    return self->owner->shared->settings;
}

static inline rpc_caller connection_as_caller(const connection *self)
{
    return (rpc_caller){.role = self->role,
                        .has_room = self->room != NULL,
                        .max_nesting = connection_settings(self)->max_nesting,
                        .scope = self->scope,
                        .has_no_stream = self->transport == TRANSPORT_HTTP};
}

/* The nearest name would tell of things that such a caller may not see. */
static inline bool connection_gets_no_suggestions(const connection *self)
{
    return self->role <= RPC_PLAYER;
}

/* Whether the disk could yet turn the reply to its join into a failure. */
static inline bool connection_is_joining(const connection *self)
{
    return self->join_gate > self->owner->log.synced;
}

#endif
