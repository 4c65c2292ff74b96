/* Copying a stream from one database to another, as it is stored. */
#include "server/store/database_seal.h"
#include "server/store/statement.h"

static const struct {
    const char *select;
    const char *insert;
} tables[] = {
    {"SELECT * FROM journal WHERE stream = ?", "REPLACE INTO journal VALUES (?, ?, ?, ?, ?, ?)"},
    {"SELECT * FROM causes WHERE stream = ?", "REPLACE INTO causes VALUES (?, ?, ?, ?, ?, ?)"},
    {"SELECT * FROM snapshot_chunks WHERE stream = ?",
     "REPLACE INTO snapshot_chunks VALUES (?, ?, ?, ?, ?)"},
    {"SELECT * FROM snapshots WHERE stream = ?",
     "REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
};

static void insert_row(database *db, const char *text, sqlite3_stmt *row)
{
    sqlite3_stmt *insert = sql_query(db, text, NULL);
    for (int i = 0; insert && i < sqlite3_column_count(row); i++)
        sql_succeeded(db, sqlite3_bind_value(insert, i + 1, sqlite3_column_value(row, i)));
    sql_next(db, insert);
}

void database_copy_stream(database *db, database *source, uint64_t stream)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        sqlite3_stmt *rows = sql_query(source, tables[i].select, SQL_VALUES(sql_number(stream)));
        while (sql_next(source, rows))
            insert_row(db, tables[i].insert, rows);
    }
    if (source->has_failed)
        sql_fail(db, "%s", source->error);
    sql_seal_snapshots(db, stream);
    sql_note_length(db, stream, 0); /* which has it measured */
}
