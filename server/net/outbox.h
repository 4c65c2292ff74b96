/* A connection's output. Replies are held, in order, until the ticks that they speak of are on
 * disk; notifications go straight to what is ready to send. What is held is whole lines, and
 * what is ready is whole messages in the framing of the transport. */
#ifndef SERVER_NET_OUTBOX_H
#define SERVER_NET_OUTBOX_H

#include "ecs/base/array.h"
#include "protocol/error.h"
#include "server/net/bytes.h"

typedef struct outbox outbox;

typedef struct {
    /* Appends a reply, which has no newline, to what is ready. */
    void (*append_reply)(outbox *out, byte_span reply);
    /* The size of the message that these ready bytes start with. */
    size_t (*measure)(byte_span ready);
    size_t kept_capacity; /* of each buffer, between messages */
} outbox_framing;

typedef struct {
    size_t end; /* of these replies, among the held */
    uint64_t gate;
} held_run;

struct outbox {
    const outbox_framing *framing; /* NULL for lines */
    ecs_buffer held;               /* replies are appended here, and then sealed */
    ARRAY(held_run) runs;
    ecs_buffer ready;
    size_t sent;     /* of the ready bytes */
    size_t largest;  /* addition since it was last empty */
    size_t boundary; /* with a framing, the end of the ready message that is on its way */
    uint64_t total_sent;
};

/* Frames all that is readied from now on in another way. */
void outbox_reframe(outbox *out, const outbox_framing *framing);

/* Has the replies appended since the last seal wait for a gate. */
void outbox_seal(outbox *out, uint64_t gate);

/* Turns the replies appended since the last seal into errors. */
void outbox_revoke_unsealed(outbox *out, const rpc_error *error);

/* Readies the replies whose gates are open. Given an error, it readies all the rest as that. */
void outbox_release(outbox *out, uint64_t synced, const rpc_error *error);

/* Drops all but the message that is on its way. */
void outbox_abandon(outbox *out);

/* Writes what the socket will take. Gives false if it is broken. */
bool outbox_send(outbox *out, int socket);

/* How far the peer had read when it was last looked at. */
typedef struct {
    int64_t delivered; /* past this machine's buffers */
    bool is_behind;
} read_mark;

/* Whether the peer was behind at the mark and has read on since. Moves the mark up to now. */
bool outbox_is_being_read(const outbox *out, int socket, read_mark *mark);

void outbox_clear(outbox *out);

static inline bool outbox_is_holding(const outbox *out)
{
    return out->runs.count > 0;
}

static inline bool outbox_has_releasable(const outbox *out, uint64_t synced)
{
    return outbox_is_holding(out) && out->runs.items[0].gate <= synced;
}

static inline size_t outbox_ready_size(const outbox *out)
{
    return out->ready.size - out->sent;
}

static inline size_t outbox_size(const outbox *out)
{
    return outbox_ready_size(out) + out->held.size;
}

/* How far the peer is behind, not counting the one large message that it may be reading. */
static inline size_t outbox_backlog(const outbox *out)
{
    return outbox_ready_size(out) - size_min(outbox_ready_size(out), out->largest);
}

/* Whether output was lost for want of memory, after which the connection is of no use. */
static inline bool outbox_is_broken(const outbox *out)
{
    return out->held.failed || out->ready.failed;
}

#endif
