#include "server/room/snapshots.h"

#include <stdio.h>
#include <time.h>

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
    if (!stream_snapshot(&self->stored, info, save_world, self->stage.world))
        return false;
    self->entities_at_snapshot = ecs_entity_count(self->stage.world);
    worker_request_turn(self->owner);
    return true;
}

void room_snapshot_if_due(room *self)
{
    if (!self->is_durable || room_refuses_writes(self))
        return;
    size_t least = self->owner->shared->settings->snapshot_after;
    /* Deletions take little journal, and would leave a large snapshot of what is gone. */
    bool has_shrunk = self->stored.snapshot_size > least &&
                      ecs_entity_count(self->stage.world) < self->entities_at_snapshot / 4;
    if (has_shrunk || stream_wants_snapshot(&self->stored, least)) {
        snapshot_info info = describe(self);
        store_snapshot(self, &info); /* without the memory, the next tick tries again */
    }
    if (self->space)
        shared_space_compact(self->space);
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

bool room_snapshot(room *self, const char *label, uint64_t *id, rpc_error *error)
{
    if (label && !check_name("a label", label, error))
        return false;
    if (label && find(self, 0, label))
        return rpc_fail(error, RPC_CONFLICT, "a snapshot is already labelled \"%s\"", label);

    kept_snapshot kept = {.info = describe(self)};
    kept.info.is_requested = true;
    snprintf(kept.info.label, sizeof kept.info.label, "%s", label ? label : "");
    if (!ARRAY_RESERVE(NULL, &self->snapshots, 1) ||
        !(self->is_durable ? store_snapshot(self, &kept.info) : keep_in_memory(self, &kept)))
        return rpc_fail(error, RPC_LIMIT, "there is no memory for a snapshot (--max-room-memory)");
    ARRAY_APPEND(&self->snapshots, kept);
    *id = kept.info.id;
    release_surplus(self);
    return true;
}

bool room_snapshot_delete(room *self, const cJSON *which, rpc_error *error)
{
    uint64_t id = json_is_integer(which, 1, JSON_EXACT_INTEGER) ? (uint64_t)which->valuedouble : 0;
    kept_snapshot *kept = find(self, id, which->type == cJSON_String ? which->valuestring : NULL);
    if (!kept)
        return rpc_fail(error, RPC_NOT_FOUND, "the room has no such snapshot");
    return release(self, kept) || rpc_fail_no_memory(error);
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

void room_snapshots_clear(room *self)
{
    for (size_t i = 0; i < self->snapshots.count; i++)
        ecs_buffer_clear(&self->snapshots.items[i].bytes);
    ARRAY_CLEAR(NULL, &self->snapshots);
}
