#include "server/net/outbox.h"

#include <errno.h>
#include <sys/socket.h>

#include "protocol/reply.h"

enum {
    IDLE_CAPACITY = 4096, /* what a buffer may keep between messages */
};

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

static void shed(ecs_buffer *bytes)
{
    if (bytes->size == 0 && bytes->capacity > IDLE_CAPACITY && !bytes->failed)
        ecs_buffer_clear(bytes);
}

void outbox_release(outbox *out, uint64_t synced, const rpc_error *error)
{
    if (out->runs.count == 0 || outbox_is_broken(out))
        return;
    held_run *runs = out->runs.items;
    if (out->ready.size == 0 && runs[0].gate <= synced && runs[0].end == out->held.size) {
        ecs_buffer empty = out->ready; /* the usual case needs no copy */
        out->ready = out->held;
        out->held = empty;
        out->runs.count = 0;
        return;
    }

    size_t done = 0;
    size_t released = 0;
    for (; done < out->runs.count && (runs[done].gate <= synced || error); done++) {
        const char *lines = out->held.data + released;
        if (runs[done].gate <= synced)
            buffer_append(&out->ready, lines, runs[done].end - released);
        else
            revoke(&out->ready, lines, runs[done].end - released, error);
        released = runs[done].end;
    }
    out->runs.count -= done;
    for (size_t i = 0; done > 0 && i < out->runs.count; i++)
        runs[i] = (held_run){runs[i + done].end - released, runs[i + done].gate};
    buffer_drop_front(&out->held, released);
    shed(&out->held);
}

void outbox_push(outbox *out, const ecs_buffer *notification)
{
    out->largest = size_max(out->largest, notification->size);
    buffer_append(&out->ready, notification->data, notification->size);
}

void outbox_abandon(outbox *out)
{
    ecs_buffer_clear(&out->held);
    out->runs.count = 0;
    size_t unsent = outbox_ready_size(out);
    const char *newline = unsent ? memchr(out->ready.data + out->sent, '\n', unsent) : NULL;
    if (newline)
        out->ready.size = (size_t)(newline + 1 - out->ready.data);
}

bool outbox_send(outbox *out, int socket)
{
    size_t unsent = outbox_ready_size(out);
    if (unsent == 0)
        return true;
    ssize_t count = send(socket, out->ready.data + out->sent, unsent, MSG_NOSIGNAL);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR;
    out->sent += (size_t)count;
    if (out->sent >= outbox_ready_size(out)) { /* so no byte is moved more than once, on average */
        buffer_drop_front(&out->ready, out->sent);
        out->sent = 0;
    }
    if (outbox_size(out) == 0)
        out->largest = 0;
    shed(&out->ready);
    return true;
}

void outbox_clear(outbox *out)
{
    ecs_buffer_clear(&out->held);
    ecs_buffer_clear(&out->ready);
    ARRAY_CLEAR(NULL, &out->runs);
    *out = (outbox){0};
}
