#include "server/room/persist.h"

#include "server/room/snapshots.h"

enum {
    /* A room with smaller deltas can afford one for each tick that does more than change values,
     * which makes for a finer history. */
    SMALLEST_DELTA_SPARED = 16 * 1024,
};

ecs_status room_save_changes(void *self, ecs_buffer *out)
{
    return ecs_changes_save(((room *)self)->stage.world, out);
}

static ecs_status save_structure(void *self, ecs_buffer *out)
{
    return ecs_changes_save_structure(((room *)self)->stage.world, out);
}

static ecs_status copy_record(void *record, ecs_buffer *out)
{
    const decoder *bytes = record;
    buffer_append(out, bytes->at, bytes->left);
    return out->failed ? ECS_ERR_NO_MEMORY : ECS_OK;
}

/* Causes change nothing, so they keep the tick of their deletions. */
static bool append_held(room *self)
{
    decoder records = {.at = self->held.data, .left = self->held.size};
    moment when;
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);) {
        decoder whole = record;
        if (!stream_append(&self->stored,
                           stream_record_is(&record, RECORD_CAUSES) ? when : self->now, copy_record,
                           &whole))
            return false;
    }
    return true;
}

static bool append_delta(room *self)
{
    uint64_t position = self->stored.position;
    if (!stream_append(&self->stored, self->now, room_save_changes, self))
        return false;
    self->last_delta_size = self->stored.position - position;
    return true;
}

static bool journal_tick(room *self)
{
    uint64_t position = self->stored.position;
    if (!append_held(self) ||
        (causes_settle(self) && !stream_append(&self->stored, self->now, causes_save, self)) ||
        !append_delta(self) || (self->space && !shared_space_journal(self->space))) {
        stream_retract(&self->stored, position);
        return false;
    }
    if (self->held.size > 0)
        self->gate = journal_open_gate(&self->owner->log);
    ecs_buffer_clear(&self->held);
    list_remove(&self->drifting);
    return true;
}

/* The last delta shows about what the postponed values would take. A shared id space is journalled
 * by every room in it, so none of them may lag behind it. */
static bool is_worth_holding(const room *self)
{
    return !self->space && self->held.size + SMALLEST_DELTA_SPARED <= self->last_delta_size;
}

static bool hold_tick(room *self)
{
    size_t size = self->held.size;
    if ((!causes_settle(self) || stream_save_record(&self->held, self->now, causes_save, self)) &&
        stream_save_record(&self->held, self->now, save_structure, self))
        return true;
    buffer_truncate(&self->held, size);
    return false;
}

static bool let_drift(room *self)
{
    return ecs_changes_postpone(self->stage.world) == ECS_OK ||
           (is_worth_holding(self) && hold_tick(self));
}

bool room_persist(room *self, bool is_awaited)
{
    worker *owner = self->owner;
    if (!is_awaited && let_drift(self))
        list_append(&owner->drifting_rooms, &self->drifting);
    else if (journal_tick(self))
        self->gate = journal_open_gate(&owner->log);
    else
        return false;
    worker_flush_soon(owner);
    return true;
}

void room_journal_drift(room *self)
{
    if (journal_tick(self))
        room_snapshot_if_due(self);
    else
        worker_flush_soon(self->owner);
}

bool room_journal_now(room *self)
{
    return list_is_empty(&self->drifting) || journal_tick(self);
}

bool room_journal_held(room *self)
{
    return self->held.size == 0 || journal_tick(self);
}
