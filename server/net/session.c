#include "server/net/session.h"

#include "protocol/dispatch.h"
#include "protocol/reply.h"
#include "server/methods/methods.h"
#include "server/room/tick.h"

enum {
    TIME_SLICE_NS = 1000 * 1000,
    MOST_QUEUED_BYTES = 32 << 20, /* of one connection's parsed requests */
    MOST_STRANGER_OUTPUT = 64 * 1024,
};

static const rpc_error room_is_gone = {.kind = RPC_NO_ROOM, .message = "the room has been deleted"};

static const rpc_error output_is_full = {
    .kind = RPC_LIMIT,
    .message = "the connection's unsent output is past its limit (--max-output)",
};

static const config *settings_of(const connection *self)
{
    return self->owner->shared->settings;
}

void session_answer(connection *self, const rpc_message *message, const rpc_error *refusal)
{
    const config *settings = settings_of(self);
    room *joined = self->room;
    /* What is queued cannot wait for the peer to catch up, as what is still unread does. */
    bool is_swamped =
        message->is_awaited && outbox_size(&self->out) > settings->max_output + settings->max_reply;
    rpc_context context = {
        .memory = &self->requests,
        .replies = &self->out.held,
        .warnings = &self->out.ready,
        .max_reply = settings->max_reply,
        .world = joined ? joined->stage.world : NULL,
        .budget = joined ? &joined->stage.budget : NULL,
        .queries = joined ? &joined->stage.queries : NULL,
        .declared = joined ? joined->stage.declared : NULL,
        .messages = joined ? &joined->stage.messages : NULL,
        .tick = joined ? &joined->now.tick : NULL,
        .refusals = {[RPC_READ] = is_swamped ? &output_is_full : NULL,
                     [RPC_WRITE] = is_swamped ? &output_is_full : refusal,
                     [RPC_CONTROL] = refusal},
        .hosted = hosted_handlers,
        .host = self,
    };
    rpc_dispatch(&context, message);
    if (joined)
        rpc_queries_trim(&joined->stage.queries, &joined->stage.budget);
}

static bool may_reveal_a_tick(const rpc_message *message)
{
    const rpc_request *first = &message->requests[0];
    if (message->is_batch || first->fault)
        return message->is_batch;
    /* The reply to observe begins a stream of pushes, which would overtake it if it waited. */
    rpc_hosted hosted = first->method->hosted;
    return hosted == RPC_HOST_JOIN || (!first->method->is_roomless && hosted != RPC_HOST_OBSERVE);
}

static void answer_now(connection *self, const rpc_message *message, const rpc_error *refusal)
{
    session_answer(self, message, refusal);
    connection_seal(self, self->room && may_reveal_a_tick(message) ? room_gate(self->room) : 0);
}

/* Takes the pending request a step further, and says whether the next one may be read. */
static bool advance_pending(connection *self)
{
    if (self->queued > 0 || outbox_is_holding(&self->out) || self->errand_state == ERRAND_AWAY)
        return false;

    const rpc_request *request = &self->pending->requests[0];
    const rpc_error *refusal = NULL;
    control_outcome outcome = CONTROL_ANSWER;
    if (request->method->hosted == RPC_HOST_JOIN)
        room_leave(self); /* after a failed join it is in none */
    if (!request->method->is_roomless && !self->room)
        refusal = &room_is_gone;
    else if (!request->fault && hosted_preludes[request->method->hosted])
        outcome = hosted_preludes[request->method->hosted](self, request->params, &refusal);
    if (outcome == CONTROL_WAIT)
        return false;

    if (outcome == CONTROL_ANSWER)
        answer_now(self, self->pending, refusal);
    outbox_release(&self->out, self->owner->log.synced, NULL); /* ahead of this turn's pushes */
    if (request->method->hosted == RPC_HOST_JOIN && self->room && outbox_is_holding(&self->out))
        self->join_gate = room_gate(self->room);
    self->pending = NULL;
    self->errand_state = ERRAND_NONE;
    self->frames_stepped = 0;
    return true;
}

static bool is_control(const rpc_message *message)
{
    const rpc_method *method = message->requests[0].method;
    return !message->is_batch && method && method->effect == RPC_CONTROL;
}

/* Gives whether the message may have taken a while. */
static bool take_message(connection *self, const char *line, size_t length)
{
    size_t mark = self->requests.used;
    rpc_caller caller = {self->role, self->room != NULL, settings_of(self)->max_nesting};
    const rpc_message *message = rpc_message_read(&self->requests, line, length, &caller);
    if (!message) {
        connection_close(self);
    } else if (is_control(message)) {
        self->pending = message;
    } else if (message->effect == RPC_WRITE || self->queued > 0) {
        if (!room_enqueue(self, message, self->requests.used - mark))
            connection_close(self);
        return false;
    } else {
        answer_now(self, message, NULL);
    }
    return true;
}

static void refuse_long_line(connection *self, size_t longest)
{
    rpc_error error = {.memory = &self->requests};
    rpc_set_error(&error, RPC_LIMIT, "a message is past the limit of %zu bytes (%s)", longest,
                  self->role == RPC_STRANGER ? "--max-stranger-message, before auth"
                                             : "--max-message");
    rpc_failure_write(&self->out.held, NULL, &error);
    buffer_append_byte(&self->out.held, '\n');
    connection_seal(self, 0);
    connection_end(self);
}

/* Whether it may take on another request. Whatever it must wait for will wake it. */
static bool has_capacity(connection *self)
{
    worker *owner = self->owner;
    size_t most_output =
        self->role == RPC_STRANGER ? MOST_STRANGER_OUTPUT : settings_of(self)->max_output;
    if (self->requests.used > MOST_QUEUED_BYTES || outbox_size(&self->out) > most_output ||
        connection_is_joining(self) || (self->room && room_is_congested(self->room)))
        return false;
    if (self->room && journal_is_congested(&owner->log) && !owner->is_storage_failing) {
        list_append(&owner->waiting, &self->waiting);
        return false;
    }
    return true;
}

static void await_input(connection *self)
{
    if (self->in.has_ended) {
        connection_end(self);
    } else if (!self->owner->is_draining) {
        self->wants_input = true;
    } else if (inbox_receive(&self->in, self->socket) == RECEIVED_SOME) {
        connection_wake(self);
    } else {
        self->in.has_ended = true; /* it has had its chance, and an unfinished line is dropped */
        connection_end(self);
    }
}

void session_advance(connection *self)
{
    self->wants_input = false;
    connection_wake_output(self);
    uint64_t slice_end = 0;
    while (self->state == CONNECTION_OPEN) {
        if (self->pending && !advance_pending(self))
            return;
        if (self->queued == 0)
            arena_rewind(&self->requests, 0);
        if (self->state != CONNECTION_OPEN || !has_capacity(self))
            break;

        const config *settings = settings_of(self);
        size_t longest =
            self->role == RPC_STRANGER ? settings->max_stranger_message : settings->max_message;
        const char *line;
        size_t length;
        line_outcome outcome = inbox_take_line(&self->in, longest, &line, &length);
        if (outcome == LINE_INCOMPLETE)
            await_input(self);
        if (outcome == LINE_TOO_LONG && self->queued == 0) /* or its error would jump the queue */
            refuse_long_line(self, longest);
        if (outcome != LINE_TAKEN)
            break;

        if (slice_end == 0)
            slice_end = uv_hrtime() + TIME_SLICE_NS;
        if (take_message(self, line, length) && uv_hrtime() > slice_end) {
            connection_wake(self);
            break;
        }
    }
    if (self->state != CONNECTION_OPEN)
        self->pending = NULL;
}
