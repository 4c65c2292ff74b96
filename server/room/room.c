#include "server/room/room.h"

#include <stdlib.h>

#include "server/base/log.h"
#include "server/live/observer.h"
#include "server/live/subscription.h"
#include "server/logic/script.h"
#include "server/room/announce.h"
#include "server/room/expiry.h"
#include "server/room/pacing.h"
#include "server/room/reading.h"
#include "server/room/saved_view.h"
#include "server/room/snapshots.h"
#include "server/room/summary.h"
#include "server/room/tick.h"

static void blame(stage *actor, const char *handler, const ecs_change *heard)
{
    causes_note_deletions(CONTAINER_OF(actor, room, stage), handler, heard);
}

static void credit(stage *actor, const char *handler)
{
    causes_note_writes(CONTAINER_OF(actor, room, stage), handler);
}

room *room_allocate(worker *owner, const char *name, bool is_durable)
{
    room *self = memory_named(NULL, offsetof(room, name), name);
    if (!self)
        return NULL;
    self->owner = owner;
    self->is_durable = is_durable;
    self->epoch = atomic_fetch_add(&owner->shared->last_epoch, 1) + 1;
    self->queue_end = &self->queue;
    stage_init(&self->stage, owner->shared->settings, self->name, &self->now.frame,
               room_report_failure);
    self->stage.blame = blame;
    self->stage.credit = credit;
    seats_init(&self->seats);
    list_node *const nodes[] = {
        &self->members,   &self->observers, &self->siblings,       &self->due,
        &self->frame_due, &self->drifting,  &self->snapshots_aside};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        list_init(nodes[i]);
    return self;
}

room *room_allocate_stored(worker *owner, const stream_identity *identity)
{
    server_note_stream(owner->shared, identity->id);
    room *self = room_allocate(owner, identity->name, true);
    if (self)
        self->stored = (stream){.log = &owner->log, .id = identity->id};
    return self;
}

void room_set_contents(room *self, portable_world *contents)
{
    if (self->contents)
        portable_world_attach(self->contents, NULL);
    self->contents = contents;
    self->stage.world = contents->world;
    portable_world_attach(contents, &self->stage.budget);
}

void room_publish(room *self)
{
    stage_options_read(&self->stage);
    const stage_options *options = &self->stage.options;
    double old_rate = atomic_exchange(&self->tick_rate, options->tick_rate);
    bool was_paused = atomic_exchange(&self->is_paused, options->is_paused);
    if (options->tick_rate != old_rate || options->is_paused != was_paused)
        room_reschedule(self);
    atomic_store(&self->has_free_seat,
                 !options->is_paused && !stage_is_halted(&self->stage) && seats_are_free(self));
    vitals_refresh(self);
    room_watch_expiry(self);
}

bool room_enlist(room *self, rpc_error *error)
{
    if (self->stage.world && !room_read_identity(self, error))
        return false;
    /* A new room is free from the moment that it is listed, or a match would make another. */
    if (self->stage.world)
        atomic_store(&self->has_free_seat, true);
    atomic_store(&self->is_asleep, !self->stage.world);
    if (!directory_add(&self->owner->shared->rooms, self, error))
        return false;
    atomic_fetch_add(&self->owner->room_count, 1);
    return true;
}

void room_settle(room *self)
{
    worker *owner = self->owner;
    list_append(&owner->rooms, &self->siblings);
    uv_timer_init(&owner->loop, &self->timer);
    uv_timer_init(&owner->loop, &self->expiry_timer);
    self->timer.data = self->expiry_timer.data = self;
    self->open_timers = 2;
    if (self->stage.world)
        room_publish(self);
    else
        room_watch_expiry(self);
}

bool room_open(room *self, rpc_error *error)
{
    if (!room_enlist(self, error))
        return false;
    room_settle(self);
    return true;
}

void room_let_go(room *self)
{
    const memory_budget *heap = self->stage.script ? self->stage.script->heap : NULL;
    if (self->contents)
        trimmer_note_freed(&self->owner->trimmer,
                           self->stage.budget.used + (heap ? heap->used : 0));
    room_drop_saved_view(self);
    room_abandon_reading(self);
    room_snapshots_clear(self);
    causes_clear(&self->causes);
    ecs_buffer_clear(&self->held);
    self->stage.world = NULL;
    stage_fini(&self->stage);
    if (self->space)
        portable_world_destroy(self->contents);
    else
        portable_world_discard(self->contents, self->owner);
    self->contents = NULL;
}

static void free_contents(room *self)
{
    room_let_go(self);
    seats_clear(&self->seats);
    if (self->space)
        shared_space_leave(self->space);
    free(self->damage);
    free(self->script_name);
    free(self->labels);
}

void room_discard(room *self)
{
    free_contents(self);
    memory_free_named(NULL, self, offsetof(room, name));
}

static void on_timer_closed(uv_handle_t *handle)
{
    room *self = handle->data;
    if (--self->open_timers == 0)
        memory_free_named(NULL, self, offsetof(room, name));
}

void room_close(room *self)
{
    ECS_ASSERT(list_is_empty(&self->members) && !self->queue);
    directory_remove(&self->owner->shared->rooms, self);
    atomic_fetch_sub(&self->owner->room_count, 1);
    list_remove(&self->siblings);
    list_remove(&self->due);
    list_remove(&self->frame_due);
    list_remove(&self->drifting);
    free_contents(self);
    uv_close((uv_handle_t *)&self->timer, on_timer_closed);
    uv_close((uv_handle_t *)&self->expiry_timer, on_timer_closed);
}

/* Gives the room's indexes back for its neighbours to reuse. Failing to only wastes them. */
static void return_handles(room *self)
{
    if (self->space->room_count == 1)
        ecs_id_space_retire_free(self->space->ids);
    else if (!self->stage.world || ecs_world_reset(self->stage.world) != ECS_OK)
        return;
    shared_space_journal(self->space);
}

bool room_delete(room *self, rpc_error *error)
{
    worker *owner = self->owner;
    if (room_refuses_writes(self)) {
        *error = storage_failure;
        return false;
    }
    if (self->queue)
        room_tick(self, TICK_COMMANDS);
    if (self->is_durable && !stream_drop(&self->stored))
        return rpc_fail_no_memory(error);

    rpc_error notice = {.memory = error->memory};
    rpc_set_error(&notice, RPC_NOT_FOUND, "the room \"%s\" has been deleted", self->name);
    notice.deleted_room = self->name;
    LIST_EACH (node, &self->members) {
        connection *member = CONTAINER_OF(node, connection, member);
        room_leave(member);
        connection_warn(member, &notice);
        connection_wake(member);
    }
    if (self->space)
        return_handles(self);
    /* Sent before the name is free, so that the store hears of this before any successor. */
    journal_submit(&owner->log, owner->shared->writer);
    log_line(LOG_INFO, "deleted room \"%s\"", self->name);
    room_close(self);
    return true;
}

bool room_join(room *self, connection *member, rpc_error *error)
{
    /* A player is a member first, so that it hears what on_join emits. */
    member->room = self;
    list_append(&self->members, &member->member);
    atomic_fetch_add(&self->member_count, 1);
    if (member->role == RPC_PLAYER && !seat_take(member, error)) {
        room_leave(member);
        return false;
    }
    room_watch_expiry(self);
    return true;
}

void room_leave(connection *member)
{
    room *self = member->room;
    if (!self)
        return;
    ECS_ASSERT(member->queued == 0);
    observers_end_all(member);
    subscriptions_end_all(member);
    seat_vacate(member);
    list_remove(&member->member);
    atomic_fetch_sub(&self->member_count, 1);
    member->room = NULL;
    member->last_tick = self->now.tick;
    member->join_gate = 0;
    member->has_input = false;
    room_watch_expiry(self);
}

void room_leave_for_good(connection *member)
{
    room *self = member->room;
    bool had_seat = self && seat_give_up(member);
    room_leave(member);
    if (had_seat)
        room_tick(self, TICK_COMMANDS);
}
