/* Reading streams back from the database, trusting none of it. */
#include <inttypes.h>
#include <stdio.h>

#include "server/store/statement.h"

static const char *column_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

bool database_each_stream(database *db, bool (*visit)(void *context, const stream_identity *stream),
                          void *context)
{
    db->has_failed = false;
    sqlite3_stmt *rows =
        sql_query(db, "SELECT id, kind, name, id_space FROM streams ORDER BY kind, id", NULL);
    while (sql_next(db, rows)) {
        stream_identity stream = {sql_column_number(rows, 0),
                                  sql_column_number(rows, 1) ? STREAM_ROOM : STREAM_ID_SPACE,
                                  column_text(rows, 2), column_text(rows, 3)};
        bool goes_on = stream.name && visit(context, &stream);
        db->has_failed = false; /* one damaged stream does not stop the others being read */
        if (!goes_on)
            sql_fail(db, "stream %" PRIu64 " could not be loaded", stream.id);
    }
    return !db->has_failed;
}

static void read_snapshot_list(database *db, uint64_t stream, snapshot_list *list)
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
        const char *label = column_text(rows, 7);
        snprintf(snapshot.label, sizeof snapshot.label, "%s", label ? label : "");
        if (sql_column_number(rows, 8) != sql_snapshot_checksum(stream, &snapshot))
            sql_fail(db, "snapshot %" PRIu64 " fails its checksum", snapshot.id);
        if (!ARRAY_PUSH(NULL, list, snapshot))
            sql_fail(db, "out of memory");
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
        sql_fail(db, "out of memory");
}

bool database_read_stream(database *db, uint64_t stream, stream_contents *contents)
{
    *contents = (stream_contents){0};
    db->has_failed = false;
    read_snapshot_list(db, stream, &contents->snapshots);

    uint64_t start = 0;
    if (contents->snapshots.count > 0) {
        const snapshot_info *newest = &contents->snapshots.items[contents->snapshots.count - 1];
        sqlite3_stmt *chunks = sql_query(db,
                                         "SELECT position, checksum, data FROM snapshot_chunks"
                                         " WHERE stream = ? AND snapshot = ? ORDER BY position",
                                         SQL_VALUES(sql_number(stream), sql_number(newest->id)));
        join_rows(db, chunks, stream, newest->id, 0, &contents->snapshot);
        if (contents->snapshot.size != newest->size)
            sql_fail(db, "its snapshot is cut short");
        start = newest->position;
    }
    sqlite3_stmt *rows = sql_query(
        db, "SELECT position, checksum, data FROM journal WHERE stream = ? ORDER BY position",
        SQL_VALUES(sql_number(stream)));
    join_rows(db, rows, stream, 0, start, &contents->journal);
    /* Every stream is created with a first record. */
    if (contents->snapshots.count == 0 && contents->journal.size == 0)
        sql_fail(db, "its journal is missing");
    return !db->has_failed;
}

void stream_contents_clear(stream_contents *contents)
{
    ARRAY_CLEAR(NULL, &contents->snapshots);
    ecs_buffer_clear(&contents->snapshot);
    ecs_buffer_clear(&contents->journal);
}
