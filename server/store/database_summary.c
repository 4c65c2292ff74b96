#include "server/store/database_summary.h"

#include "server/store/checksum.h"
#include "server/store/database_urgent.h"
#include "server/store/statement.h"

void database_put_summary(database *db, uint64_t stream, uint64_t position, const ecs_buffer *bytes)
{
    uint64_t checksum =
        sql_checksum(stream, SUMMARY_CHECKSUM_TAG, position, bytes->data, bytes->size);
    sql_run(db, "REPLACE INTO summaries VALUES (?, ?, ?, ?)",
            SQL_VALUES(sql_number(stream), sql_number(position), sql_number(checksum),
                       sql_blob(bytes->data, bytes->size)));
    if (sql_finds(db, "SELECT 1 FROM streams WHERE id = ? AND id_space IS NULL", stream))
        sql_remove_urgent(db, stream);
}

void sql_outdate_summary(database *db, uint64_t stream, uint64_t position)
{
    sql_run(db, "DELETE FROM summaries WHERE stream = ? AND position < ?",
            SQL_VALUES(sql_number(stream), sql_number(position)));
    if (!db->has_failed && sqlite3_changes(db->connection) > 0)
        sql_add_urgent(db, stream);
}

bool database_has_summaries(database *db)
{
    return sql_read_number(db, "SELECT 1 FROM summaries LIMIT 1");
}

uint64_t database_read_summary(database *db, uint64_t stream, ecs_buffer *out)
{
    uint64_t position = 0;
    sqlite3_stmt *rows =
        sql_query(db, "SELECT position, checksum, data FROM summaries WHERE stream = ?",
                  SQL_VALUES(sql_number(stream)));
    while (sql_next(db, rows)) {
        const char *bytes = sqlite3_column_blob(rows, 2);
        size_t size = (size_t)sqlite3_column_bytes(rows, 2);
        uint64_t claimed = sql_column_number(rows, 0);
        if (bytes && sql_column_number(rows, 1) ==
                         sql_checksum(stream, SUMMARY_CHECKSUM_TAG, claimed, bytes, size)) {
            position = claimed;
            buffer_append(out, bytes, size);
        }
    }
    return out->failed ? 0 : position;
}
