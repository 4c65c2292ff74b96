#include "server/room/tick.h"

#include "protocol/edge_hints.h"
#include "server/base/clock.h"
#include "server/base/log.h"
#include "server/live/observer.h"
#include "server/live/subscription.h"
#include "server/net/session.h"
#include "server/room/announce.h"
#include "server/room/idle.h"
#include "server/room/pacing.h"
#include "server/room/persist.h"
#include "server/room/share.h"
#include "server/room/snapshots.h"

enum {
    /* Past this, a room that needs no timer ticks at once, while its requests are still cached. */
    PROMPT_TICK_BYTES = 256 * 1024,
    MOST_QUEUED_BYTES = 256 << 20,
    SENDER_SHARE_MS = 25, /* of one tick */
};

/* It lives in its sender's arena. */
struct queued_message {
    queued_message *next;
    connection *sender;
    const rpc_message *message;
    size_t size;
    bool has_run;
};

static const rpc_error tick_was_undone = {
    .kind = RPC_LIMIT,
    .message = "the server ran out of memory, and undid the whole tick",
};

void room_request_tick(room *self)
{
    if (!room_runs_on_timer(self))
        worker_schedule(self->owner, &self->owner->due_rooms, &self->due);
}

static void append(room *self, queued_message *queued)
{
    queued->next = NULL;
    *self->queue_end = queued;
    self->queue_end = &queued->next;
    self->queued_bytes += queued->size;
    queued->sender->queued++;
}

static queued_message *wrap(connection *sender, const rpc_message *message, size_t size)
{
    queued_message *queued = arena_alloc(&sender->requests, sizeof *queued);
    if (queued)
        *queued = (queued_message){.sender = sender, .message = message, .size = size};
    return queued;
}

bool room_enqueue(connection *sender, const rpc_message *message, size_t size)
{
    room *self = sender->room;
    queued_message *queued = wrap(sender, message, size);
    if (!queued)
        return false;
    append(self, queued);

    if (!room_runs_on_timer(self) && self->queued_bytes > PROMPT_TICK_BYTES)
        room_tick(self, TICK_COMMANDS);
    else
        room_request_tick(self);
    return true;
}

static void hold_over(queued_message *queued)
{
    connection *sender = queued->sender;
    queued->next = NULL;
    *(sender->held_over ? sender->held_over_end : &sender->held_over) = queued;
    sender->held_over_end = &queued->next;
}

bool room_hold_over(connection *sender, const rpc_message *message, size_t size)
{
    ECS_ASSERT(sender->queued == 0);
    queued_message *queued = wrap(sender, message, size);
    if (queued)
        hold_over(queued);
    return queued != NULL;
}

void room_requeue(connection *sender)
{
    room *self = sender->room;
    for (queued_message *queued; (queued = sender->held_over);) {
        sender->held_over = queued->next;
        if (self)
            append(self, queued);
        else
            session_answer_outside(sender, queued->message);
    }
    if (self) /* they have waited for its timer once already */
        worker_schedule(self->owner, &self->owner->due_rooms, &self->due);
}

bool room_is_congested(const room *self)
{
    return self->queued_bytes > MOST_QUEUED_BYTES;
}

/* Hints at the edges of the next few messages, and gives the one after them. */
static const queued_message *hint_from(const room *self, const queued_message *queued)
{
    edge_hints hints;
    edge_hints_begin(&hints, self->stage.world);
    for (size_t i = 0; queued && i < EDGE_HINTS; i++, queued = queued->next)
        edge_hints_add_message(&hints, queued->message);
    edge_hints_send(&hints);
    return queued;
}

/* A sender that gets none of this tick is woken ahead of those that do, and so leads the next. */
static bool has_time_for(connection *sender, uint64_t spent_ns)
{
    if (spent_ns <= ROOM_SHARE_MS * NS_PER_MS)
        return sender->tick_ns <= SENDER_SHARE_MS * NS_PER_MS;
    if (sender->tick_ns == 0)
        connection_wake(sender);
    return false;
}

/* Runs the queue, and says whether the tick must be journalled at once: it must if somebody awaits
 * it, or might go on to read what they wrote. A player cannot read, and pushes do not wait. */
static bool run_queue(room *self, ecs_transaction tick)
{
    const rpc_error *refusal = room_refuses_writes(self) ? &storage_failure : NULL;
    bool is_awaited = false;
    bool may_be_read = false;
    const queued_message *unhinted = self->queue;
    stopwatch work = {0};
    uint64_t spent_ns = 0;
    if (self->queue && self->queue->next)
        stopwatch_lap(&work);
    for (queued_message *queued = self->queue; queued; queued = queued->next) {
        if (queued == unhinted)
            unhinted = hint_from(self, queued);
        if (!has_time_for(queued->sender, spent_ns))
            continue;
        queued->has_run = true;
        self->causes.sender = queued->sender;
        self->causes.message = queued->message;
        session_answer(queued->sender, queued->message, refusal);
        causes_note(self, NULL);
        is_awaited |= queued->message->is_awaited;
        may_be_read |= queued->sender->role != RPC_PLAYER;
        uint64_t lap_ns = queued->next ? stopwatch_lap(&work) : 0;
        queued->sender->tick_ns += lap_ns;
        spent_ns += lap_ns;
    }
    self->causes.sender = NULL;
    return (is_awaited && !refusal) || (may_be_read && ecs_has_written(self->stage.world, tick));
}

/* Empties the queue, sealing each sender's replies once. */
static void settle_queue(room *self, const rpc_error *revocation)
{
    for (queued_message *queued = self->queue, *next; queued; queued = next) {
        connection *sender = queued->sender;
        next = queued->next;
        if (!queued->has_run)
            hold_over(queued);
        if (--sender->queued > 0)
            continue;
        sender->tick_ns = 0;
        if (revocation)
            outbox_revoke_unsealed(&sender->out, revocation);
        connection_seal(sender, room_gate(self));
        connection_wake(sender);
    }
    if (room_is_congested(self)) {
        LIST_EACH (node, &self->members)
            connection_wake(CONTAINER_OF(node, connection, member));
    }
    self->queue = NULL;
    self->queue_end = &self->queue;
    self->queued_bytes = 0;
    list_remove(&self->due);
}

typedef struct {
    tick_kind kind;
    double dt;
    room_task task; /* or NULL */
    void *context;
    rpc_error *error; /* of the task */
} tick_plan;

static void run_task(room *self, const tick_plan *plan)
{
    rpc_call call = stage_call(&self->stage, plan->error->memory);
    rpc_write write = rpc_write_begin(&call, true);
    if (!rpc_write_end(&call, write, plan->task(&call, plan->context)))
        *plan->error = call.error;
}

/* Makes all of the tick's writes, and journals them. */
static bool play(room *self, const tick_plan *plan, ecs_transaction tick)
{
    /* A frame that went by without its timers would lose them. */
    bool is_frame =
        plan->kind != TICK_COMMANDS && !room_refuses_writes(self) && !stage_is_halted(&self->stage);
    self->now.tick++;
    self->now.frame += is_frame;
    self->dropped_frames += plan->kind != TICK_COMMANDS && !is_frame;
    self->is_stepping = plan->kind == TICK_AWAITED_FRAME;

    seats_settle(self);
    bool must_be_journalled = run_queue(self, tick) || self->is_stepping || plan->task;
    if (plan->task)
        run_task(self, plan);
    if (is_frame)
        stage_run_frame(&self->stage, plan->dt);
    return stage_run_hooks(&self->stage) &&
           (!self->is_durable || room_persist(self, must_be_journalled));
}

static void undo(room *self, ecs_transaction tick, moment before)
{
    log_line(LOG_ERROR, "room \"%s\": %s", self->name, tick_was_undone.message);
    ecs_rollback(self->stage.world, tick);
    ecs_buffer_clear(&self->stage.messages);
    self->now = before;
}

static void reveal_and_commit(room *self, ecs_transaction tick)
{
    if (ecs_has_written(self->stage.world, tick))
        observers_notify(self);
    subscriptions_notify(self);
    room_send_messages(self);
    ecs_status status = ecs_commit(self->stage.world, tick);
    ECS_ASSERT(status == ECS_OK); /* only hooks can fail a commit, and they have run */
}

static bool run_tick(room *self, tick_plan plan)
{
    uint64_t start_ns = uv_hrtime();
    moment before = self->now;
    ecs_transaction tick = ecs_begin(self->stage.world);
    bool stands = play(self, &plan, tick);
    if (stands)
        reveal_and_commit(self, tick);
    else
        undo(self, tick, before);
    causes_clear(&self->causes);
    settle_queue(self, stands ? NULL : &tick_was_undone);
    seats_end_tick(self, stands);
    if (self->stage.has_new_options)
        room_publish(self);
    if (stands)
        room_snapshot_if_due(self);
    vitals_note_tick(self, start_ns);
    if (!room_runs_on_timer(self))
        room_watch_idleness(self);
    return stands;
}

bool room_tick(room *self, tick_kind kind)
{
    return room_tick_with_dt(self, kind, self->stage.queries.dt);
}

bool room_tick_with_dt(room *self, tick_kind kind, double dt)
{
    return run_tick(self, (tick_plan){kind, dt});
}

bool room_tick_with_task(room *self, room_task work, void *context, rpc_error *error)
{
    error->kind = RPC_NO_ERROR;
    if (!run_tick(self, (tick_plan){TICK_COMMANDS, .task = work, context, error}))
        rpc_set_error(error, RPC_LIMIT, "%s", tick_was_undone.message);
    return error->kind == RPC_NO_ERROR;
}
