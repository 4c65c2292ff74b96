#include "server/check/salvage.h"

#include "server/base/log.h"
#include "server/store/journal.h"

/* Gives false without memory. */
static bool copy_requested(database *source, database *refuge, uint64_t id, uint64_t snapshot)
{
    stream_contents saved;
    bool is_kept;
    if (database_read_point(source, (stream_point){id, snapshot}, &saved, &is_kept))
        database_put_snapshot(refuge, id, &saved.base, saved.snapshot.data);
    bool lacks_memory = database_lacks_memory(source);
    database_forget_failure(source);
    stream_contents_clear(&saved);
    return !lacks_memory;
}

static uint64_t last_tick_of(const ecs_buffer *journal_bytes)
{
    decoder records = {.at = journal_bytes->data, .left = journal_bytes->size};
    moment when = {0};
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);)
        continue;
    return when.tick;
}

static bool copy_contents(database *source, database *refuge, const stream_identity *identity,
                          const stream_contents *present)
{
    for (size_t i = 0; i < present->snapshots.count; i++) {
        const snapshot_info *info = &present->snapshots.items[i];
        if (info->id == present->base.id)
            database_put_snapshot(refuge, identity->id, info, present->snapshot.data);
        else if (info->is_requested && !copy_requested(source, refuge, identity->id, info->id))
            return log_failure("out of memory");
    }
    database_append(refuge, identity->id, present->base.position, last_tick_of(&present->journal),
                    &present->journal);
    return true;
}

bool salvage_stream(database *source, salvage plan, const stream_identity *identity,
                    const stream_contents *present, bool is_sound)
{
    if (!plan.refuge || !(present || plan.keeps_names))
        return true;
    database_begin(plan.refuge);
    database_create_stream(plan.refuge, identity);
    if (present && is_sound)
        database_copy_stream(plan.refuge, source, identity->id);
    else if (present && !copy_contents(source, plan.refuge, identity, present))
        return false;
    return database_commit(plan.refuge) ||
           log_failure("cannot write the copy: %s", database_error(plan.refuge));
}
