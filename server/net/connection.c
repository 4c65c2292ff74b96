#include "server/net/connection.h"

#include <stdlib.h>
#include <unistd.h>

#include "protocol/reply.h"
#include "server/live/subscription.h"

enum {
    ENDING_MS = 30000, /* for the peer to read why */
    LINGERING_MS = 2000,
    DRAINING_MS = 3000,
};

static void on_ready(uv_poll_t *handle, int status, int events);

static void set_deadline(connection *self, uint64_t delay_ms)
{
    worker *owner = self->owner;
    uint64_t deadline = uv_now(&owner->loop) + delay_ms;
    bool has_earlier = !list_is_empty(&self->deadline_node) && self->deadline < deadline;
    if (!(owner->is_draining && has_earlier))
        self->deadline = deadline;
    list_append(&owner->deadlines, &self->deadline_node);
    worker_watch_deadlines(owner);
}

static void destroy(connection *self)
{
    server *shared = self->owner->shared;
    inbox_discard(&self->in);
    outbox_clear(&self->out);
    arena_clear(&self->requests);
    free(self);
    if (atomic_fetch_sub(&shared->connections, 1) == 1)
        uv_async_send(&shared->on_last_connection);
}

static void on_arrival(task *arrival)
{
    connection *self = CONTAINER_OF(arrival, connection, arrival);
    worker *owner = self->owner;
    if (uv_poll_init_socket(&owner->loop, &self->poll, self->socket) != 0) {
        close(self->socket);
        destroy(self);
        return;
    }
    self->state = CONNECTION_OPEN;
    self->polled_events = 0;
    list_append(&owner->connections, &self->siblings);
    if (self->role == RPC_STRANGER)
        set_deadline(self, owner->shared->settings->auth_timeout * 1000);
    if (owner->is_draining)
        connection_drain(self);
    connection_wake(self);
}

void connection_accept(worker *owner, int socket, rpc_role role)
{
    connection *self = malloc(sizeof *self);
    if (!self) {
        close(socket);
        return;
    }
    *self = (connection){.owner = owner, .socket = socket, .role = role};
    list_node *const nodes[] = {&self->siblings,     &self->runnable, &self->writable,
                                &self->waiting,      &self->member,   &self->observers,
                                &self->deadline_node};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        list_init(nodes[i]);
    atomic_fetch_add(&owner->shared->connections, 1);
    mailbox_post(&owner->box, &self->arrival, on_arrival);
}

static void detach(connection *self, uv_close_cb then)
{
    self->state = CONNECTION_DETACHED;
    list_remove(&self->siblings);
    list_remove(&self->runnable);
    list_remove(&self->writable);
    list_remove(&self->waiting);
    list_remove(&self->deadline_node);
    uv_close((uv_handle_t *)&self->poll, then);
}

static void on_departed(uv_handle_t *handle)
{
    connection *self = CONTAINER_OF(handle, connection, poll);
    mailbox_post(&self->owner->box, &self->arrival, on_arrival);
}

void connection_move(connection *self, worker *destination)
{
    ECS_ASSERT(self->state == CONNECTION_OPEN && !self->room && !outbox_is_holding(&self->out));
    detach(self, on_departed);
    self->owner = destination;
}

void connection_wake(connection *self)
{
    worker_schedule(self->owner, &self->owner->runnable, &self->runnable);
    connection_wake_output(self);
}

void connection_wake_output(connection *self)
{
    worker_schedule(self->owner, &self->owner->writable, &self->writable);
}

void connection_seal(connection *self, uint64_t gate)
{
    worker *owner = self->owner;
    size_t runs = self->out.runs.count;
    outbox_seal(&self->out, gate);
    if (self->out.runs.count > runs)
        journal_await(&owner->log, gate);
    connection_wake_output(self);
}

void connection_push(connection *self, push_kind kind, const ecs_buffer *start,
                     const ecs_buffer *rest)
{
    ECS_ASSERT(kind == PUSH_TEXT);
    outbox_push(&self->out, start);
    if (rest)
        outbox_push(&self->out, rest);
    connection_wake_output(self);
}

void connection_warn(connection *self, const rpc_error *warning)
{
    rpc_warning_write(&self->out.ready, warning);
    connection_wake_output(self);
}

void connection_end(connection *self)
{
    if (self->state != CONNECTION_OPEN)
        return;
    self->state = CONNECTION_ENDING;
    inbox_discard(&self->in);
    if (!self->in.has_ended) /* a peer that has merely finished asking may take its time */
        set_deadline(self, ENDING_MS);
    connection_wake(self);
}

void connection_close(connection *self)
{
    if (self->state >= CONNECTION_CLOSED)
        return;
    self->state = CONNECTION_CLOSED;
    uv_poll_stop(&self->poll);
    shutdown(self->socket, SHUT_RDWR); /* the descriptor stays until its poll handle has closed */
    list_remove(&self->deadline_node);
    connection_wake_output(self);
}

void connection_drain(connection *self)
{
    if (self->state >= CONNECTION_CLOSED)
        return;
    set_deadline(self, DRAINING_MS);
    connection_wake(self);
}

void connection_grant(connection *self, rpc_role role)
{
    self->role = role;
    if (self->state == CONNECTION_OPEN && !self->owner->is_draining)
        list_remove(&self->deadline_node);
}

static void warn_of_auth_timeout(connection *self)
{
    rpc_error error = {.memory = &self->requests};
    rpc_set_error(&error, RPC_LIMIT, "auth did not come within the limit of %zu s (--auth-timeout)",
                  self->owner->shared->settings->auth_timeout);
    connection_warn(self, &error);
}

void connection_check_deadline(connection *self)
{
    if (uv_now(&self->owner->loop) < self->deadline)
        return;
    if (self->state != CONNECTION_OPEN) {
        connection_close(self);
        return;
    }
    /* Even a peer that will not let the daemon stop is told what became of the requests taken. */
    if (!self->owner->is_draining)
        warn_of_auth_timeout(self);
    list_remove(&self->deadline_node);
    connection_end(self);
    set_deadline(self, LINGERING_MS);
}

static void on_ready(uv_poll_t *handle, int status, int events)
{
    connection *self = CONTAINER_OF(handle, connection, poll);
    if (status < 0 ||
        ((events & UV_READABLE) && inbox_receive(&self->in, self->socket) == RECEIVED_ERROR)) {
        connection_close(self);
        return;
    }
    if (self->state != CONNECTION_OPEN)
        inbox_discard(&self->in);
    connection_wake(self);
}

static void on_released(uv_handle_t *handle)
{
    connection *self = CONTAINER_OF(handle, connection, poll);
    close(self->socket);
    destroy(self);
}

static bool has_work_in_hand(const connection *self)
{
    return self->queued > 0 || self->errand_state == ERRAND_AWAY;
}

static void release_replies(connection *self)
{
    worker *owner = self->owner;
    if (owner->is_storage_failing && connection_is_joining(self))
        room_leave(self); /* it is about to be told that the join failed */
    if (owner->is_storage_failing && outbox_is_holding(&self->out))
        subscriptions_revoke(self);
    if (outbox_has_releasable(&self->out, owner->log.synced))
        subscriptions_precede_replies(self);
    outbox_release(&self->out, owner->log.synced,
                   owner->is_storage_failing ? &storage_failure : NULL);
    if (outbox_is_holding(&self->out))
        list_append(&owner->waiting, &self->waiting);
}

static void finish_if_answered(connection *self)
{
    if (self->state == CONNECTION_OPEN || self->pending || has_work_in_hand(self) ||
        outbox_size(&self->out) > 0)
        return;
    if (self->in.has_ended) {
        connection_close(self);
    } else if (self->state == CONNECTION_ENDING) {
        room_leave(self);
        self->state = CONNECTION_LINGERING;
        shutdown(self->socket, SHUT_WR);
        set_deadline(self, LINGERING_MS);
    }
}

static void poll_as_needed(connection *self)
{
    bool reads = !self->in.has_ended && (self->wants_input || self->state != CONNECTION_OPEN);
    int events = (reads ? UV_READABLE : 0) | (outbox_ready_size(&self->out) ? UV_WRITABLE : 0);
    if (events != self->polled_events)
        uv_poll_start(&self->poll, events, on_ready);
    self->polled_events = events;
}

void connection_flush(connection *self)
{
    if (self->state < CONNECTION_CLOSED) {
        size_t unsent = outbox_size(&self->out);
        bool was_holding = outbox_is_holding(&self->out);
        release_replies(self);
        if (outbox_is_broken(&self->out) || !outbox_send(&self->out, self->socket))
            connection_close(self);
        else
            finish_if_answered(self);
        subscriptions_catch_up(self);
        /* It may have stopped for this very output to be released, or to be sent. */
        if (!self->wants_input &&
            (outbox_is_holding(&self->out) != was_holding || outbox_size(&self->out) != unsent))
            worker_schedule(self->owner, &self->owner->runnable, &self->runnable);
    }
    if (self->state < CONNECTION_CLOSED) {
        poll_as_needed(self);
        return;
    }
    outbox_clear(&self->out);
    if (!has_work_in_hand(self)) {
        room_leave(self);
        detach(self, on_released);
    }
}
