#include "server/room/recovery.h"

#include "server/base/log.h"
#include "server/room/roll_call.h"
#include "server/room/sleep.h"
#include "server/room/summary.h"
#include "server/store/replay.h"

typedef struct {
    server *shared;
    database *db;
    size_t rooms;
    size_t entities;
    size_t sleepers;
    arena scratch;
} recovery;

/* Gives what is wrong, or NULL. */
static const char *rebuild_space(shared_space *space, const stream_contents *contents)
{
    ecs_status status = replay_id_space(contents, space->ids);
    return status == ECS_OK ? NULL : ecs_status_text(status);
}

static shared_space *add_stored_space(recovery *state, const char *name)
{
    shared_space *space = shared_space_add(worker_for_room(state->shared, name), name, true);
    if (space)
        space->is_stored = space->is_damaged = true; /* until it has been read */
    return space;
}

static bool recover_space(recovery *state, const stream_identity *identity)
{
    server_note_stream(state->shared, identity->id);
    shared_space *space = add_stored_space(state, identity->name);
    if (!space)
        return false;
    stream_contents contents;
    const char *fault = database_read_stream(state->db, identity->id, &contents)
                            ? rebuild_space(space, &contents)
                            : database_error(state->db);
    stream_resume(&space->stored, &space->owner->log, identity->id, &contents);
    stream_contents_clear(&contents);
    space->is_damaged = fault != NULL;
    if (fault)
        log_line(LOG_ERROR, "id_space \"%s\" cannot be loaded: %s", identity->name, fault);
    return true;
}

static bool enter_space(recovery *state, room *self, const char *name)
{
    self->space = shared_space_find(self->owner, name);
    if (!self->space && !(self->space = add_stored_space(state, name)))
        return false;
    self->space->room_count++;
    return true;
}

static bool load_now(recovery *state, room *self)
{
    room_reading read = {.error = &(rpc_error){.memory = &state->scratch}};
    if (!database_read_stream(state->db, self->stored.id, &read.contents))
        rpc_set_error(read.error, RPC_STORAGE, "%s", database_error(state->db));
    room_take_up(self, &read);
    stream_contents_clear(&read.contents);
    if (!self->stage.world)
        return database_spare_history(state->db, self->stored.id);
    state->rooms++;
    state->entities += ecs_entity_count(self->stage.world);
    return true;
}

static bool recover_room(recovery *state, const stream_identity *identity)
{
    worker *owner = worker_for_room(state->shared, identity->id_space);
    room *self = room_allocate_stored(owner, identity);
    if (!self)
        return false;
    rpc_error error = {.memory = &state->scratch};
    bool is_placed = !identity->id_space || enter_space(state, self, identity->id_space);
    bool may_sleep = is_placed && !(self->space && self->space->is_damaged) &&
                     room_adopt_summary(self, state->db, &error);
    if (!is_placed || !room_open(self, &error)) {
        room_discard(self);
        return false;
    }
    if (!may_sleep || !state->shared->settings->sleep_after)
        return load_now(state, self);
    state->sleepers++;
    return true;
}

static bool recover_stream(void *context, const stream_identity *identity)
{
    recovery *state = context;
    if (state->shared->roll && !roll_call_excuse(state->shared->roll, identity->id))
        return false;
    arena_rewind(&state->scratch, 0);
    return (identity->kind == STREAM_ROOM ? recover_room : recover_space)(state, identity);
}

bool recover_rooms(server *shared, database *db)
{
    recovery state = {.shared = shared, .db = db};
    uint64_t start = uv_hrtime();
    if (shared->settings->sleep_after && database_has_summaries(db) &&
        database_knows_urgent_streams(db))
        shared->roll = roll_call_create(shared);
    database_forget_failure(db);
    bool is_read = (shared->roll ? database_each_urgent_stream
                                 : database_each_stream)(db, recover_stream, &state);
    arena_clear(&state.scratch);
    if (!is_read)
        return log_failure("cannot read the database: %s", database_error(db));
    if (state.rooms + state.sleepers > 0)
        log_line(LOG_INFO, "loaded in %.0f ms: rooms %zu, entities %zu, rooms left asleep %zu",
                 (double)(uv_hrtime() - start) / 1e6, state.rooms, state.entities, state.sleepers);
    return true;
}
