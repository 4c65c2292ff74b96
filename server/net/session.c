#include "server/net/session.h"

#include "server/base/clock.h"
#include "server/net/alarm.h"
#include "server/net/allowance.h"
#include "server/net/backlog.h"
#include "server/net/capacity.h"
#include "server/net/footprint.h"
#include "server/net/transport.h"
#include "server/room/share.h"
#include "server/room/tick.h"

static bool is_control(const rpc_message *message)
{
    const rpc_method *method = message->requests[0].method;
    return !message->is_batch && method && method->effect == RPC_CONTROL;
}

/* Gives whether it may have taken a while. */
static bool route(connection *self, const rpc_message *message, size_t size)
{
    if (!message) {
        connection_finish_without_memory(self);
    } else if (is_control(message)) {
        self->pending = message;
        self->session.pending_size = size;
    } else if (message->effect == RPC_WRITE || self->queued > 0) {
        bool must_wait = self->queued == 0 && capacity_waits_for_disk(self);
        if (!(must_wait ? room_hold_over : room_enqueue)(self, message, size))
            connection_finish_without_memory(self);
        return false;
    } else {
        session_answer_now(self, message, NULL);
    }
    return true;
}

/* The error takes the message's place among the replies, and is the last of them. */
static void refuse_and_finish(connection *self, const rpc_message *message, const rpc_error *error,
                              end_cause cause)
{
    rpc_message *refusal = rpc_message_refuse(message, error);
    if (refusal && message && !message->is_awaited && transport_of(self)->is_stream)
        refusal->is_awaited = refusal->requests[0].wants_reply = false;
    route(self, refusal, 0);
    connection_note_warning(self, error->message);
    connection_finish(self, cause);
}

static void refuse_long_message(connection *self)
{
    size_allowance allowed = allowance_of_size(self);
    rpc_error error = {.memory = &self->requests};
    rpc_set_error(&error, RPC_LIMIT, "a message is past the limit of %zu bytes (%s)",
                  allowed.longest, allowed.flag);
    refuse_and_finish(self, NULL, &error, END_TOO_LONG);
}

static bool must_wait_for_share(connection *self)
{
    return self->room && !room_admits(self->room, self);
}

/* Gives whether the message may have taken a while. */
static bool take_message(connection *self, byte_span text)
{
    if (self->grant.expires_ms && alarm_check_expiry(self))
        return false;
    size_t mark = self->requests.used;
    rpc_caller caller = connection_as_caller(self);
    const rpc_message *message = rpc_message_read(&self->requests, text.data, text.size, &caller);
    self->session.is_streaming =
        message && self->role == RPC_PLAYER && message->effect == RPC_WRITE && !message->is_awaited;
    self->session.can_be_followed = message && message->is_awaited && !is_control(message);
    if (message && self->role == RPC_PLAYER) {
        rpc_error error = {.memory = &self->requests};
        if (!allowance_spend(self, backlog_discount(self, message->count), &error)) {
            refuse_and_finish(self, message, &error, END_TOO_FAST);
            return false;
        }
    }
    size_t size = self->requests.used - mark;
    if (!message || !must_wait_for_share(self))
        return route(self, message, size);
    self->pending = message;
    self->session.pending_size = size;
    self->session.is_put_off = true;
    return false;
}

static void await_input(connection *self)
{
    if (self->in.has_ended) {
        connection_finish(self, END_FINISHED);
    } else if (!self->owner->is_draining) {
        self->poll.wants_input = true;
        backlog_resume_reading(self);
    } else if (inbox_receive(&self->in, self->socket) == RECEIVED_SOME) {
        connection_wake(self);
    } else {
        /* It has had its chance, and half a message is dropped. Only a farewell has an answer. */
        self->in.has_ended = !transport_of(self)->farewell;
        connection_finish(self, END_STOPPING);
    }
}

static bool is_within_slice(connection *self, uint64_t slice_end)
{
    if (uv_hrtime() <= slice_end)
        return true;
    connection_wake(self);
    return false;
}

/* Takes the next request, and says whether another may follow at once. */
static bool take_next(connection *self, uint64_t *slice_end)
{
    byte_span message;
    take_outcome outcome = transport_of(self)->take(self, &message);
    if (outcome == TAKE_NEEDS_INPUT)
        await_input(self);
    if (outcome == TAKE_TOO_LONG)
        refuse_long_message(self);
    if (outcome != TAKE_MESSAGE && outcome != TAKE_SERVED)
        return false;

    if (*slice_end == 0)
        *slice_end = uv_hrtime() + TIME_SLICE_NS;
    bool may_have_been_slow = outcome == TAKE_SERVED || take_message(self, message);
    return may_have_been_slow ? is_within_slice(self, *slice_end) : !self->session.is_put_off;
}

/* The same for the one that is pending. */
static bool resume(connection *self, uint64_t *slice_end)
{
    if (must_wait_for_share(self))
        return false;
    if (!self->session.is_put_off)
        return session_advance_pending(self);
    if (!capacity_allows_requeue(self))
        return false;
    const rpc_message *message = self->pending;
    self->pending = NULL;
    self->session.is_put_off = false;
    *slice_end = uv_hrtime() + TIME_SLICE_NS;
    if (self->room || is_control(message))
        route(self, message, self->session.pending_size);
    else
        session_answer_outside(self, message);
    return is_within_slice(self, *slice_end);
}

static void take_requests(connection *self)
{
    uint64_t slice_end = 0;
    while (self->state == CONNECTION_OPEN && !self->held_over) {
        if (self->pending) {
            if (!resume(self, &slice_end))
                return;
            continue; /* a tick may have held it over */
        }
        if (self->queued == 0)
            arena_rewind(&self->requests, 0);
        if (self->state != CONNECTION_OPEN || !capacity_allows_request(self) ||
            !take_next(self, &slice_end))
            break;
    }
    if (self->state == CONNECTION_OPEN)
        return;
    self->pending = NULL;
    if (!connection_has_work_in_hand(self))
        arena_rewind(&self->requests, 0);
}

void session_advance(connection *self)
{
    self->poll.wants_input = false;
    backlog_stop_reading(self);
    connection_wake_output(self);
    if (self->state == CONNECTION_CLOSED)
        self->held_over = NULL; /* it goes the way of the input that was never read */
    if (self->held_over) {
        if (capacity_allows_requeue(self))
            room_requeue(self);
        return;
    }
    self->footprint.users++;
    take_requests(self);
    self->footprint.users--;
    footprint_recount(self);
}
