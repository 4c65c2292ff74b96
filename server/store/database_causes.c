#include "server/store/database_causes.h"

#include "server/store/checksum.h"
#include "server/store/database_read.h"
#include "server/store/journal.h"
#include "server/store/statement.h"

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

bool database_read_old_causes(database *db, uint64_t id, ecs_buffer *records, uint64_t *oldest_tick)
{
    sqlite3_stmt *rows = sql_query(
        db, "SELECT position, checksum, data, tick FROM causes WHERE stream = ? ORDER BY position",
        SQL_VALUES(sql_number(id)));
    while (sql_next(db, rows)) {
        const char *bytes = sqlite3_column_blob(rows, 2);
        size_t size = (size_t)sqlite3_column_bytes(rows, 2);
        if (!bytes ||
            sql_column_number(rows, 1) !=
                sql_checksum(id, CAUSES_CHECKSUM_TAG, sql_column_number(rows, 0), bytes, size))
            sql_fail(db, "the causes of its deletions fail their checksum");
        else
            buffer_append(records, bytes, size);
        *oldest_tick = size_min(*oldest_tick, sql_column_number(rows, 3));
    }
    return records->failed ? sql_fail_no_memory(db) : !db->has_failed;
}
