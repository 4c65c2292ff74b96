#include "server/room/pacing.h"

#include <math.h>

#include "server/base/clock.h"
#include "server/live/channel.h"
#include "server/logic/script.h"
#include "server/room/idle.h"
#include "server/room/tick.h"

#define GOLDEN_FRACTION 0.6180339887498949 /* its multiples stay evenly spread, however many */

enum {
    FREQUENT_TICK_RATE = 10,
    COHORT_SIZE = 16,
};

static uint64_t frame_ns(const room *self)
{
    return (uint64_t)(1e9 / atomic_load(&self->tick_rate));
}

static bool is_rate_frequent(const room *self)
{
    return atomic_load(&self->tick_rate) >= FREQUENT_TICK_RATE;
}

bool room_has_frequent_frames(const room *self)
{
    return room_runs_on_timer(self) && is_rate_frequent(self);
}

/* One period from now, give or take half of one to fall in with its cohort. */
static uint64_t first_frame_ns(const room *self)
{
    uint64_t period = frame_ns(self);
    uint64_t now = uv_hrtime();
    if (!is_rate_frequent(self))
        return now + period;
    uint64_t cohort = self->owner->paced_rooms++ / COHORT_SIZE;
    uint64_t phase = (uint64_t)(fmod((double)cohort * GOLDEN_FRACTION, 1) * (double)period);
    uint64_t earliest = now + period / 2;
    return earliest + (phase + period - earliest % period) % period;
}

static void on_frame_time(uv_timer_t *handle)
{
    room *self = handle->data;
    worker_schedule(self->owner, &self->owner->due_frames, &self->frame_due);
}

/* The loop counts the same clock in milliseconds, so a cohort's timers all fire together. */
static void arm_timer(room *self)
{
    uv_update_time(&self->owner->loop);
    uint64_t now = uv_now(&self->owner->loop);
    uint64_t due = (self->next_frame_ns + NS_PER_MS / 2) / NS_PER_MS;
    uv_timer_start(&self->timer, on_frame_time, due > now ? due - now : 1, 0);
}

/* Between frames a room leaves the cache, and most of a small one's tick would be spent waiting for
 * one line of it after another. */
static void prefetch_for_frame(const room *self)
{
    const list_node *due = &self->owner->due_frames;
    if (!list_is_empty(due))
        memory_prefetch(CONTAINER_OF(due->next, room, frame_due), sizeof(room));
    if (self->feeds)
        memory_prefetch(self->feeds, sizeof *self->feeds);
    if (self->stage.script)
        memory_prefetch(self->stage.script, sizeof *self->stage.script);
    ecs_world_prefetch(self->stage.world);
}

static void run_frame(room *self, uint64_t now)
{
    uint64_t missed = now > self->next_frame_ns ? (now - self->next_frame_ns) / frame_ns(self) : 0;
    self->dropped_frames += missed;
    self->next_frame_ns += (missed + 1) * frame_ns(self);
    prefetch_for_frame(self);
    room_tick(self, TICK_FRAME);
    if (room_runs_on_timer(self))
        arm_timer(self);
}

void rooms_run_due_frames(worker *owner)
{
    if (list_is_empty(&owner->due_frames))
        return;
    uint64_t now = uv_hrtime();
    for (uint64_t end = now + TIME_SLICE_NS; now < end && !list_is_empty(&owner->due_frames);
         now = uv_hrtime())
        run_frame(CONTAINER_OF(list_shift(&owner->due_frames), room, frame_due), now);
}

void room_reschedule(room *self)
{
    bool runs = self->stage.world && atomic_load(&self->tick_rate) > 0 &&
                !atomic_load(&self->is_paused) && !self->owner->is_draining;
    self->next_frame_ns = runs ? first_frame_ns(self) : 0;
    uv_timer_stop(&self->timer);
    if (runs)
        arm_timer(self);
    else if (self->stage.world)
        room_watch_idleness(self);
    list_remove(&self->frame_due);
    LIST_EACH (node, &self->members) /* whose input may have been held for a frame */
        connection_wake_output(CONTAINER_OF(node, connection, member));
    if (self->queue || !list_is_empty(&self->seats.unsettled))
        room_request_tick(self);
}
