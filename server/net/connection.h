/* A client's socket: its input and output, its moves between workers, and its end.
 *
 * A connection is polled rather than wrapped in a libuv stream, so that it can move to another loop
 * at any time, taking its unread and unsent bytes along. It outlives its socket for as long as a
 * room's queue or an errand still refers to it. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "protocol/message.h"
#include "server/loop/errand.h"
#include "server/net/inbox.h"
#include "server/net/outbox.h"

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
    TRANSPORT_LINES,
    TRANSPORT_WEBSOCKET,
    TRANSPORT_HTTP,
} transport_kind;

typedef struct connection {
    worker *owner;
    connection_state state;
    int socket;
    uv_poll_t poll;
    int polled_events;
    bool wants_input;
    inbox in;
    outbox out;
    task arrival;
    uint64_t deadline; /* in the loop's milliseconds */

    /* Its places in its worker's lists. */
    list_node siblings;
    list_node runnable;
    list_node writable;
    list_node waiting;
    list_node deadline_node;

    transport_kind transport;
    rpc_role role;
    char *scope;   /* the one room that its token allows, or NULL for all */
    char *subject; /* of its token, or NULL */

    struct room *room;
    ecs_entity seat;     /* a joined player's, which the script may have deleted; or 0 */
    uint64_t last_input; /* that it gave with a call, if `has_input` */
    bool has_input;
    struct subscriber *live; /* NULL until it subscribes */
    uint64_t join_gate;      /* what the reply to its join waits for */
    list_node member;        /* among its room's */
    list_node observers;     /* its own */
    size_t observer_count;
    size_t event_bytes; /* gathered for all its observers in this tick */
    bool has_lost_events;
    uint64_t last_subscription;

    arena requests;             /* holds its queued messages and its pending one */
    size_t queued;              /* messages in its room's queue */
    const rpc_message *pending; /* a control request that has not been answered yet */
    uint64_t frames_stepped;
    errand_state errand_state;
    errand errand;
} connection;

/* Hands a new socket to a worker. Safe on any thread. */
void connection_accept(worker *owner, int socket, rpc_role role);

/* Sends a connection that is in no room, and holds no replies, to go on with its pending request
 * on another worker. The caller must not touch it again. */
void connection_move(connection *self, worker *destination);

/* Has its worker look at its requests again, or only at its output, in the next turn. */
void connection_wake(connection *self);
void connection_wake_output(connection *self);

/* Sends what is ready, polls for what it lacks, and ends the connection if its time has come. */
void connection_flush(connection *self);

/* Has the replies written since the last call wait for a gate of its worker's journal. */
void connection_seal(connection *self, uint64_t gate);

typedef enum {
    PUSH_TEXT,   /* one line, newline included */
    PUSH_BINARY, /* over WebSocket only */
} push_kind;

/* Sends one notification, ahead of any held replies. `rest`, which may be NULL, is its second part.
 */
void connection_push(connection *self, push_kind kind, const ecs_buffer *start,
                     const ecs_buffer *rest);
void connection_warn(connection *self, const rpc_error *warning);

/* Takes no more requests, and closes once the peer has had its answers or has had time to. */
void connection_end(connection *self);

/* Closes at once, whatever is unsent. */
void connection_close(connection *self);

/* Answers what the peer has already sent, and then closes. */
void connection_drain(connection *self);

void connection_grant(connection *self, rpc_role role);
void connection_check_deadline(connection *self);

/* Whether the disk could yet turn the reply to its join into a failure. */
static inline bool connection_is_joining(const connection *self)
{
    return self->join_gate > self->owner->log.synced;
}

#endif
