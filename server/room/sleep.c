#include "server/room/sleep.h"

#include "server/base/log.h"
#include "server/room/expiry.h"
#include "server/room/pacing.h"
#include "server/room/persist.h"
#include "server/room/snapshots.h"
#include "server/room/summary.h"

enum {
    BYTES_FOR_ANOTHER_WAIT = 16 << 20,
    DAMAGE_STANDS_MS = 1000,
};

bool room_could_sleep(const room *self)
{
    const stage_options *options = &self->stage.options;
    bool has_frames = options->tick_rate > 0 && !options->is_paused;
    /* A world that shares its ids can only be rebuilt on its loop, which a large one would stall.
     */
    return self->is_durable && self->stage.world && !has_frames &&
           self->seats.by_subject.count == 0 &&
           !(self->space && portable_world_is_large(self->contents));
}

/* The longer a room takes to wake, the less readily it sleeps. */
double room_seconds_before_sleep(const room *self)
{
    size_t waits = 1 + self->stage.budget.used / BYTES_FOR_ANOTHER_WAIT;
    return room_could_sleep(self) ? (double)waits * (double)self->stage.settings->sleep_after : 0;
}

/* It has seats, or a tick to come, only if it ran out of memory halfway through waking. */
static void go_to_sleep(room *self)
{
    room_let_go(self);
    seats_forget(self);
    list_remove(&self->due);
    room_reschedule(self);
    atomic_store(&self->is_asleep, true);
    figure_put(&self->vitals.memory, 0);
}

bool room_fall_asleep(room *self)
{
    if (room_refuses_writes(self) || !room_journal_now(self))
        return false;
    /* Replaying a journal can change the order of iteration, and so the course of a simulation. */
    if (self->stored.position > size_max(self->stored.snapshot_position, self->position_at_waking))
        room_snapshot_unasked(self);
    room_store_summary(self);
    if (!stream_is_on_disk(&self->stored) || !list_is_empty(&self->snapshots_aside))
        return false;
    go_to_sleep(self);
    return true;
}

static bool rebuild_here(room *self, room_reading *read)
{
    if (self->space && self->space->is_damaged)
        return rpc_fail(read->error, RPC_STORAGE, "its id_space is damaged");
    ecs_error cause;
    read->rebuilt = portable_world_replay(&read->contents, self->stage.settings,
                                          room_shared_ids(self), &read->reached, &cause);
    return read->rebuilt || rpc_fail(read->error, RPC_STORAGE, "%s", cause.message);
}

static bool start_with(room *self, room_reading *read)
{
    room_set_contents(self, read->rebuilt);
    read->rebuilt = NULL;
    self->now = read->reached;
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    stream_resume(&self->stored, &self->owner->log, self->stored.id, &read->contents);
    if (room_snapshots_resume(self, &read->contents.snapshots) &&
        room_read_identity(self, read->error) && room_resume(self))
        return true;
    go_to_sleep(self);
    return rpc_fail_no_memory(read->error);
}

void room_take_up(room *self, room_reading *read)
{
    self->woken_ms = expiry_now();
    const rpc_error *error = read->error;
    bool is_awake =
        !error->kind && (read->rebuilt || rebuild_here(self, read)) && start_with(self, read);
    if (!is_awake && (!self->damage || strcmp(self->damage, error->message) != 0))
        log_line(LOG_ERROR, "room \"%s\" cannot be loaded, and is left as it is: %s", self->name,
                 error->message);
    room_set_damage(self, is_awake ? NULL : error->message);
    atomic_store(&self->is_asleep, !is_awake);
    if (is_awake)
        self->position_at_waking = self->stored.position;
    else
        atomic_store(&self->has_free_seat, false);
    room_watch_expiry(self);
}

wakefulness room_wake(room *self)
{
    if (self->stage.world)
        return ROOM_AWAKE;
    if (self->reading)
        return ROOM_WAKING;
    /* Those who waited are told of a failure, and later comers try again: it may have passed. */
    bool has_just_failed = self->damage && expiry_now() < self->woken_ms + DAMAGE_STANDS_MS;
    return !has_just_failed && stream_is_on_disk(&self->stored) &&
                   room_read_aside(self, !self->space, room_take_up)
               ? ROOM_WAKING
               : ROOM_UNREADABLE;
}

bool room_is_ready_for_deletion(room *self)
{
    return !self->space || self->space->room_count == 1 || room_wake(self) != ROOM_WAKING;
}
