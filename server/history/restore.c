/* room.restore. The snapshot is loaded aside while the room runs on, and then takes the place of
 * its world between two ticks. The journal gets the whole of it, so history runs on unbroken. */
#include <inttypes.h>

#include "protocol/reply.h"
#include "server/base/log.h"
#include "server/history/history.h"
#include "server/live/carry_over.h"
#include "server/live/observer.h"
#include "server/room/persist.h"
#include "server/room/tick.h"

typedef struct {
    past_point point;
    portable_world *restored;
    moment reached;
    bool is_durable;
} restore_job;

static void load(errand *self)
{
    restore_job *job = self->job;
    job->restored = past_rebuild(&job->point, &job->reached, &self->error);
    if (!job->is_durable)
        past_clear(&job->point);
}

/* Its options are how the operator runs the room, and not part of what happened in it. */
static bool keep_options(rpc_call *call, void *old_world)
{
    return stage_options_copy(call, old_world);
}

static bool journal_restoration(room *self, restore_job *job, uint32_t last_index)
{
    moment when = {self->now.tick + 1, job->reached.frame};
    return !self->is_durable ||
           (room_journal_now(self) &&
            stream_append_world(&self->stored, when, last_index, &job->point.saved));
}

static void announce(const room *self, connection *member)
{
    ecs_buffer notice = {0};
    rpc_notification_begin(&notice, "restored");
    buffer_append_byte(&notice, '{');
    json_count_member(&notice, "tick", self->now.tick);
    json_count_member(&notice, "epoch", self->epoch);
    if (member->seat)
        json_count_member(&notice, "seat", member->seat);
    json_close(&notice, '}');
    rpc_notification_end(&notice);
    if (notice.failed)
        connection_close(member);
    else
        connection_push(member, PUSH_TEXT, &notice, NULL);
    ecs_buffer_clear(&notice);
}

static void announce_to_onlookers(room *self)
{
    LIST_EACH (node, &self->members) {
        connection *member = CONTAINER_OF(node, connection, member);
        if (member->role != RPC_PLAYER)
            announce(self, member);
    }
    observers_reset(self);
}

/* The seats are now the snapshot's, so each player joins again, as it would after a restart. */
static void reseat_players(room *self, arena *memory)
{
    LIST_EACH (node, &self->members) {
        connection *member = CONTAINER_OF(node, connection, member);
        rpc_error refusal = {.memory = memory};
        if (member->role != RPC_PLAYER)
            continue;
        if (seat_take(member, &refusal)) {
            announce(self, member);
        } else {
            room_leave(member);
            connection_warn(member, &refusal);
            connection_end(member);
        }
    }
}

/* Leaves the world that the room had in the job, for the caller to discard. */
static bool swap_worlds(room *self, restore_job *job, rpc_error *error)
{
    if (self->queue)
        room_tick(self, TICK_COMMANDS);
    uint32_t last_index = ecs_id_space_last_index(ecs_world_id_space(self->stage.world));
    if (!journal_restoration(self, job, last_index))
        return rpc_fail_no_memory(error);

    portable_world *old = self->contents;
    ecs_id_space_skip(ecs_world_id_space(job->restored->world), last_index);
    const suspended_subscription *suspended = subscriptions_suspend(self, error->memory);
    seats_forget(self);
    stage_let_go(&self->stage);
    room_set_contents(self, job->restored);
    job->restored = old;
    self->now = (moment){self->now.tick + 1, job->reached.frame};
    self->epoch = atomic_fetch_add(&self->owner->shared->last_epoch, 1) + 1;
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    announce_to_onlookers(self);

    /* There is no way back by now, so the room is started whatever becomes of its options. */
    bool has_options = room_tick_with_task(self, keep_options, old->world, error);
    bool is_running = room_resume(self) || rpc_fail_no_memory(error);
    reseat_players(self, error->memory);
    subscriptions_resume(self, suspended, error->memory);
    return has_options && is_running;
}

static void take_over(errand *self)
{
    restore_job *job = self->job;
    room *subject = self->error.kind ? NULL : errand_room(self);
    if (subject && room_refuses_writes(subject))
        self->error = storage_failure;
    if (subject && !self->error.kind && swap_worlds(subject, job, &self->error)) {
        log_line(LOG_INFO, "room \"%s\": restored its snapshot %" PRIu64, subject->name,
                 job->point.stored.snapshot);
        ecs_buffer result = {0};
        json_count_member(&result, "epoch", subject->epoch);
        json_count_member(&result, "frame", subject->now.frame);
        errand_keep_result(self, &result);
    }
    portable_world_discard(job->restored, self->site);
    past_clear(&job->point);
}

void history_restore(errand *self)
{
    room *subject = errand_room(self);
    if (subject && subject->space)
        rpc_set_error(&self->error, RPC_CONFLICT,
                      "a room of an id_space cannot be restored, as the others may have reused its "
                      "indexes: fork it instead");
    restore_job *job = self->error.kind ? NULL : errand_alloc(self, sizeof *job);
    if (!job || !subject)
        return;
    job->is_durable = subject->is_durable;
    if (past_locate(subject, json_member(self->params, "snapshot"), NULL, &job->point,
                    &self->error))
        past_await(self);
    errand_continue_aside(self, job, load, take_over);
}
