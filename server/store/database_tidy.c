/* Putting right what a crash, or a version with fewer tables, has left. */
#include "server/store/database_seal.h"
#include "server/store/database_urgent.h"
#include "server/store/statement.h"

/* A crash leaves behind the chunks of any snapshot that it interrupts. So does damage to a
 * snapshot's row, and then they may be all that there is of a room. */
static void drop_unpublished_chunks(database *db)
{
    u64_array streams = {0};
    sqlite3_stmt *rows = sql_query(db,
                                   "SELECT DISTINCT stream FROM snapshot_chunks AS chunk"
                                   " WHERE NOT EXISTS (SELECT 1 FROM snapshots"
                                   "  WHERE stream = chunk.stream AND id = chunk.snapshot)",
                                   NULL);
    while (sql_next(db, rows)) {
        if (!ARRAY_PUSH(NULL, &streams, sql_column_number(rows, 0)))
            sql_fail_no_memory(db);
    }
    for (size_t i = 0; i < streams.count; i++) {
        stream_contents contents;
        bool is_whole = database_read_stream(db, streams.items[i], &contents);
        stream_contents_clear(&contents);
        if (!is_whole)
            continue;
        database_begin(db);
        sql_run(db,
                "DELETE FROM snapshot_chunks WHERE stream = ?1"
                " AND snapshot NOT IN (SELECT id FROM snapshots WHERE stream = ?1)",
                SQL_VALUES(sql_number(streams.items[i])));
        database_commit(db);
    }
    ARRAY_CLEAR(NULL, &streams);
}

/* None of this is needed to serve, so neither a full disk nor a damaged page stops anything. */
void database_tidy(database *db)
{
    bool knows_urgent = database_knows_urgent_streams(db);
    database_begin(db);
    knows_urgent &= !sql_seal_new_streams(db);
    if (!db->was_closed)
        sql_seal_all_lengths(db);
    if (!knows_urgent)
        sql_rebuild_urgent(db);
    database_commit(db);
    database_forget_failure(db);
    drop_unpublished_chunks(db);
    database_forget_failure(db);
}
