#include "server/store/database_read.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/store/checksum.h"
#include "server/store/database_seal.h"
#include "server/store/statement.h"

void sql_read_snapshots(database *db, uint64_t stream, snapshot_list *list)
{
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT id, position, tick, frame, size, created_at, requested, label, checksum"
                  " FROM snapshots WHERE stream = ? ORDER BY id",
                  SQL_VALUES(sql_number(stream)));
    while (sql_next(db, rows)) {
        snapshot_info snapshot = {
            .id = sql_column_number(rows, 0),
            .position = sql_column_number(rows, 1),
            .tick = sql_column_number(rows, 2),
            .frame = sql_column_number(rows, 3),
            .size = sql_column_number(rows, 4),
            .created_at = sql_column_number(rows, 5),
            .is_requested = sql_column_number(rows, 6) != 0,
        };
        const char *label = sql_column_text(rows, 7);
        snprintf(snapshot.label, sizeof snapshot.label, "%s", label ? label : "");
        if (sql_column_number(rows, 8) != sql_snapshot_checksum(stream, &snapshot))
            sql_fail(db, "snapshot %" PRIu64 " fails its checksum", snapshot.id);
        if (!ARRAY_PUSH(NULL, list, snapshot))
            sql_fail_no_memory(db);
    }
}

/* Joins rows of (position, checksum, data) into the bytes from `start` on. `snapshot` is 0 for the
 * journal, whose first row may begin before the start. */
static void join_rows(database *db, sqlite3_stmt *rows, uint64_t stream, uint64_t snapshot,
                      uint64_t start, ecs_buffer *out)
{
    const char *what = snapshot ? "snapshot" : "journal";
    while (sql_next(db, rows)) {
        uint64_t position = sql_column_number(rows, 0);
        const char *bytes = sqlite3_column_blob(rows, 2);
        size_t size = (size_t)sqlite3_column_bytes(rows, 2);
        uint64_t wanted = start + out->size;
        if (!bytes ||
            sql_column_number(rows, 1) != sql_checksum(stream, snapshot, position, bytes, size))
            sql_fail(db, "its %s fails its checksum at byte %" PRIu64, what, position);
        else if (position > wanted)
            sql_fail(db, "its %s lacks bytes %" PRIu64 " to %" PRIu64, what, wanted, position);
        else if (position + size > wanted)
            buffer_append(out, bytes + (wanted - position), position + size - wanted);
    }
    if (out->failed)
        sql_fail_no_memory(db);
}

uint64_t sql_journal_start(database *db, uint64_t stream)
{
    uint64_t start = UINT64_MAX;
    sqlite3_stmt *rows =
        sql_query(db, "SELECT position FROM journal WHERE stream = ? ORDER BY position LIMIT 1",
                  SQL_VALUES(sql_number(stream)));
    while (sql_next(db, rows))
        start = sql_column_number(rows, 0);
    return start;
}

static void read_base(database *db, uint64_t stream, stream_contents *contents)
{
    if (!contents->base.id)
        return;
    sqlite3_stmt *chunks = sql_query(db,
                                     "SELECT position, checksum, data FROM snapshot_chunks"
                                     " WHERE stream = ? AND snapshot = ? ORDER BY position",
                                     SQL_VALUES(sql_number(stream), sql_number(contents->base.id)));
    join_rows(db, chunks, stream, contents->base.id, 0, &contents->snapshot);
    if (contents->snapshot.size != contents->base.size)
        sql_fail(db, "its snapshot is cut short");
}

void sql_read_journal(database *db, uint64_t stream, uint64_t start, uint64_t end, ecs_buffer *out)
{
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT position, checksum, data FROM journal WHERE stream = ?1 AND position < ?3"
                  " AND position >= (SELECT coalesce(max(position), 0) FROM journal"
                  "                  WHERE stream = ?1 AND position <= ?2) ORDER BY position",
                  SQL_VALUES(sql_number(stream), sql_number(start), sql_number(end)));
    join_rows(db, rows, stream, 0, start, out);
    out->size = size_min(out->size, end - start);
}

static void read_journal(database *db, uint64_t stream, uint64_t end, stream_contents *contents)
{
    sql_read_journal(db, stream, contents->base.position, end, &contents->journal);
}

static void begin_reading(database *db, uint64_t stream, stream_contents *contents)
{
    *contents = (stream_contents){.last_tick = UINT64_MAX};
    sql_read_snapshots(db, stream, &contents->snapshots);
}

bool database_read_stream(database *db, uint64_t stream, stream_contents *contents)
{
    database_forget_failure(db);
    begin_reading(db, stream, contents);
    if (contents->snapshots.count > 0)
        contents->base = contents->snapshots.items[contents->snapshots.count - 1];
    read_base(db, stream, contents);
    read_journal(db, stream, INT64_MAX, contents);
    /* Every stream is created with a first record. */
    if (contents->snapshots.count == 0 && contents->journal.size == 0)
        sql_fail(db, "its journal is missing, or was left behind in a damaged database");
    sql_verify_seal(db, stream, contents->base.position + contents->journal.size);
    return !db->has_failed;
}

/* Sets the base, and gives the position where the journal stops being of use. */
static uint64_t choose_base(stream_point point, stream_contents *contents)
{
    for (size_t i = 0; i < contents->snapshots.count; i++) {
        const snapshot_info *next = &contents->snapshots.items[i];
        if (!point.snapshot && (next->tick > point.tick || next->position > point.end))
            return size_min(next->position, point.end);
        contents->base = *next;
        if (point.snapshot ? next->id == point.snapshot : next->tick == point.tick)
            return next->position;
    }
    return point.end;
}

bool database_read_point(database *db, stream_point point, stream_contents *contents, bool *is_kept)
{
    begin_reading(db, point.stream, contents);
    contents->last_tick = point.tick;
    uint64_t end = choose_base(point, contents);
    uint64_t start = contents->base.position;
    bool is_on_base = point.snapshot || (contents->base.id && end == start);
    *is_kept = point.snapshot ? contents->base.id == point.snapshot
                              : is_on_base || sql_journal_start(db, point.stream) <= start;
    *is_kept |= db->has_failed;
    if (!*is_kept)
        return sql_fail(db, "it is no longer kept");
    read_base(db, point.stream, contents);
    if (is_on_base)
        return !db->has_failed;
    read_journal(db, point.stream, end, contents);
    return contents->journal.size == end - start ? !db->has_failed
                                                 : sql_fail(db, "its journal is cut short");
}

bool sql_read_history_before(database *db, uint64_t stream, uint64_t end, stream_contents *contents)
{
    begin_reading(db, stream, contents);
    uint64_t start = sql_journal_start(db, stream);
    for (size_t i = 0; i < contents->snapshots.count && contents->base.position < start; i++)
        contents->base = contents->snapshots.items[i];
    if (end > contents->base.position)
        read_journal(db, stream, end, contents);
    return !db->has_failed;
}

bool database_read_history(database *db, uint64_t stream, bool wants_journal,
                           stream_contents *contents)
{
    return sql_read_history_before(db, stream, wants_journal ? INT64_MAX : 0, contents);
}

void stream_contents_clear(stream_contents *contents)
{
    ARRAY_CLEAR(NULL, &contents->snapshots);
    ecs_buffer_clear(&contents->snapshot);
    ecs_buffer_clear(&contents->journal);
}
