#include "server/store/database_seal.h"

#include <inttypes.h>

#include "server/store/statement.h"

#define PUT_SEALS(rows)                                                                            \
    "REPLACE INTO seals WITH made (stream, kind, name, id_space, length, snapshots) AS (" rows     \
    ") SELECT *, " SEAL_CHECKSUM("length") " FROM made"

#define LENGTH_OF(id)                                                                              \
    "coalesce((SELECT position + length(data) FROM journal WHERE stream = " id                     \
    " ORDER BY position DESC LIMIT 1), 0)"
#define SNAPSHOTS_OF(id)                                                                           \
    "(SELECT coalesce(sum(checksum(id, label) >> 32), 0) FROM snapshots"                           \
    " WHERE stream = " id " AND requested)"

void sql_seal_identity(database *db, const stream_identity *stream)
{
    sql_run(db, PUT_SEALS("VALUES (?, ?, ?, ?, 0, 0)"),
            SQL_VALUES(sql_number(stream->id), sql_number(stream->kind), sql_text(stream->name),
                       sql_text(stream->id_space)));
}

void sql_seal_snapshots(database *db, uint64_t stream)
{
    sql_run(db,
            PUT_SEALS("SELECT stream, kind, name, id_space, length, " SNAPSHOTS_OF(
                "?1") " FROM seals WHERE stream = ?1 AND " SEAL_IS_SOUND),
            SQL_VALUES(sql_number(stream)));
}

void sql_note_length(database *db, uint64_t stream, uint64_t length)
{
    map_entry *noted = map_find(&db->unsealed, stream);
    if (!noted && map_reserve(NULL, &db->unsealed, 1))
        noted = map_insert(&db->unsealed, stream);
    if (noted)
        noted->number = length;
    else
        sql_fail_no_memory(db);
}

void sql_forget_lengths(database *db)
{
    size_t cursor = 0;
    for (map_entry *noted; (noted = map_next(&db->unsealed, &cursor));)
        noted->number = 0;
}

static uint64_t read_length(database *db, uint64_t stream)
{
    uint64_t length = 0;
    sqlite3_stmt *rows = sql_query(db, "SELECT " LENGTH_OF("?"), SQL_VALUES(sql_number(stream)));
    while (sql_next(db, rows))
        length = sql_column_number(rows, 0);
    return length;
}

/* This runs for every room that is being written, and PUT_SEALS would make a table each time. */
void sql_seal_lengths(database *db)
{
    size_t cursor = 0;
    for (const map_entry *noted; (noted = map_next(&db->unsealed, &cursor));) {
        uint64_t length = noted->number ? noted->number : read_length(db, noted->key);
        sql_run(db,
                "UPDATE seals SET length = ?2, checksum = " SEAL_CHECKSUM(
                    "?2") " WHERE stream = ?1 AND length < ?2 AND " SEAL_IS_SOUND,
                SQL_VALUES(sql_number(noted->key), sql_number(length)));
    }
}

bool sql_seal_new_streams(database *db)
{
    sql_run(
        db,
        PUT_SEALS("SELECT id, kind, name, id_space, " LENGTH_OF("streams.id") ", " SNAPSHOTS_OF(
            "streams.id") " FROM streams"
                          " WHERE id NOT IN (SELECT stream FROM seals) AND " STREAM_IS_UNSEALED),
        NULL);
    return sqlite3_changes(db->connection) > 0;
}

void sql_seal_all_lengths(database *db)
{
    sql_run(db,
            PUT_SEALS("SELECT stream, kind, name, id_space, " LENGTH_OF(
                "seals.stream") " AS found, snapshots FROM seals"
                                " WHERE found > length AND " SEAL_IS_SOUND),
            NULL);
}

void sql_verify_seal(database *db, uint64_t stream, uint64_t length)
{
    sqlite3_stmt *rows =
        sql_query(db,
                  "SELECT " SEAL_IS_SOUND ", (kind, name, id_space) IS"
                  " (SELECT kind, name, id_space FROM streams WHERE id = ?1), length,"
                  " snapshots = " SNAPSHOTS_OF("?1") " FROM seals WHERE stream = ?1",
                  SQL_VALUES(sql_number(stream)));
    while (sql_next(db, rows)) {
        if (!sql_column_number(rows, 0))
            sql_fail(db, "its seal fails its checksum");
        else if (!sql_column_number(rows, 1))
            sql_fail(db, "its row in the table of streams is missing or altered");
        else if (sql_column_number(rows, 2) > length)
            sql_fail(db, "its journal has lost its end: it has %" PRIu64 " of %" PRIu64 " bytes",
                     length, sql_column_number(rows, 2));
        else if (!sql_column_number(rows, 3))
            sql_fail(db, "a snapshot that a user asked for is missing, or its label is altered");
    }
}
