#include "server/store/database_write.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "server/store/checksum.h"
#include "server/store/database_log.h"
#include "server/store/database_seal.h"
#include "server/store/database_summary.h"
#include "server/store/database_trim.h"
#include "server/store/database_urgent.h"
#include "server/store/statement.h"

enum {
    LARGEST_ROW = 4 << 20,
    FREE_BYTES_KEPT = 4 << 20,
};

void database_begin(database *db)
{
    database_forget_failure(db);
    sql_run(db, "BEGIN IMMEDIATE", NULL);
}

/* Free pages are soon reused, so the file shrinks only when most of it is free. */
static void return_free_pages(database *db)
{
    uint64_t free_pages = sql_read_number(db, "PRAGMA freelist_count");
    if (free_pages * db->page_size > FREE_BYTES_KEPT &&
        free_pages > sql_read_number(db, "PRAGMA page_count") / 4 * 3)
        sql_run_script(db, "PRAGMA incremental_vacuum");
    db->has_freed_pages = false;
}

static bool end_transaction(database *db)
{
    if (db->has_freed_pages)
        return_free_pages(db);
    sql_run(db, "COMMIT", NULL);
    if (db->has_failed && !sqlite3_get_autocommit(db->connection))
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    return !db->has_failed;
}

void sql_seal_and_checkpoint(database *db)
{
    database_begin(db);
    sql_seal_lengths(db);
    if (end_transaction(db))
        map_clear(NULL, &db->unsealed);
    database_forget_failure(db);
    sql_checkpoint(db);
}

/* A retry gets round some damage. What it cannot is left for the next start; see check/rescue.h. */
static void mark_if_broken(database *db)
{
    if (db->has_failed && db->is_damaged) {
        db->is_marked_broken = close(creat(DATABASE_BROKEN_MARK, S_IRUSR | S_IWUSR)) == 0;
        size_t used = strlen(db->error);
        snprintf(db->error + used, sizeof db->error - used,
                 "; if that lasts, a restart copies the whole rooms to a new file");
    } else if (!db->has_failed && db->is_marked_broken) {
        db->is_marked_broken = unlink(DATABASE_BROKEN_MARK) != 0;
    }
}

bool database_commit(database *db)
{
    bool is_committed = end_transaction(db);
    mark_if_broken(db);
    if (is_committed) {
        if (sql_wants_checkpoint(db))
            sql_seal_and_checkpoint(db);
        return true;
    }
    db->sweep = (history_sweep){0}; /* any has been rolled back with the rest */
    sql_forget_lengths(db);
    if (db->log.size > 0)
        sql_checkpoint(db); /* on a full disk, that lets the log's space be used again */
    return false;
}

void database_create_stream(database *db, const stream_identity *stream)
{
    /* Its namesake was deleted on another loop, whose batch may be behind this one. */
    uint64_t namesake = 0;
    sqlite3_stmt *rows = sql_query(
        db, "SELECT id FROM streams WHERE kind = ? AND name = ? AND id != ?",
        SQL_VALUES(sql_number(stream->kind), sql_text(stream->name), sql_number(stream->id)));
    while (sql_next(db, rows))
        namesake = sql_column_number(rows, 0);
    if (namesake)
        database_drop_stream(db, namesake);

    sql_seal_identity(db, stream);
    sql_run(db, "REPLACE INTO streams VALUES (?, ?, ?, ?)",
            SQL_VALUES(sql_number(stream->id), sql_number(stream->kind), sql_text(stream->name),
                       sql_text(stream->id_space)));
    sql_add_urgent(db, stream->id);
}

static void erase(database *db, uint64_t stream)
{
    const sql_value *id = SQL_VALUES(sql_number(stream));
    sql_run(db, "DELETE FROM streams WHERE id = ?", id);
    sql_run(db, "DELETE FROM seals WHERE stream = ?", id);
    sql_run(db, "DELETE FROM journal WHERE stream = ?", id);
    sql_run(db, "DELETE FROM causes WHERE stream = ?", id);
    sql_run(db, "DELETE FROM summaries WHERE stream = ?", id);
    sql_run(db, "DELETE FROM snapshots WHERE stream = ?", id);
    sql_run(db, "DELETE FROM snapshot_chunks WHERE stream = ?", id);
    sql_remove_urgent(db, stream);
    db->has_freed_pages = true;
}

/* Rows on a damaged page cannot be deleted. Their stream gives up its name, and keeps its id from
 * being used again. */
static void abandon(database *db, uint64_t stream)
{
    char name[64];
    snprintf(name, sizeof name, "(remains of deleted stream %" PRIu64 ")", stream);
    sql_seal_identity(db, &(stream_identity){stream, STREAM_ID_SPACE, name});
    sql_add_urgent(db, stream);
}

void database_drop_stream(database *db, uint64_t stream)
{
    if (db->has_failed)
        return;
    if (map_find(&db->unerasable, stream)) {
        abandon(db, stream);
        return;
    }
    erase(db, stream);
    if (db->has_failed && db->is_damaged && map_reserve(NULL, &db->unerasable, 1))
        map_insert(&db->unerasable, stream); /* for when the commit is tried again */
}

void database_append(database *db, uint64_t stream, uint64_t position, uint64_t tick,
                     const ecs_buffer *bytes)
{
    for (size_t done = 0; done < bytes->size; done += LARGEST_ROW) {
        const char *row = bytes->data + done;
        size_t size = size_min(bytes->size - done, LARGEST_ROW);
        sql_run(db, "REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?)",
                SQL_VALUES(sql_number(stream), sql_number(position + done), sql_number(tick),
                           sql_number((uint64_t)time(NULL)),
                           sql_number(sql_checksum(stream, 0, position + done, row, size)),
                           sql_blob(row, size)));
        sql_outdate_summary(db, stream, position + done + size);
        sql_note_length(db, stream, position + done + size);
    }
}

void database_put_chunk(database *db, uint64_t stream, uint64_t snapshot, uint64_t position,
                        const void *bytes, size_t size)
{
    if (position == 0) /* a crash may have left those of another with this id */
        sql_run(db, "DELETE FROM snapshot_chunks WHERE stream = ? AND snapshot = ?",
                SQL_VALUES(sql_number(stream), sql_number(snapshot)));
    sql_run(db, "REPLACE INTO snapshot_chunks VALUES (?, ?, ?, ?, ?)",
            SQL_VALUES(sql_number(stream), sql_number(snapshot), sql_number(position),
                       sql_number(sql_checksum(stream, snapshot, position, bytes, size)),
                       sql_blob(bytes, size)));
}

void database_publish(database *db, uint64_t stream, const snapshot_info *snapshot)
{
    sql_run(db, "REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            SQL_VALUES(sql_number(stream), sql_number(snapshot->id), sql_number(snapshot->position),
                       sql_number(snapshot->tick), sql_number(snapshot->frame),
                       sql_number(snapshot->size), sql_number(snapshot->created_at),
                       sql_number(snapshot->is_requested),
                       sql_text(snapshot->label[0] ? snapshot->label : NULL),
                       sql_number(sql_snapshot_checksum(stream, snapshot))));
    if (snapshot->is_requested)
        sql_seal_snapshots(db, stream);
    sql_outdate_summary(db, stream, snapshot->position);
    sql_trim_history(db, stream);
}

void database_put_snapshot(database *db, uint64_t stream, const snapshot_info *snapshot,
                           const char *bytes)
{
    for (size_t done = 0; done < snapshot->size; done += LARGEST_ROW)
        database_put_chunk(db, stream, snapshot->id, done, bytes + done,
                           size_min(snapshot->size - done, LARGEST_ROW));
    database_publish(db, stream, snapshot);
}

void database_release_snapshot(database *db, uint64_t stream, uint64_t snapshot)
{
    sql_run(db, "UPDATE snapshots SET requested = 0, label = NULL WHERE stream = ? AND id = ?",
            SQL_VALUES(sql_number(stream), sql_number(snapshot)));
    sql_seal_snapshots(db, stream);
    sql_trim_history(db, stream);
}
