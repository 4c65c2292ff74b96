/* Running a message: what the dispatcher is given, and what its reply must wait for. */
#include "protocol/dispatch.h"
#include "server/base/clock.h"
#include "server/net/footprint.h"
#include "server/net/hosting.h"
#include "server/net/session.h"
#include "server/room/persist.h"
#include "server/room/saved_view.h"

static const rpc_error put_out = {.kind = RPC_NO_ROOM,
                                  .message = "the connection has been put out of its room"};

static const rpc_error output_is_full = {
    .kind = RPC_LIMIT,
    .message = "the connection's unsent output is past its limit (--max-output)",
};

static void count_request(void *host, const rpc_method *method, rpc_error_kind outcome)
{
    connection *self = host;
    if (self->session.first_failure == RPC_NO_ERROR)
        self->session.first_failure = outcome;
    loop_counters *counters = &self->owner->counters;
    figure_add(&counters->requests[rpc_method_number(method)], 1);
    if (outcome != RPC_NO_ERROR)
        figure_add(&counters->errors[outcome], 1);
}

/* A batch or a transaction is all in one tick, so its loop can do nothing else until it ends. */
static bool check_batch_time(rpc_call *call)
{
    connection *self = call->host;
    size_t most_ms = connection_settings(self)->max_batch_time;
    self->session.batch_ns += stopwatch_lap(&self->session.batch_watch);
    return self->session.batch_ns <= most_ms * NS_PER_MS ||
           rpc_fail(&call->error, RPC_LIMIT,
                    "the batch or transaction is past the limit of %zu ms (--max-batch-time)",
                    most_ms);
}

static void dispatch(connection *self, const rpc_message *message, const rpc_error *refusal)
{
    const config *settings = connection_settings(self);
    room *joined = self->room;
    /* What is queued cannot wait for the peer to catch up, as what is still unread does. */
    bool is_swamped =
        message->is_awaited && outbox_size(&self->out) > settings->max_output + settings->max_reply;
    const rpc_error *read_refusal = refusal == &put_out ? refusal : NULL;
    ecs_buffer warnings = {0};
    self->session.first_failure = RPC_NO_ERROR;
    rpc_context context = {
        .memory = &self->requests,
        .replies = &self->out.held,
        .warnings = &warnings,
        .max_reply = settings->max_reply,
        /* What a prelude suggests is the name of a room, which may be beyond the scope. */
        .hides_suggestions = connection_gets_no_suggestions(self) || (self->scope && refusal),
        .world = joined ? joined->stage.world : NULL,
        .budget = joined ? &joined->stage.budget : NULL,
        .queries = joined ? &joined->stage.queries : NULL,
        .declared = joined ? joined->stage.declared : NULL,
        .messages = joined ? &joined->stage.messages : NULL,
        .tick = joined ? &joined->now.tick : &self->last_tick,
        .refusals = {[RPC_READ] = is_swamped ? &output_is_full : read_refusal,
                     [RPC_WRITE] = is_swamped ? &output_is_full : refusal,
                     [RPC_CONTROL] = refusal},
        .hosted = self->owner->shared->methods->handlers,
        .host = self,
        .gatekeeper = check_batch_time,
        .on_answer = count_request,
    };
    if (joined && room_is_ahead_of_failing_disk(joined))
        room_show_saved_view(joined, message, &context);
    rpc_dispatch(&context, message);
    if (warnings.data || warnings.failed) {
        connection_push_lines(self, &warnings);
        ecs_buffer_clear(&warnings);
    }
    if (joined)
        rpc_queries_trim(&joined->stage.queries, &joined->stage.budget);
}

void session_answer(connection *self, const rpc_message *message, const rpc_error *refusal)
{
    self->session.batch_watch = (stopwatch){0};
    self->session.batch_ns = 0;
    self->footprint.users++;
    dispatch(self, message, refusal);
    self->footprint.users--;
    if (self->state == CONNECTION_CLOSED)
        outbox_clear(&self->out);
    footprint_recount(self);
}

static bool may_reveal_a_tick(const rpc_message *message)
{
    const rpc_request *first = &message->requests[0];
    if (message->is_batch || first->fault || !first->method)
        return message->is_batch;
    /* The reply to observe begins a stream of pushes, which would overtake it if it waited. */
    rpc_hosted hosted = first->method->hosted;
    return hosted == RPC_HOST_JOIN || hosted == RPC_HOST_AUTH ||
           (!first->method->is_roomless && hosted != RPC_HOST_OBSERVE);
}

void session_answer_now(connection *self, const rpc_message *message, const rpc_error *refusal)
{
    bool may_reveal = may_reveal_a_tick(message);
    if (self->room && may_reveal && !room_journal_held(self->room)) {
        connection_finish_without_memory(self);
        return;
    }
    session_answer(self, message, refusal);
    connection_seal(self, self->room && may_reveal ? room_gate(self->room) : 0);
}

void session_answer_outside(connection *self, const rpc_message *message)
{
    const rpc_method *method = message->requests[0].method;
    session_answer_now(self, message,
                       !message->is_batch && method && method->is_roomless ? NULL : &put_out);
    connection_wake(self);
}
