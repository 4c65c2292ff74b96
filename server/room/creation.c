/* Bringing a room into being: from nothing, or from a world that already exists. */
#include "server/base/log.h"
#include "server/base/name.h"
#include "server/logic/script.h"
#include "server/room/pacing.h"
#include "server/room/persist.h"
#include "server/room/roll_call.h"
#include "server/room/snapshots.h"
#include "server/room/tick.h"

/* Makes the world, and leaves it in an open transaction that holds all it starts with. */
static bool begin_world(room *self, const cJSON *params, ecs_transaction *setup, rpc_error *error)
{
    if (!(self->contents = portable_world_create()))
        return rpc_fail_no_memory(error);
    ecs_world_options options = portable_world_options(self->contents, self->stage.settings);
    options.id_space = room_shared_ids(self);
    if (ecs_world_create(&options, &self->contents->world) != ECS_OK)
        return rpc_fail_no_memory(error);
    room_set_contents(self, self->contents);
    *setup = ecs_begin(self->stage.world);
    return stage_create(&self->stage, params, error);
}

/* Its first record is the saved world, which this takes over, or else the open transaction. */
static bool store_new_room(room *self, ecs_buffer *saved)
{
    if (self->space && (!shared_space_store(self->space) || !shared_space_journal(self->space)))
        return false;
    worker *owner = self->owner;
    stream_identity identity = {atomic_fetch_add(&owner->shared->last_stream, 1) + 1, STREAM_ROOM,
                                self->name, self->space ? self->space->name : NULL};
    self->gate = journal_open_gate(&owner->log);
    if (!saved)
        return stream_create(&self->stored, &owner->log, &identity, room_save_changes, self);
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    return stream_create_with_world(&self->stored, &owner->log, &identity, self->now, saved);
}

room *room_create(worker *owner, const char *name, const cJSON *params, rpc_error *error)
{
    const cJSON *durable = json_member(params, "durable");
    const cJSON *id_space = json_member(params, "id_space");
    if (!check_name("a room's name", name, error) || !stage_options_check(params, error) ||
        (id_space && !check_name("an id_space", id_space->valuestring, error)) ||
        !roll_call_for(owner, NULL, error))
        return NULL;
    room *self = room_allocate(owner, name, !durable || durable->type == cJSON_True);
    if (!self) {
        (void)rpc_fail_no_memory(error);
        return NULL;
    }
    if (room_refuses_writes(self))
        *error = storage_failure;
    else if (id_space)
        self->space = shared_space_enter(owner, id_space->valuestring, self->is_durable, error);

    ecs_transaction setup;
    if (error->kind || !begin_world(self, params, &setup, error) || !room_open(self, error)) {
        room_discard(self);
        return NULL;
    }
    causes_clear(&self->causes); /* nobody can ask about what on_create both spawned and deleted */
    if ((self->is_durable && !store_new_room(self, NULL)) ||
        ecs_commit(self->stage.world, setup) != ECS_OK) {
        room_close(self);
        (void)rpc_fail_no_memory(error);
        return NULL;
    }
    /* Its garbage can serve the next room of a burst, where later it would only leave holes. */
    if (self->stage.script)
        script_tidy(self->stage.script);
    room_snapshot_if_due(self);
    log_line(LOG_INFO, "created room \"%s\"", name);
    return self;
}

static bool resume_stage(rpc_call *call, void *context)
{
    return stage_resume(context, &call->error);
}

/* An edited script may have new definitions, so it is loaded in a tick. */
static bool resume_script(room *self)
{
    arena scratch = {0};
    rpc_error error = {.memory = &scratch};
    if (!room_tick_with_task(self, resume_stage, &self->stage, &error)) {
        log_room_error(self->name, &error);
        log_line(LOG_ERROR, "room \"%s\" is halted until room.reload loads its script", self->name);
    }
    arena_clear(&scratch);
    return self->stage.script || stage_is_halted(&self->stage);
}

bool room_resume(room *self)
{
    if ((self->script_name && !resume_script(self)) || !seats_restore(self))
        return false;
    room_publish(self);
    room_reschedule(self);
    return true;
}

void room_seed_clear(room_seed *seed, worker *owner)
{
    if (owner)
        portable_world_discard(seed->contents, owner);
    else
        portable_world_destroy(seed->contents);
    seed->contents = NULL;
    ecs_buffer_clear(&seed->saved);
}

static room *open_with(worker *owner, const char *name, room_seed *seed, rpc_error *error)
{
    if (!roll_call_for(owner, NULL, error))
        return NULL;
    room *self = room_allocate(owner, name, seed->saved.size > 0);
    if (!self) {
        (void)rpc_fail_no_memory(error);
        return NULL;
    }
    room_set_contents(self, seed->contents);
    seed->contents = NULL;
    self->now.frame = seed->frame;
    if (room_refuses_writes(self))
        *error = storage_failure;
    if (!error->kind && room_open(self, error))
        return self;
    room_discard(self);
    return NULL;
}

room *room_create_from(worker *owner, const char *name, room_seed *seed, rpc_error *error)
{
    room *self = open_with(owner, name, seed, error);
    bool is_stored = self && (!self->is_durable || store_new_room(self, &seed->saved));
    room_seed_clear(seed, owner);
    if (!self)
        return NULL;
    if (is_stored && room_resume(self)) {
        log_line(LOG_INFO, "created room \"%s\"", name);
        return self;
    }
    if (!is_stored || !room_delete(self, error))
        room_close(self);
    (void)rpc_fail_no_memory(error);
    return NULL;
}
