#include "server/store/database_trim.h"

#include <time.h>

#include "server/store/database_causes.h"
#include "server/store/database_read.h"
#include "server/store/statement.h"

enum {
    LONGEST_SWEEP_WAIT = 60,
    STREAMS_SWEPT_AT_ONCE = 32,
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
    return sql_finds(db, "SELECT 1 FROM streams WHERE id = ? AND kind", stream);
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

static void trim(database *db, uint64_t stream)
{
    snapshot_list snapshots = {0};
    sql_read_snapshots(db, stream, &snapshots);
    if (sql_forgive_reading(db) && snapshots.count > 0) {
        snapshot_info start = choose_start(db, stream, &snapshots);
        if (start.created_at > oldest_wanted_time(db) && is_room(db, stream))
            sql_keep_causes(db, stream, &start, most_bytes(db, &snapshots) / SHARES_FOR_CAUSES);
        drop_before(db, stream, &start);
    }
    ARRAY_CLEAR(NULL, &snapshots);
}

/* Nobody may have read a sleeping room since it was damaged, and its history is all that could mend
 * it. */
static void verify_and_trim(database *db, uint64_t stream)
{
    stream_contents contents = {0};
    if (sql_finds(db, "SELECT 1 FROM summaries WHERE stream = ?", stream))
        database_read_stream(db, stream, &contents);
    stream_contents_clear(&contents);
    if (sql_forgive_reading(db))
        trim(db, stream);
}

/* A damaged page fails the commit that touches it. When that is tried again, it passes over the
 * stream. */
static void unless_spared(database *db, uint64_t stream, void (*work)(database *, uint64_t))
{
    if (db->has_failed || map_find(&db->spared, stream))
        return;
    db->is_damaged = false;
    work(db, stream);
    if (db->is_damaged && !database_spare_history(db, stream))
        sql_fail_no_memory(db);
}

void sql_trim_history(database *db, uint64_t stream)
{
    unless_spared(db, stream, trim);
}

/* Finds the next few streams that have a newly old snapshot, and something before it. */
static size_t find_sweepable(database *db, uint64_t streams[STREAMS_SWEPT_AT_ONCE])
{
    sqlite3_stmt *rows = sql_query(
        db,
        "SELECT DISTINCT stream FROM snapshots AS old"
        " WHERE stream > ? AND created_at BETWEEN ? AND ?"
        " AND (EXISTS (SELECT 1 FROM journal WHERE stream = old.stream AND position < old.position"
        "              AND position + length(data) <= old.position)"
        "   OR EXISTS (SELECT 1 FROM snapshots"
        "              WHERE stream = old.stream AND id < old.id AND NOT requested))"
        " ORDER BY stream LIMIT ?",
        SQL_VALUES(sql_number(db->sweep.last_stream), sql_number(db->sweep.done_until),
                   sql_number(db->sweep.until), sql_number(STREAMS_SWEPT_AT_ONCE)));
    size_t count = 0;
    while (sql_next(db, rows))
        streams[count++] = sql_column_number(rows, 0);
    return count;
}

uint64_t database_sweep_history(database *db)
{
    history_sweep *sweep = &db->sweep;
    if (!sweep->last_stream)
        sweep->until = oldest_wanted_time(db);
    uint64_t streams[STREAMS_SWEPT_AT_ONCE];
    size_t count = find_sweepable(db, streams);
    for (size_t i = 0; i < count; i++)
        unless_spared(db, streams[i], verify_and_trim);
    if (count == STREAMS_SWEPT_AT_ONCE) {
        sweep->last_stream = streams[count - 1];
        return 0;
    }
    sql_run(db, "DELETE FROM causes WHERE written_at <= ?", SQL_VALUES(sql_number(sweep->until)));
    *sweep = (history_sweep){.done_until = sweep->until};
    return db->history.seconds ? size_min(db->history.seconds, LONGEST_SWEEP_WAIT)
                               : LONGEST_SWEEP_WAIT;
}
