/* Keeping each room's history within its limits. History runs from some snapshot, or from the
 * journal's beginning, so it is dropped a snapshot's worth at a time. */
#include <time.h>

#include "server/store/statement.h"

enum {
    LONGEST_SWEEP_WAIT = 60,
    SHARES_FOR_CAUSES = 4, /* they may take one more */
    LEAST_DEFAULT_BYTES = 16 << 20,
    DEFAULT_SNAPSHOTS = 4, /* one and the journal up to the next take up to three times its size */
};

bool database_spare_history(database *db, uint64_t stream)
{
    return map_reserve(NULL, &db->spared, 1) && map_insert(&db->spared, stream);
}

void database_limit_history(database *db, history_limits limits)
{
    db->history = limits;
}

static uint64_t oldest_wanted_time(const database *db)
{
    uint64_t now = (uint64_t)time(NULL);
    return now - size_min(now, db->history.seconds);
}

static bool is_room(database *db, uint64_t stream)
{
    bool is_found = false;
    sqlite3_stmt *rows = sql_query(db, "SELECT 1 FROM streams WHERE id = ? AND kind = ?",
                                   SQL_VALUES(sql_number(stream), sql_number(STREAM_ROOM)));
    while (sql_next(db, rows))
        is_found = true;
    return is_found;
}

/* By default a large room keeps what led up to its newest snapshot too, as a mass deletion earns
 * one just when somebody will ask why. */
static uint64_t most_bytes(const database *db, const snapshot_list *snapshots)
{
    uint64_t most = LEAST_DEFAULT_BYTES;
    for (size_t i = 0; i < snapshots->count; i++)
        most = size_max(most, snapshots->items[i].size * DEFAULT_SNAPSHOTS);
    return db->history.bytes ? db->history.bytes : most;
}

/* The snapshot that history is to start from, or all zeroes for the journal's beginning. */
static snapshot_info choose_start(database *db, uint64_t stream, const snapshot_list *snapshots)
{
    snapshot_info start = snapshots->items[snapshots->count - 1];
    if (db->history.seconds == 0 || !is_room(db, stream))
        return start;
    uint64_t journal_start = sql_journal_start(db, stream);
    uint64_t oldest = oldest_wanted_time(db);
    uint64_t most = most_bytes(db, snapshots);
    uint64_t bytes = 0;
    for (size_t i = snapshots->count; i-- > 0 && start.created_at > oldest;) {
        snapshot_info older = i > 0 ? snapshots->items[i - 1] : (snapshot_info){0};
        bytes += start.position - older.position + (older.is_requested ? 0 : older.size);
        if (bytes > most || older.position < journal_start)
            break;
        start = older;
    }
    return start;
}

#define NEEDLESS_SNAPSHOTS                                                                         \
    "(SELECT id FROM snapshots WHERE stream = ?1 AND NOT requested AND id < ?2)"

static void drop_before(database *db, uint64_t stream, const snapshot_info *start)
{
    int64_t changes = sqlite3_total_changes64(db->connection);
    sql_run(db,
            "DELETE FROM journal"
            " WHERE stream = ?1 AND position < ?2 AND position + length(data) <= ?2",
            SQL_VALUES(sql_number(stream), sql_number(start->position)));
    const sql_value *older = SQL_VALUES(sql_number(stream), sql_number(start->id));
    sql_run(db, "DELETE FROM snapshot_chunks WHERE stream = ?1 AND snapshot IN " NEEDLESS_SNAPSHOTS,
            older);
    sql_run(db, "DELETE FROM snapshots WHERE stream = ?1 AND id IN " NEEDLESS_SNAPSHOTS, older);
    db->has_freed_pages |= sqlite3_total_changes64(db->connection) > changes;
}

void sql_trim_history(database *db, uint64_t stream)
{
    if (db->has_failed || map_find(&db->spared, stream))
        return;
    snapshot_list snapshots = {0};
    sql_read_snapshots(db, stream, &snapshots);
    /* A stream that is damaged is left as it is, and must not stop the others being written. */
    bool is_readable = !db->has_failed;
    db->has_failed = sqlite3_get_autocommit(db->connection);
    if (is_readable && snapshots.count > 0) {
        snapshot_info start = choose_start(db, stream, &snapshots);
        if (start.created_at > oldest_wanted_time(db) && is_room(db, stream))
            sql_keep_causes(db, stream, &start, most_bytes(db, &snapshots) / SHARES_FOR_CAUSES);
        drop_before(db, stream, &start);
    }
    ARRAY_CLEAR(NULL, &snapshots);
}

uint64_t database_sweep_history(database *db)
{
    uint64_t oldest = oldest_wanted_time(db);
    u64_array streams = {0};
    sqlite3_stmt *rows =
        sql_query(db, "SELECT DISTINCT stream FROM snapshots WHERE created_at BETWEEN ? AND ?",
                  SQL_VALUES(sql_number(db->swept_until), sql_number(oldest)));
    bool is_whole = true;
    while (sql_next(db, rows))
        is_whole &= ARRAY_PUSH(NULL, &streams, sql_column_number(rows, 0));
    for (size_t i = 0; i < streams.count; i++)
        sql_trim_history(db, streams.items[i]);
    sql_run(db, "DELETE FROM causes WHERE written_at <= ?", SQL_VALUES(sql_number(oldest)));
    if (is_whole && !db->has_failed)
        db->swept_until = oldest;
    ARRAY_CLEAR(NULL, &streams);
    return db->history.seconds ? size_min(db->history.seconds, LONGEST_SWEEP_WAIT)
                               : LONGEST_SWEEP_WAIT;
}
