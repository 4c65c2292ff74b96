#include "server/store/database_causes.h"

#include "server/store/checksum.h"
#include "server/store/database_read.h"
#include "server/store/journal.h"
#include "server/store/statement.h"

enum {
    STRETCH_BYTES = 256 * 1024, /* of journal that is read at a time, if its writes allow */
};

/* Of a restore only its first byte is kept, which says when it was. */
static void extract(const ecs_buffer *journal_bytes, ecs_buffer *out)
{
    decoder records = {.at = journal_bytes->data, .left = journal_bytes->size};
    moment when;
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);) {
        decoder whole = record;
        if (stream_record_is(&record, RECORD_CAUSES))
            stream_write_record(out, when, whole.at, whole.left);
        else if (stream_record_is(&record, RECORD_WORLD))
            stream_write_record(out, when, whole.at, 1);
    }
}

void sql_keep_causes(database *db, uint64_t id, const snapshot_info *end, uint64_t most_bytes)
{
    if (db->has_failed)
        return; /* which is not for this to forgive */
    stream_contents dropped;
    ecs_buffer causes = {0};
    sql_read_history_before(db, id, end->position, &dropped);
    if (sql_forgive_reading(db))
        extract(&dropped.journal, &causes);
    if (causes.size > 0 && !causes.failed) {
        uint64_t position = dropped.base.position;
        sql_run(db, "INSERT OR REPLACE INTO causes VALUES (?, ?, ?, ?, ?, ?)",
                SQL_VALUES(sql_number(id), sql_number(position), sql_number(dropped.base.tick),
                           sql_number(end->created_at),
                           sql_number(sql_checksum(id, CAUSES_CHECKSUM_TAG, position, causes.data,
                                                   causes.size)),
                           sql_blob(causes.data, causes.size)));
        sql_run(db,
                "DELETE FROM causes WHERE stream = ?1 AND position IN (SELECT position FROM"
                " (SELECT position, sum(length(data)) OVER (ORDER BY position DESC) AS bytes"
                "  FROM causes WHERE stream = ?1) WHERE bytes > ?2)",
                SQL_VALUES(sql_number(id), sql_number(most_bytes)));
    }
    ecs_buffer_clear(&causes);
    stream_contents_clear(&dropped);
}

/* These give whether the visitor wants more. */

static bool visit_old_causes(database *db, uint64_t id, recollection *reader)
{
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT position, checksum, data, tick FROM causes"
                                   " WHERE stream = ? ORDER BY position DESC",
                                   SQL_VALUES(sql_number(id)));
    bool goes_on = true;
    while (goes_on && sql_next(db, rows)) {
        const char *bytes = sqlite3_column_blob(rows, 2);
        size_t size = (size_t)sqlite3_column_bytes(rows, 2);
        if (!bytes ||
            sql_column_number(rows, 1) !=
                sql_checksum(id, CAUSES_CHECKSUM_TAG, sql_column_number(rows, 0), bytes, size))
            sql_fail(db, "the causes of its deletions fail their checksum");
        else
            goes_on = reader->visit(reader->context, bytes, size);
        reader->oldest_tick = size_min(reader->oldest_tick, sql_column_number(rows, 3));
    }
    sqlite3_reset(rows);
    return goes_on;
}

typedef struct {
    uint64_t stream;
    uint64_t end; /* of what is still to be visited */
    ecs_buffer bytes;
    recollection *reader;
} journal_walk;

static bool visit_back_to(database *db, journal_walk *walk, uint64_t start)
{
    buffer_truncate(&walk->bytes, 0);
    sql_read_journal(db, walk->stream, start, walk->end, &walk->bytes);
    if (walk->end != INT64_MAX && walk->bytes.size != walk->end - start)
        sql_fail(db, "its journal is cut short");
    walk->end = start;
    return !db->has_failed &&
           walk->reader->visit(walk->reader->context, walk->bytes.data, walk->bytes.size);
}

/* Rows are cut anywhere, but those of one write have the same tick. So a record begins wherever a
 * row has another tick than the row before. */
static bool visit_journal(database *db, uint64_t id, uint64_t first, recollection *reader)
{
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT position, tick FROM journal"
                                   " WHERE stream = ? AND position >= ? ORDER BY position DESC",
                                   SQL_VALUES(sql_number(id), sql_number(first)));
    journal_walk walk = {id, INT64_MAX, .reader = reader};
    uint64_t boundary = walk.end;
    uint64_t later_position = walk.end;
    uint64_t later_tick = 0;
    bool goes_on = true;
    while (goes_on && sql_next(db, rows)) {
        uint64_t position = sql_column_number(rows, 0);
        uint64_t tick = sql_column_number(rows, 1);
        boundary = tick == later_tick ? boundary : later_position;
        if (boundary < walk.end && walk.end - position > STRETCH_BYTES)
            goes_on = visit_back_to(db, &walk, boundary);
        later_position = position;
        later_tick = tick;
    }
    sqlite3_reset(rows);
    goes_on = goes_on && visit_back_to(db, &walk, first);
    ecs_buffer_clear(&walk.bytes);
    return goes_on;
}

bool database_recall(database *db, uint64_t id, recollection *reader)
{
    stream_contents kept;
    database_read_history(db, id, false, &kept);
    reader->oldest_tick = kept.base.tick;
    if (visit_journal(db, id, kept.base.position, reader))
        visit_old_causes(db, id, reader);
    stream_contents_clear(&kept);
    return !db->has_failed;
}

static bool append_records(void *records, const char *bytes, size_t size)
{
    buffer_append(records, bytes, size);
    return true;
}

bool database_read_old_causes(database *db, uint64_t id, ecs_buffer *records)
{
    visit_old_causes(db, id, &(recollection){append_records, records});
    return records->failed ? sql_fail(db, "out of memory") : !db->has_failed;
}
