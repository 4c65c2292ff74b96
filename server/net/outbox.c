#include "server/net/outbox.h"

#include <errno.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "protocol/reply.h"

void outbox_reframe(outbox *out, const outbox_framing *framing)
{
    out->framing = framing;
    out->boundary = out->ready.size;
}

static size_t sealed_size(const outbox *out)
{
    return out->runs.count ? out->runs.items[out->runs.count - 1].end : 0;
}

void outbox_seal(outbox *out, uint64_t gate)
{
    size_t added = out->held.size - sealed_size(out);
    if (added == 0)
        return;
    out->largest = size_max(out->largest, added);
    held_run *last = out->runs.count ? &out->runs.items[out->runs.count - 1] : NULL;
    if (last && last->gate == gate)
        last->end = out->held.size;
    else if (!ARRAY_PUSH(NULL, &out->runs, (held_run){out->held.size, gate}))
        out->held.failed = true;
}

static void revoke(ecs_buffer *to, const char *lines, size_t size, const rpc_error *reason)
{
    arena scratch = {0};
    rpc_error error = *reason;
    error.memory = &scratch;
    rpc_replies_revoke(to, lines, size, &error);
    arena_clear(&scratch);
}

void outbox_revoke_unsealed(outbox *out, const rpc_error *error)
{
    size_t start = sealed_size(out);
    if (start == out->held.size || out->held.failed)
        return;
    ecs_buffer revoked = {0};
    revoke(&revoked, out->held.data + start, out->held.size - start, error);
    out->held.size = start;
    buffer_append(&out->held, revoked.data, revoked.size);
    out->held.failed |= revoked.failed;
    ecs_buffer_clear(&revoked);
}

static size_t kept_capacity(const outbox *out)
{
    return out->framing ? out->framing->kept_capacity : IDLE_CAPACITY;
}

static void make_ready(outbox *out, byte_span replies)
{
    if (!out->framing)
        buffer_append(&out->ready, replies.data, replies.size);
    while (out->framing && replies.size > 0) {
        byte_span line = span_take_line(&replies);
        out->framing->append_reply(out, (byte_span){line.data, line.size - 1});
    }
}

static void make_ready_as_errors(outbox *out, byte_span replies, const rpc_error *error)
{
    ecs_buffer revoked = {0};
    revoke(&revoked, replies.data, replies.size, error);
    out->ready.failed |= revoked.failed;
    if (!revoked.failed)
        make_ready(out, span_of(&revoked));
    ecs_buffer_clear(&revoked);
}

void outbox_release(outbox *out, uint64_t synced, const rpc_error *error)
{
    if (out->runs.count == 0 || outbox_is_broken(out))
        return;
    held_run *runs = out->runs.items;
    if (!out->framing && out->ready.size == 0 && runs[0].gate <= synced &&
        runs[0].end == out->held.size) {
        ecs_buffer empty = out->ready; /* the usual case needs no copy */
        out->ready = out->held;
        out->held = empty;
        out->runs.count = 0;
        return;
    }

    size_t done = 0;
    size_t released = 0;
    for (; done < out->runs.count && (runs[done].gate <= synced || error); done++) {
        byte_span replies = {out->held.data + released, runs[done].end - released};
        if (runs[done].gate <= synced)
            make_ready(out, replies);
        else
            make_ready_as_errors(out, replies, error);
        released = runs[done].end;
    }
    out->runs.count -= done;
    for (size_t i = 0; done > 0 && i < out->runs.count; i++)
        runs[i] = (held_run){runs[i + done].end - released, runs[i + done].gate};
    buffer_drop_front(&out->held, released);
    buffer_shed(&out->held, kept_capacity(out));
}

void outbox_abandon(outbox *out)
{
    ecs_buffer_clear(&out->held);
    out->runs.count = 0;
    size_t unsent = outbox_ready_size(out);
    if (out->framing) {
        out->ready.size = out->boundary;
    } else if (unsent > 0 && !out->ready.failed) {
        byte_span lines = {out->ready.data + out->sent, unsent};
        out->ready.size = out->sent + span_take_line(&lines).size;
    }
}

static void count_sent(outbox *out, size_t count)
{
    out->sent += count;
    out->total_sent += count;
    if (!out->framing || out->sent == out->ready.size)
        out->boundary = out->sent;
    while (out->boundary < out->sent)
        out->boundary += out->framing->measure(
            (byte_span){out->ready.data + out->boundary, out->ready.size - out->boundary});
    if (out->sent >= outbox_ready_size(out)) { /* so no byte is moved more than once, on average */
        buffer_drop_front(&out->ready, out->sent);
        out->boundary -= out->sent;
        out->sent = 0;
    }
}

bool outbox_send(outbox *out, int socket)
{
    size_t unsent = outbox_ready_size(out);
    if (unsent == 0)
        return true;
    ssize_t count = send(socket, out->ready.data + out->sent, unsent, MSG_NOSIGNAL);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR;
    count_sent(out, (size_t)count);
    if (outbox_size(out) == 0)
        out->largest = 0;
    buffer_shed(&out->ready, kept_capacity(out));
    return true;
}

bool outbox_is_being_read(const outbox *out, int socket, read_mark *mark)
{
    /* Bytes in flight do not count, as a frozen peer's kernel goes on acknowledging them. */
    int in_kernel = 0; /* a Unix socket has no queue apart from its peer's */
    ioctl(socket, SIOCOUTQNSD, &in_kernel);
    read_mark last = *mark;
    *mark = (read_mark){.delivered = (int64_t)out->total_sent - in_kernel,
                        .is_behind = in_kernel > 0 || outbox_ready_size(out) > 0};
    return last.is_behind && mark->delivered > last.delivered;
}

void outbox_clear(outbox *out)
{
    ecs_buffer_clear(&out->held);
    ecs_buffer_clear(&out->ready);
    ARRAY_CLEAR(NULL, &out->runs);
    *out = (outbox){.framing = out->framing, .total_sent = out->total_sent};
}
