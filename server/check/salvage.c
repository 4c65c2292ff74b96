#include "server/check/salvage.h"

#include "server/store/journal.h"

static void copy_requested(database *source, database *refuge, uint64_t id, uint64_t snapshot)
{
    stream_contents saved;
    bool is_kept;
    if (database_read_point(source, (stream_point){id, snapshot}, &saved, &is_kept))
        database_put_snapshot(refuge, id, &saved.base, saved.snapshot.data);
    database_forget_failure(source);
    stream_contents_clear(&saved);
}

static uint64_t last_tick_of(const ecs_buffer *journal_bytes)
{
    decoder records = {.at = journal_bytes->data, .left = journal_bytes->size};
    moment when = {0};
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);)
        continue;
    return when.tick;
}

static void copy_contents(database *source, database *refuge, const stream_identity *identity,
                          const stream_contents *present)
{
    for (size_t i = 0; i < present->snapshots.count; i++) {
        const snapshot_info *info = &present->snapshots.items[i];
        if (info->id == present->base.id)
            database_put_snapshot(refuge, identity->id, info, present->snapshot.data);
        else if (info->is_requested)
            copy_requested(source, refuge, identity->id, info->id);
    }
    database_append(refuge, identity->id, present->base.position, last_tick_of(&present->journal),
                    &present->journal);
}

bool salvage_stream(database *source, salvage plan, const stream_identity *identity,
                    const stream_contents *present)
{
    if (!plan.refuge || !(present || plan.keeps_names))
        return true;
    database_begin(plan.refuge);
    database_create_stream(plan.refuge, identity);
    if (present)
        copy_contents(source, plan.refuge, identity, present);
    return database_commit(plan.refuge);
}
