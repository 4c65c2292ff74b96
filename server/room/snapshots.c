#include "server/room/snapshots.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "ecs/base/spelling.h"
#include "server/base/name.h"
#include "server/loop/chore.h"
#include "server/room/pacing.h"
#include "server/room/past.h"
#include "server/room/persist.h"

enum {
    MOST_UNLABELLED = 8,
};

static ecs_status save_world(void *world, ecs_buffer *out)
{
    return ecs_world_save(world, out);
}

static snapshot_info describe(const room *self)
{
    return (snapshot_info){
        .tick = self->now.tick, .frame = self->now.frame, .created_at = (uint64_t)time(NULL)};
}

static bool store_snapshot(room *self, snapshot_info *info)
{
    if (!room_journal_held(self) ||
        !stream_snapshot(&self->stored, info, save_world, self->stage.world))
        return false;
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    worker_request_turn(self->owner);
    return true;
}

static kept_snapshot *find(const room *self, uint64_t id, const char *label)
{
    for (size_t i = 0; i < self->snapshots.count; i++) {
        kept_snapshot *kept = &self->snapshots.items[i];
        if (label ? *label && strcmp(kept->info.label, label) == 0 : kept->info.id == id)
            return kept;
    }
    return NULL;
}

static bool release(room *self, kept_snapshot *kept)
{
    if (self->is_durable) {
        if (!stream_release_snapshot(&self->stored, kept->info.id))
            return false;
        self->gate = journal_open_gate(&self->owner->log);
        worker_flush_soon(self->owner);
    }
    ecs_buffer_clear(&kept->bytes);
    const kept_snapshot *end = &self->snapshots.items[--self->snapshots.count];
    memmove(kept, kept + 1, (size_t)(end - kept) * sizeof *kept);
    return true;
}

static void release_surplus(room *self)
{
    size_t unlabelled = 0;
    for (size_t i = self->snapshots.count; i-- > 0;) {
        if (!self->snapshots.items[i].info.label[0] && ++unlabelled > MOST_UNLABELLED)
            release(self, &self->snapshots.items[i]);
    }
}

static bool keep_in_memory(room *self, kept_snapshot *kept)
{
    kept->bytes.allocator = &self->stage.budget.allocator;
    self->stage.budget.is_enforced = true;
    ecs_status status = ecs_world_save(self->stage.world, &kept->bytes);
    self->stage.budget.is_enforced = false;
    if (status != ECS_OK) {
        ecs_buffer_clear(&kept->bytes);
        return false;
    }
    kept->info.id = ++self->stored.last_snapshot;
    kept->info.size = kept->bytes.size;
    return true;
}

static bool check_new(room *self, const char *label, rpc_error *error)
{
    if (*label && find(self, 0, label))
        return rpc_fail(error, RPC_CONFLICT, "a snapshot is already labelled \"%s\"", label);
    return ARRAY_RESERVE(NULL, &self->snapshots, 1) || rpc_fail_no_memory(error);
}

/* Lists it in order of id, into room that was reserved. */
static void list_and_await(room *self, const kept_snapshot *kept, errand *asker)
{
    kept_snapshot *place = &self->snapshots.items[self->snapshots.count++];
    for (; place > self->snapshots.items && place[-1].info.id > kept->info.id; place--)
        *place = place[-1];
    *place = *kept;
    asker->result = kept->info.id;
    release_surplus(self);
    if (self->is_durable)
        errand_await(asker, &self->owner->log.snapshots_done, self->owner->log.snapshots_begun);
}

typedef struct {
    room *subject; /* NULL once it has closed */
    list_node siblings;
    past_point point;
    snapshot_info info;
    ecs_buffer bytes;
} snapshot_aside;

static void save_aside(errand *self)
{
    snapshot_aside *job = self->job;
    moment reached;
    portable_world *rebuilt = past_rebuild(&job->point, &reached, &self->error);
    if (rebuilt && ecs_world_save(rebuilt->world, &job->bytes) != ECS_OK)
        (void)rpc_fail_no_memory(&self->error);
    portable_world_destroy(rebuilt);
    past_clear(&job->point);
}

static void send_saved(errand *self)
{
    snapshot_aside *job = self->job;
    room *subject = job->subject;
    bool is_requested = job->info.is_requested;
    if (!subject) {
        self->error.kind = is_requested ? RPC_NO_ROOM : RPC_NO_ERROR;
        self->error.message = "the room has been deleted";
    } else if (!self->error.kind &&
               (!is_requested || check_new(subject, job->info.label, &self->error))) {
        worker_request_turn(subject->owner);
        if (!stream_send_snapshot(&subject->stored, &job->info, &job->bytes))
            (void)rpc_fail_no_memory(&self->error);
        else if (is_requested)
            list_and_await(subject, &(kept_snapshot){job->info}, self);
    }
    list_remove(&job->siblings);
    past_clear(&job->point);
    ecs_buffer_clear(&job->bytes);
    if (subject)
        past_try_again(self, &job->point);
    free(job);
}

static void begin_aside(room *self, snapshot_info info, errand *asker)
{
    snapshot_aside *job = malloc(sizeof *job);
    if (!job || !past_locate_in_journal(self, UINT64_MAX, &job->point, &asker->error)) {
        free(job);
        (void)rpc_fail_no_memory(&asker->error);
        return;
    }
    *job = (snapshot_aside){self, .point = job->point, .info = info};
    job->point.keeps_sharing_ids = true;
    list_init(&job->siblings);
    list_append(&self->snapshots_aside, &job->siblings);
    stream_begin_snapshot(&self->stored, &job->info);
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    past_await(asker);
    errand_continue_aside(asker, job, save_aside, send_saved);
}

static bool has_frames_to_keep(const worker *owner)
{
    LIST_EACH (node, &owner->rooms) {
        if (room_runs_on_timer(CONTAINER_OF(node, room, siblings)))
            return true;
    }
    return false;
}

void room_snapshot_unasked(room *self)
{
    snapshot_info info = describe(self);
    errand *chore = portable_world_is_large(self->contents) && has_frames_to_keep(self->owner)
                        ? chore_create(self->owner)
                        : NULL;
    if (chore) {
        begin_aside(self, info, chore);
        chore_start(chore);
    } else {
        store_snapshot(self, &info); /* without the memory, the next tick tries again */
    }
}

void room_snapshot_if_due(room *self)
{
    if (!self->is_durable || room_refuses_writes(self))
        return;
    size_t least = self->owner->shared->settings->snapshot_after;
    /* Deletions take little journal, and would leave a large snapshot of what is gone. */
    bool has_shrunk = self->stored.snapshot_size > least &&
                      ecs_entity_count(self->stage.world) < self->entities_at_snapshot / 4;
    if ((has_shrunk || stream_wants_snapshot(&self->stored, least)) &&
        list_is_empty(&self->snapshots_aside))
        room_snapshot_unasked(self);
    if (self->space)
        shared_space_compact(self->space);
}

void room_snapshot(room *self, const char *label, errand *asker)
{
    rpc_error *error = &asker->error;
    if ((label && !check_name("a label", label, error)) ||
        !check_new(self, label ? label : "", error))
        return;
    kept_snapshot kept = {.info = describe(self)};
    kept.info.is_requested = true;
    snprintf(kept.info.label, sizeof kept.info.label, "%s", label ? label : "");
    if (self->is_durable && portable_world_is_large(self->contents))
        begin_aside(self, kept.info, asker);
    else if (self->is_durable ? store_snapshot(self, &kept.info) : keep_in_memory(self, &kept))
        list_and_await(self, &kept, asker);
    else
        rpc_set_error(error, RPC_LIMIT, "there is no memory for a snapshot (--max-room-memory)");
}

kept_snapshot *room_snapshot_find(const room *self, const cJSON *which, rpc_error *error)
{
    uint64_t id = json_is_integer(which, 1, JSON_EXACT_INTEGER) ? (uint64_t)which->valuedouble : 0;
    const char *label = which->type == cJSON_String ? which->valuestring : NULL;
    kept_snapshot *kept = find(self, id, label);
    if (kept)
        return kept;
    spelling search = spelling_begin(label ? label : "");
    for (size_t i = 0; i < self->snapshots.count; i++)
        spelling_consider(&search, self->snapshots.items[i].info.label);
    rpc_set_error(error, RPC_NOT_FOUND, "the room has no such snapshot");
    rpc_suggest(error, search.nearest);
    return NULL;
}

bool room_snapshot_delete(room *self, const cJSON *which, rpc_error *error)
{
    kept_snapshot *kept = room_snapshot_find(self, which, error);
    return kept && (release(self, kept) || rpc_fail_no_memory(error));
}

void room_snapshots_write(const room *self, ecs_buffer *out)
{
    for (size_t i = 0; i < self->snapshots.count; i++) {
        const snapshot_info *info = &self->snapshots.items[i].info;
        json_open_item(out, '{');
        json_count_member(out, "snapshot", info->id);
        if (info->label[0])
            json_text_member(out, "label", info->label);
        json_count_member(out, "tick", info->tick);
        json_count_member(out, "frame", info->frame);
        json_count_member(out, "bytes", info->size);
        json_count_member(out, "created_at", info->created_at);
        json_close(out, '}');
    }
}

bool room_snapshots_resume(room *self, const snapshot_list *stored)
{
    for (size_t i = 0; i < stored->count; i++) {
        if (stored->items[i].is_requested &&
            !ARRAY_PUSH(NULL, &self->snapshots, (kept_snapshot){.info = stored->items[i]}))
            return false;
    }
    return true;
}

void room_snapshots_clear(room *self)
{
    for (list_node *node; (node = list_shift(&self->snapshots_aside));)
        CONTAINER_OF(node, snapshot_aside, siblings)->subject = NULL;
    for (size_t i = 0; i < self->snapshots.count; i++)
        ecs_buffer_clear(&self->snapshots.items[i].bytes);
    ARRAY_CLEAR(NULL, &self->snapshots);
}
