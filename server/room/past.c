#include "server/room/past.h"

#include <inttypes.h>

#include "server/room/persist.h"
#include "server/room/snapshots.h"

past_point past_point_in(const room *self)
{
    return (past_point){
        .settings = self->stage.settings,
        .stored = {.stream = self->stored.id, .end = self->stored.position},
        .shares_ids = self->space != NULL,
        .last_index = self->space ? ecs_id_space_last_index(self->space->ids) : 0,
    };
}

bool past_locate_in_journal(room *self, uint64_t tick, past_point *point, rpc_error *error)
{
    bool is_journalled = room_journal_now(self);
    *point = past_point_in(self);
    point->stored.tick = tick;
    point->is_present = tick >= self->now.tick;
    return is_journalled || rpc_fail_no_memory(error);
}

static bool locate_snapshot(room *self, const cJSON *which, past_point *point, rpc_error *error)
{
    const kept_snapshot *kept = room_snapshot_find(self, which, error);
    if (!kept)
        return false;
    point->stored.snapshot = kept->info.id;
    point->saved_at = (moment){kept->info.tick, kept->info.frame};
    buffer_append(&point->saved, kept->bytes.data, kept->bytes.size);
    return !point->saved.failed || rpc_fail_no_memory(error);
}

bool past_locate(room *self, const cJSON *snapshot, const cJSON *tick, past_point *point,
                 rpc_error *error)
{
    *point = past_point_in(self);
    if (snapshot && tick)
        return rpc_fail(error, RPC_INVALID_PARAMS, "\"%s\" cannot be given with \"%s\"",
                        snapshot->string, tick->string);
    if (snapshot)
        return locate_snapshot(self, snapshot, point, error);

    uint64_t wanted = tick ? (uint64_t)tick->valuedouble : UINT64_MAX;
    bool is_present = wanted >= self->now.tick;
    if (self->is_durable && (!is_present || portable_world_is_large(self->contents)))
        return past_locate_in_journal(self, wanted, point, error);
    if (!is_present)
        return rpc_fail(error, RPC_NOT_FOUND,
                        "a room that is not durable has no history but its snapshots");
    point->saved_at = self->now;
    return (portable_world_is_large(self->contents) &&
            forked_save_begin(&point->saver, self->contents)) ||
           ecs_world_save(self->stage.world, &point->saved) == ECS_OK || rpc_fail_no_memory(error);
}

void past_await(errand *self)
{
    journal *log = &self->site->log;
    if (!self->site->is_storage_failing) {
        errand_await(self, &log->synced, journal_await_all(log));
        self->awaited_snapshots = log->snapshots_begun;
    }
    worker_request_turn(self->site);
}

static bool explain_absence(past_point *point, const snapshot_list *stored, rpc_error *error)
{
    point->was_overtaken = point->is_present && stored->count > 0 &&
                           stored->items[stored->count - 1].position > point->stored.end;
    if (point->is_present)
        return rpc_fail(error, RPC_STORAGE, "the room is not on disk as it now is");
    if (point->stored.snapshot)
        return rpc_fail(error, RPC_NOT_FOUND, "the snapshot is not on disk");
    return rpc_fail(error, RPC_NOT_FOUND,
                    "tick %" PRIu64 " is past the history that is kept (--history, --history-size):"
                    " room.history gives the oldest",
                    point->stored.tick);
}

static bool read_contents(past_point *point, stream_contents *contents, rpc_error *error)
{
    *contents = (stream_contents){0};
    if (!forked_save_collect(&point->saver, &point->saved, error))
        return false;
    if (point->saved.size > 0) {
        contents->base = (snapshot_info){1, .tick = point->saved_at.tick, point->saved_at.frame};
        contents->snapshot = buffer_take(&point->saved);
        return true;
    }
    database *db = database_open_reader();
    if (!db)
        return rpc_fail_no_memory(error);
    bool is_kept;
    bool is_read = database_read_point(db, point->stored, contents, &is_kept) ||
                   (is_kept ? rpc_fail(error, RPC_STORAGE, "the room's history cannot be read: %s",
                                       database_error(db))
                            : explain_absence(point, &contents->snapshots, error));
    database_close(db);
    return is_read;
}

portable_world *past_replay(past_point *point, const stream_contents *contents, moment *reached,
                            rpc_error *error)
{
    if (point->shares_ids) {
        if (ecs_id_space_create(NULL, &point->stand_in) != ECS_OK) {
            (void)rpc_fail_no_memory(error);
            return NULL;
        }
        ecs_id_space_skip(point->stand_in, point->last_index);
    }
    ecs_error cause;
    portable_world *rebuilt =
        portable_world_replay(contents, point->settings, point->stand_in, reached, &cause);
    if (!rebuilt) {
        rpc_set_error(error, cause.status == ECS_ERR_NO_MEMORY ? RPC_LIMIT : RPC_STORAGE,
                      "the room cannot be rebuilt: %s", cause.message);
    } else if (point->shares_ids && !point->keeps_sharing_ids) {
        ecs_world_adopt_id_space(rebuilt->world);
        point->stand_in = NULL;
    }
    return rebuilt;
}

portable_world *past_rebuild(past_point *point, moment *reached, rpc_error *error)
{
    stream_contents contents;
    portable_world *rebuilt = read_contents(point, &contents, error)
                                  ? past_replay(point, &contents, reached, error)
                                  : NULL;
    point->saved = buffer_take(&contents.snapshot);
    stream_contents_clear(&contents);
    return rebuilt;
}

void past_clear(past_point *point)
{
    forked_save_clear(&point->saver);
    ecs_buffer_clear(&point->saved);
    ecs_id_space_destroy(point->stand_in);
    point->stand_in = NULL;
}

bool past_try_again(errand *self, const past_point *point)
{
    if (!point->was_overtaken)
        return false;
    self->error = (rpc_error){.memory = self->error.memory};
    self->work(self);
    return true;
}
