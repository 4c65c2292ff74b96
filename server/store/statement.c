#include "server/store/statement.h"

#include <stdarg.h>
#include <stdio.h>

bool sql_fail(database *db, const char *format, ...)
{
    if (db->has_failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(db->error, sizeof db->error, format, arguments);
    va_end(arguments);
    db->has_failed = true;
    return false;
}

bool sql_fail_no_memory(database *db)
{
    db->lacks_memory = true;
    return sql_fail(db, "out of memory");
}

bool database_lacks_memory(const database *db)
{
    return db->lacks_memory;
}

const char *database_error(const database *db)
{
    return db->error;
}

void database_forget_failure(database *db)
{
    db->has_failed = db->is_damaged = db->lacks_memory = false;
}

bool sql_succeeded(database *db, int code)
{
    if (code == SQLITE_OK)
        return true;
    if (code == SQLITE_NOMEM)
        return sql_fail_no_memory(db);
    const char *message = sqlite3_errmsg(db->connection);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return sql_fail_damaged(db, "%s", message);
    /* SQLite's own words for these do not say what the system refused. */
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(db->connection) : 0;
    return cause ? sql_fail(db, "%s (%s)", message, strerrordesc_np(cause))
                 : sql_fail(db, "%s", message);
}

static sqlite3_stmt *prepare(database *db, const char *text)
{
    const map_entry *known = map_find(&db->statements, (uintptr_t)text);
    if (known)
        return known->pointer;
    sqlite3_stmt *statement = NULL;
    if (!map_reserve(NULL, &db->statements, 1))
        sql_fail_no_memory(db);
    else if (sql_succeeded(db, sqlite3_prepare_v3(db->connection, text, -1,
                                                  SQLITE_PREPARE_PERSISTENT, &statement, NULL)))
        map_insert(&db->statements, (uintptr_t)text)->pointer = statement;
    return statement;
}

static int bind(sqlite3_stmt *statement, int position, const sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, position, (sqlite3_int64)value->number);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, position, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, position, value->bytes, value->number, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, position);
    }
}

sqlite3_stmt *sql_query(database *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *statement = db->has_failed ? NULL : prepare(db, text);
    for (int i = 0; statement && values && values[i].type; i++)
        sql_succeeded(db, bind(statement, i + 1, &values[i]));
    return statement;
}

bool sql_next(database *db, sqlite3_stmt *rows)
{
    int code = db->has_failed ? SQLITE_DONE : sqlite3_step(rows);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        sql_succeeded(db, code);
    sqlite3_reset(rows);
    return false;
}

void sql_run(database *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *rows = sql_query(db, text, values);
    while (sql_next(db, rows))
        continue;
}

void sql_run_script(database *db, const char *script)
{
    if (!db->has_failed)
        sql_succeeded(db, sqlite3_exec(db->connection, script, NULL, NULL, NULL));
}

uint64_t sql_read_number(database *db, const char *text)
{
    uint64_t number = 0;
    for (sqlite3_stmt *rows = sql_query(db, text, NULL); sql_next(db, rows);)
        number = sql_column_number(rows, 0);
    return number;
}

bool sql_finds(database *db, const char *text, uint64_t stream)
{
    bool is_found = false;
    for (sqlite3_stmt *rows = sql_query(db, text, SQL_VALUES(sql_number(stream)));
         sql_next(db, rows);)
        is_found = true;
    return is_found;
}
