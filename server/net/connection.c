/* A connection's place: its arrival on a worker, its moves, and its removal. */
#include "server/net/connection.h"

#include <stdlib.h>
#include <unistd.h>

#include "server/live/subscriber.h"
#include "server/net/alarm.h"
#include "server/net/footprint.h"
#include "server/net/transport.h"

static void destroy(connection *self)
{
    server *shared = self->owner->shared;
    transport_switch(self, TRANSPORT_UNDECIDED, NULL, NULL);
    if (self->transfer)
        self->release_transfer(self);
    ecs_buffer_clear(&self->in.bytes);
    outbox_clear(&self->out);
    arena_clear(&self->requests);
    close(self->socket);
    free(self);
    if (atomic_fetch_sub(&shared->connections, 1) == 1)
        uv_async_send(&shared->on_last_connection);
}

void connection_recount(connection *self)
{
    loop_counters *sums = &self->owner->counters;
    connection_share *own = &self->counted;
    for (size_t kind = 0; kind < TRANSPORT_KINDS; kind++)
        figure_recount(&sums->connections[kind], &own->connections[kind],
                       kind == self->transport && self->state != CONNECTION_DETACHED);
    figure_recount(&sums->accepted, &own->accepted, 1);
    figure_recount(&sums->subscriptions, &own->subscriptions, self->live ? self->live->count : 0);
    figure_recount(&sums->observers, &own->observers, self->observer_count);
    figure_recount(&sums->received_bytes, &own->received_bytes, self->in.total_received);
    figure_recount(&sums->sent_bytes, &own->sent_bytes, self->out.total_sent);
    footprint_recount(self);
}

static void on_arrival(task *arrival)
{
    connection *self = CONTAINER_OF(arrival, connection, transit.arrival);
    worker *owner = self->owner;
    if (uv_poll_init_socket(&owner->loop, &self->poll.handle, self->socket) != 0) {
        destroy(self);
        return;
    }
    uv_timer_init(&owner->loop, &self->alarm.handle);
    self->poll.handle.data = self->alarm.handle.data = self;
    self->state = CONNECTION_OPEN;
    self->poll.events = 0;
    list_append(&owner->connections, &self->siblings);
    if (self->transport == TRANSPORT_UNDECIDED)
        alarm_await_auth(self);
    alarm_reset(self);
    if (owner->is_draining)
        connection_drain(self);
    held_inputs_collect(&owner->held); /* it may bring a request, which must not overtake them */
    connection_wake(self);
}

void connection_accept(worker *owner, int socket, rpc_role role)
{
    connection *self = malloc(sizeof *self);
    if (!self) {
        close(socket);
        return;
    }
    *self = (connection){.owner = owner,
                         .socket = socket,
                         .transport = TRANSPORT_UNDECIDED,
                         .grant.role = role,
                         .role = role,
                         .is_known = role != RPC_STRANGER};
    list_node *const nodes[] = {&self->siblings, &self->runnable, &self->writable,
                                &self->waiting,  &self->member,   &self->observers};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        list_init(nodes[i]);
    atomic_fetch_add(&owner->shared->connections, 1);
    mailbox_post(&owner->box, &self->transit.arrival, on_arrival);
}

static void on_handle_closed(uv_handle_t *handle)
{
    connection *self = handle->data;
    if (--self->transit.closing_handles == 0)
        self->transit.on_detached(self);
}

static void detach(connection *self, void (*then)(connection *self))
{
    self->state = CONNECTION_DETACHED;
    connection_recount(self);
    held_input_choose(self, false);
    list_remove(&self->siblings);
    list_remove(&self->runnable);
    list_remove(&self->writable);
    list_remove(&self->waiting);
    self->transit.on_detached = then;
    self->transit.closing_handles = 2;
    uv_close((uv_handle_t *)&self->poll.handle, on_handle_closed);
    uv_close((uv_handle_t *)&self->alarm.handle, on_handle_closed);
}

static void depart(connection *self)
{
    mailbox_post(&self->owner->box, &self->transit.arrival, on_arrival);
}

void connection_move(connection *self, worker *destination)
{
    ECS_ASSERT(self->state == CONNECTION_OPEN && !self->room && !outbox_is_holding(&self->out));
    detach(self, depart);
    self->owner = destination;
}

void connection_retire(connection *self)
{
    room_leave(self);
    detach(self, destroy);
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

const char *connection_address(connection *self)
{
    if (!*self->address)
        address_write(self->address, self->socket, PEER_END);
    return *self->address ? self->address : NULL;
}

void connection_grant(connection *self, const access_grant *grant)
{
    self->grant = *grant;
    self->role = grant->role;
    self->is_known |= grant->role != RPC_STRANGER;
    self->scope = grant_scope(&self->grant);
    self->subject = *grant->subject ? self->grant.subject : NULL;
}
