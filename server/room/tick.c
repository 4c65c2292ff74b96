#include "server/room/tick.h"

#include "protocol/edge_hints.h"
#include "server/live/observer.h"
#include "server/live/subscription.h"
#include "server/log.h"
#include "server/net/session.h"
#include "server/room/options.h"
#include "server/room/snapshots.h"

enum {
    NS_PER_MS = 1000 * 1000,
    /* Past this, a room that needs no timer ticks at once, while its requests are still cached. */
    PROMPT_TICK_BYTES = 256 * 1024,
    MOST_QUEUED_BYTES = 256 << 20,
};

/* It lives in its sender's arena. */
struct queued_message {
    queued_message *next;
    connection *sender;
    const rpc_message *message;
};

static const rpc_error tick_was_undone = {
    .kind = RPC_LIMIT,
    .message = "the server ran out of memory, and undid the whole tick",
};

static bool runs_on_timer(const room *self)
{
    return self->next_frame_ns != 0;
}

bool room_enqueue(connection *sender, const rpc_message *message, size_t size)
{
    room *self = sender->room;
    queued_message *queued = arena_alloc(&sender->requests, sizeof *queued);
    if (!queued)
        return false;
    *queued = (queued_message){.sender = sender, .message = message};
    *self->queue_end = queued;
    self->queue_end = &queued->next;
    self->queued_bytes += size;
    sender->queued++;

    if (!runs_on_timer(self) && self->queued_bytes > PROMPT_TICK_BYTES)
        room_tick(self, TICK_COMMANDS);
    else if (!runs_on_timer(self))
        worker_schedule(self->owner, &self->owner->due_rooms, &self->due);
    return true;
}

bool room_is_congested(const room *self)
{
    return self->queued_bytes > MOST_QUEUED_BYTES;
}

ecs_status room_save_changes(void *self, ecs_buffer *out)
{
    return ecs_changes_save(((room *)self)->stage.world, out);
}

static bool journal_tick(room *self)
{
    uint64_t position = self->stored.position;
    if (!stream_append(&self->stored, self->now, room_save_changes, self))
        return false;
    if (self->space && !shared_space_journal(self->space)) {
        stream_retract(&self->stored, position);
        return false;
    }
    list_remove(&self->drifting);
    return true;
}

void room_journal_drift(room *self)
{
    if (journal_tick(self))
        room_snapshot_if_due(self);
    else
        worker_flush_soon(self->owner);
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

/* Runs the queue, and says whether anybody awaits an answer. */
static bool run_queue(room *self)
{
    const rpc_error *refusal = room_refuses_writes(self) ? &storage_failure : NULL;
    bool is_awaited = false;
    const queued_message *unhinted = self->queue;
    for (const queued_message *queued = self->queue; queued; queued = queued->next) {
        if (queued == unhinted)
            unhinted = hint_from(self, queued);
        session_answer(queued->sender, queued->message, refusal);
        is_awaited |= queued->message->is_awaited;
    }
    return is_awaited && !refusal;
}

/* A system that keeps failing is announced when it starts to, and to whoever steps the room. */
static void report_system_failure(rpc_call *call, bool is_news)
{
    const room *self = ecs_world_context(call->world);
    const tick_kind *kind = call->host;
    if (is_news)
        log_line(LOG_WARNING, "room \"%s\": %s", self->name, call->error.message);
    if (!is_news && *kind != TICK_AWAITED_FRAME)
        return;
    LIST_EACH (node, &self->members) {
        connection *member = CONTAINER_OF(node, connection, member);
        if (outbox_backlog(&member->out) <= self->owner->shared->settings->max_output)
            connection_warn(member, &call->error);
    }
}

static void run_systems(room *self, tick_kind kind, double dt)
{
    arena scratch = {0};
    rpc_call call = {.error.memory = &scratch,
                     .world = self->stage.world,
                     .budget = &self->stage.budget,
                     .queries = &self->stage.queries,
                     .host = &kind};
    self->stage.budget.is_enforced = true;
    rpc_systems_run(&self->stage.systems, &call, self->now.frame, dt, report_system_failure);
    self->stage.budget.is_enforced = false;
    arena_clear(&scratch);
}

/* Empties the queue, sealing each sender's replies once. */
static void settle_queue(room *self, const rpc_error *revocation)
{
    for (const queued_message *queued = self->queue; queued; queued = queued->next) {
        connection *sender = queued->sender;
        if (--sender->queued > 0)
            continue;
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

/* Sees the tick onto the disk: at once if it is awaited, and within a second if not. */
static bool persist(room *self, bool must_be_journalled)
{
    worker *owner = self->owner;
    /* What systems alone have changed is saved once for all the frames until the next record. */
    if (!must_be_journalled && ecs_changes_postpone(self->stage.world) != ECS_OK)
        must_be_journalled = true;
    if (must_be_journalled && !journal_tick(self))
        return false;
    if (must_be_journalled)
        self->gate = journal_open_gate(&owner->log);
    else
        list_append(&owner->drifting_rooms, &self->drifting);
    worker_flush_soon(owner);
    return true;
}

bool room_tick(room *self, tick_kind kind)
{
    return room_tick_with_dt(self, kind, self->stage.queries.dt);
}

bool room_tick_with_dt(room *self, tick_kind kind, double dt)
{
    moment before = self->now;
    self->now.tick++;
    self->now.frame += kind != TICK_COMMANDS;

    ecs_transaction tick = ecs_begin(self->stage.world);
    bool is_awaited = run_queue(self) || kind == TICK_AWAITED_FRAME;
    bool must_be_journalled = is_awaited || ecs_has_written(self->stage.world, tick);
    if (kind != TICK_COMMANDS && !room_refuses_writes(self))
        run_systems(self, kind, dt);
    if (self->is_durable && !persist(self, must_be_journalled)) {
        log_line(LOG_ERROR, "room \"%s\": %s", self->name, tick_was_undone.message);
        ecs_rollback(self->stage.world, tick);
        self->now = before;
        settle_queue(self, &tick_was_undone);
        return false;
    }
    if (ecs_has_written(self->stage.world, tick))
        observers_notify(self);
    subscriptions_notify(self);
    ecs_status status = ecs_commit(self->stage.world, tick);
    ECS_ASSERT(status == ECS_OK); /* only hooks can fail a commit, and a room has none */
    settle_queue(self, NULL);

    if (self->has_new_options && room_options_read(self))
        room_reschedule(self);
    room_snapshot_if_due(self);
    return true;
}

static uint64_t frame_ns(const room *self)
{
    return (uint64_t)(1e9 / atomic_load(&self->tick_rate));
}

static void on_frame_time(uv_timer_t *handle);

static void arm_timer(room *self)
{
    uv_update_time(&self->owner->loop);
    uint64_t now = uv_hrtime();
    uint64_t wait = self->next_frame_ns > now ? self->next_frame_ns - now : 0;
    uv_timer_start(&self->timer, on_frame_time, size_max((wait + NS_PER_MS / 2) / NS_PER_MS, 1), 0);
}

static void on_frame_time(uv_timer_t *handle)
{
    room *self = CONTAINER_OF(handle, room, timer);
    uint64_t now = uv_hrtime();
    uint64_t missed = now > self->next_frame_ns ? (now - self->next_frame_ns) / frame_ns(self) : 0;
    self->dropped_frames += missed;
    self->next_frame_ns += (missed + 1) * frame_ns(self);
    room_tick(self, TICK_FRAME);
    if (runs_on_timer(self))
        arm_timer(self);
}

void room_reschedule(room *self)
{
    bool runs = atomic_load(&self->tick_rate) > 0 && !atomic_load(&self->is_paused) &&
                !self->owner->is_draining;
    self->next_frame_ns = runs ? uv_hrtime() + frame_ns(self) : 0;
    if (runs)
        arm_timer(self);
    else
        uv_timer_stop(&self->timer);
    if (!runs && self->queue)
        worker_schedule(self->owner, &self->owner->due_rooms, &self->due);
}
