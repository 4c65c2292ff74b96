#include "server/room/recovery.h"

#include <stdio.h>

#include "server/log.h"
#include "server/room/room.h"
#include "server/store/replay.h"

typedef struct {
    server *shared;
    database *db;
    size_t rooms;
    size_t entities;
    ecs_error error;
} recovery;

/* The rebuild functions give what is wrong, or NULL. */

static const char *rebuild_space(shared_space *space, const stream_contents *contents)
{
    ecs_status status =
        ecs_id_space_apply(space->ids, contents->snapshot.data, contents->snapshot.size);
    decoder records = {.at = contents->journal.data, .left = contents->journal.size};
    while (status == ECS_OK && records.left > 0) {
        moment when;
        decoder changes;
        status = stream_read_record(&records, &when, &changes)
                     ? ecs_id_space_apply(space->ids, changes.at, changes.left)
                     : ECS_ERR_CORRUPT;
    }
    return status == ECS_OK ? NULL : ecs_status_text(status);
}

static bool recover_space(recovery *state, const stream_identity *identity,
                          const stream_contents *contents, const char *fault)
{
    worker *owner = worker_for_room(state->shared, identity->name);
    shared_space *space = shared_space_add(owner, identity->name, true);
    if (!space)
        return false;
    stream_resume(&space->stored, &owner->log, identity->id, contents);
    space->is_stored = true;
    if (!fault)
        fault = rebuild_space(space, contents);
    space->is_damaged = fault != NULL;
    if (fault)
        log_line(LOG_ERROR, "id_space \"%s\" cannot be loaded: %s", identity->name, fault);
    return true;
}

static const char *rebuild_room(recovery *state, room *self, const stream_contents *contents)
{
    ecs_world_options options = room_world_options(self);
    self->contents->world = replay_world(contents, &options, &self->now, &state->error);
    if (!self->contents->world)
        return state->error.message;
    room_set_contents(self, self->contents);
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    for (size_t i = 0; i < contents->snapshots.count; i++) {
        const snapshot_info *info = &contents->snapshots.items[i];
        if (info->is_requested &&
            !ARRAY_PUSH(NULL, &self->snapshots, (kept_snapshot){.info = *info}))
            return "out of memory";
    }
    return NULL;
}

static bool mark_damaged(recovery *state, room *self, const char *fault)
{
    log_line(LOG_ERROR, "room \"%s\" cannot be loaded, and is left as it is: %s", self->name,
             fault);
    self->damage = strdup(fault);
    ecs_world_destroy(self->stage.world);
    self->stage.world = self->contents->world = NULL;
    return self->damage && database_spare_history(state->db, self->stored.id);
}

static bool recover_room(recovery *state, const stream_identity *identity,
                         const stream_contents *contents, const char *fault)
{
    worker *owner = worker_for_room(state->shared, identity->id_space);
    room *self = room_allocate(owner, identity->name, true);
    if (!self)
        return false;
    stream_resume(&self->stored, &owner->log, identity->id, contents);
    self->space = identity->id_space ? shared_space_find(owner, identity->id_space) : NULL;
    if (self->space)
        self->space->room_count++;
    if (identity->id_space && (!self->space || self->space->is_damaged))
        fault = "its id_space is damaged";
    if (!fault)
        fault = rebuild_room(state, self, contents);

    arena scratch = {0};
    rpc_error error = {.memory = &scratch};
    bool is_open = (!fault || mark_damaged(state, self, fault)) && room_open(self, &error);
    bool is_running = is_open && (fault || room_resume(self));
    arena_clear(&scratch);
    if (!is_open) {
        room_discard(self);
    } else if (self->stage.world) {
        state->rooms++;
        state->entities += ecs_entity_count(self->stage.world);
    }
    return is_running;
}

static bool recover_stream(void *context, const stream_identity *identity)
{
    recovery *state = context;
    if (identity->id > atomic_load(&state->shared->last_stream))
        atomic_store(&state->shared->last_stream, identity->id);
    stream_contents contents;
    const char *fault =
        database_read_stream(state->db, identity->id, &contents) ? NULL : database_error(state->db);
    bool goes_on = identity->kind == STREAM_ROOM ? recover_room(state, identity, &contents, fault)
                                                 : recover_space(state, identity, &contents, fault);
    stream_contents_clear(&contents);
    return goes_on;
}

bool recover_rooms(server *shared, database *db)
{
    recovery state = {.shared = shared, .db = db};
    uint64_t start = uv_hrtime();
    if (!database_each_stream(db, recover_stream, &state))
        return log_failure("cannot read the database: %s", database_error(db));
    if (state.rooms > 0)
        log_line(LOG_INFO, "loaded in %.0f ms: rooms %zu, entities %zu",
                 (double)(uv_hrtime() - start) / 1e6, state.rooms, state.entities);
    return true;
}
