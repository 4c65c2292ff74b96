#include "server/store/database_check.h"

#include <stdio.h>
#include <unistd.h>

#include "server/store/database_files.h"
#include "server/store/database_open.h"
#include "server/store/database_schema.h"
#include "server/store/statement.h"

/* Even a reader creates the log and its index, and rebuilds an index that it finds, which would
 * hide what the log has lost. These two ways of opening keep the index in memory, or need none. */
static void connect_alone(database *db, database_files files)
{
    sql_connect(db,
                files == FILES_WITH_LOG ? "file:" DATABASE_FILE "?vfs=unix-none"
                                        : "file:" DATABASE_FILE "?immutable=1",
                SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    sql_run_script(db, "PRAGMA locking_mode = EXCLUSIVE");
}

static void connect_to_idle(database *db, problem_handler report, void *context)
{
    database_files files = sql_inspect_files(db);
    if (files == FILES_NONE) {
        sql_fail(db, "there is no such file");
        return;
    }
    if (db->has_failed)
        report(context, db->error);
    database_forget_failure(db);
    connect_alone(db, files);
}

/* The pragma has SQLite read on past a table's definition that does not parse, and in a file that
 * is shorter than its header says. */
static void read_schema(database *db, problem_handler report, void *context)
{
    static const char query[] = "SELECT count(*) FROM sqlite_schema";
    if (db->has_failed)
        return;
    sql_run_script(db, query);
    if (!db->is_damaged)
        return;
    database_forget_failure(db);
    sql_run_script(db, "PRAGMA writable_schema = ON");
    sql_run_script(db, query);
    if (!db->has_failed)
        report(context, db->error); /* which is still the first reason */
}

database *database_open_for_check(bool is_in_use, problem_handler report, void *context)
{
    database *db = sql_allocate();
    if (!db)
        return NULL;
    if (is_in_use)
        sql_connect(db, DATABASE_FILE, SQLITE_OPEN_READONLY);
    else
        connect_to_idle(db, report, context);
    read_schema(db, report, context);
    sql_run_script(db, "PRAGMA temp_store = MEMORY; BEGIN");
    if (sql_identify(db))
        sql_fail(db, "it has no tables");
    if (!db->has_failed)
        sql_add_optional_tables(db, "temp");
    return db;
}

bool database_needs_rescue(void)
{
    database *db = sql_allocate();
    if (!db)
        return true;
    database_files files = sql_inspect_files(db);
    bool is_marked =
        !db->has_failed && files != FILES_NONE && access(DATABASE_BROKEN_MARK, F_OK) == 0;
    bool needs_rescue = db->is_short;
    if (is_marked || (db->is_short && files == FILES_WITH_LOG)) { /* neither is proof */
        connect_alone(db, files);
        needs_rescue =
            !sql_read_number(db, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)");
    }
    database_close(db);
    return needs_rescue;
}

bool database_has_failed(const database *db)
{
    return db->has_failed;
}

bool database_is_damaged(const database *db)
{
    return db->is_damaged;
}

/* Each row is "ok", or problems on separate lines, perhaps under a heading. */
static void report_rows(database *db, const char *query, problem_handler report, void *context)
{
    database_forget_failure(db);
    for (sqlite3_stmt *rows = sql_query(db, query, NULL); sql_next(db, rows);) {
        for (const char *rest = sql_column_text(rows, 0); rest && *rest;) {
            char line[sizeof db->error];
            size_t length = strcspn(rest, "\n");
            snprintf(line, sizeof line, "%.*s", (int)length, rest);
            if (strcmp(line, "ok") != 0 && line[0] != '*')
                report(context, line);
            rest += length + (rest[length] != '\0');
        }
    }
    if (db->has_failed)
        report(context, db->error);
}

static uint64_t hash_columns(database *db, const char *table)
{
    uint64_t hash = 0;
    sqlite3_stmt *rows =
        sql_query(db, "SELECT checksum(cid, name, type, \"notnull\", pk) FROM pragma_table_info(?)",
                  SQL_VALUES(sql_text(table)));
    while (sql_next(db, rows))
        hash += sql_column_number(rows, 0);
    return hash;
}

/* Reading the rooms does not name every column that writing them does. */
static void compare_tables(database *db, problem_handler report, void *context)
{
    database *model = database_open_in_memory();
    if (!model)
        return;
    sqlite3_stmt *tables =
        sql_query(model, "SELECT name FROM sqlite_schema WHERE type = 'table'", NULL);
    while (sql_next(model, tables)) {
        const char *name = sql_column_text(tables, 0);
        char line[sizeof db->error];
        snprintf(line, sizeof line, "its table \"%s\" has other columns than it should", name);
        if (hash_columns(db, name) != hash_columns(model, name))
            report(context, line);
    }
    database_close(model);
}

void database_check_structure(database *db, problem_handler report, void *context)
{
    compare_tables(db, report, context);
    report_rows(db, "PRAGMA main.integrity_check(20)", report, context);
    report_rows(db,
                "SELECT 'stream ' || stream || ' has data, but has lost its name'"
                " FROM (SELECT stream FROM journal UNION SELECT stream FROM snapshots"
                "       EXCEPT SELECT id FROM streams EXCEPT SELECT stream FROM seals)",
                report, context);
}
