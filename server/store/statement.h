/* Running SQL on the database's connection. Values are always bound, never spliced. A failure
 * is sticky: once there is one, nothing more runs until it is forgotten. */
#ifndef SERVER_STORE_STATEMENT_H
#define SERVER_STORE_STATEMENT_H

#include "server/store/database_state.h"

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    uint64_t number;
    const void *bytes;
} sql_value;

static inline sql_value sql_number(uint64_t number)
{
    return (sql_value){.type = SQLITE_INTEGER, .number = number};
}

static inline sql_value sql_text(const char *text)
{
    return (sql_value){.type = text ? SQLITE_TEXT : SQLITE_NULL, .bytes = text};
}

static inline sql_value sql_blob(const void *bytes, size_t size)
{
    return (sql_value){.type = SQLITE_BLOB, .number = size, .bytes = bytes};
}

#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {0}})

/* Marks the database failed, keeping the first reason. Gives false. */
PRINTF_LIKE(2) bool sql_fail(database *db, const char *format, ...);
bool sql_fail_no_memory(database *db);
#define sql_fail_damaged(db, ...) ((db)->is_damaged = true, sql_fail(db, __VA_ARGS__))

/* Takes the result of a call on the connection, and marks the database failed unless it is OK. */
bool sql_succeeded(database *db, int code);

/* A stream that cannot be read must not stop the others being written. This forgets the failure,
 * unless it has ended the transaction, and says whether the reading had gone well. */
static inline bool sql_forgive_reading(database *db)
{
    bool was_read = !db->has_failed;
    db->has_failed = sqlite3_get_autocommit(db->connection);
    return was_read;
}

/* Binds a statement, whose text is static, for sql_next() to step through to its end. `values` may
 * be NULL. Once the database has failed these do nothing, and give NULL and false. */
sqlite3_stmt *sql_query(database *db, const char *text, const sql_value *values);
bool sql_next(database *db, sqlite3_stmt *rows);

void sql_run(database *db, const char *text, const sql_value *values);
void sql_run_script(database *db, const char *script);
uint64_t sql_read_number(database *db, const char *text);

/* Whether a query about one stream has a row. */
bool sql_finds(database *db, const char *text, uint64_t stream);

static inline uint64_t sql_column_number(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

static inline const char *sql_column_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

#endif
