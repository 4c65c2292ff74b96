#include "server/store/database_open.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/data_directory.h"
#include "server/store/checksum.h"
#include "server/store/database_files.h"
#include "server/store/database_log.h"
#include "server/store/database_schema.h"
#include "server/store/database_seal.h"
#include "server/store/database_write.h"
#include "server/store/statement.h"

#define DRAFT_FILE DATABASE_FILE ".new"

enum {
    BUSY_WAIT_MS = 2000,
};

void sql_connect(database *db, const char *path, int flags)
{
    if (db->has_failed)
        return;
    /* Closing would checkpoint, and so change, a file that turns out not to be ours. */
    if (sql_succeeded(db,
                      sqlite3_open_v2(path, &db->connection, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    if (!db->has_failed && sql_succeeded(db, sqlite3_busy_timeout(db->connection, BUSY_WAIT_MS)))
        sql_succeeded(db, sqlite3_create_function(db->connection, "checksum", -1,
                                                  SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                                                  sql_checksum_function, NULL, NULL));
    /* The file may be a stranger's. cell_size_check stays off: it would refuse every room on a page
     * for one bad row, which that row's checksum finds. */
    sql_run_script(db, "PRAGMA trusted_schema = OFF");
}

static void disconnect(database *db)
{
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&db->statements, &cursor));)
        sqlite3_finalize(entry->pointer);
    map_clear(NULL, &db->statements);
    sqlite3_close(db->connection);
    db->connection = NULL;
}

static void begin_draft(database *db)
{
    unlink(DRAFT_FILE);
    db->is_draft = true;
    sql_connect(db, DRAFT_FILE, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    sql_run_script(db, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = FULL");
    sql_create_tables(db);
}

/* It takes its name only once it is whole, so an empty file is never what a crash has left. */
bool database_install_draft(database *db, const char *name)
{
    if (!db->has_failed) {
        database_begin(db);
        sql_seal_lengths(db);
        database_commit(db);
    }
    disconnect(db);
    if (!db->has_failed && (rename(DRAFT_FILE, name) != 0 || !sync_directory(".")))
        sql_fail(db, "%s", strerror(errno));
    db->is_draft = db->has_failed;
    map_clear(NULL, &db->unsealed);
    return !db->has_failed;
}

static void use_log(database *db)
{
    /* If it cannot, SQLite reports no error, and only gives the mode that it has kept. */
    for (sqlite3_stmt *rows = sql_query(db, "PRAGMA journal_mode = WAL", NULL); sql_next(db, rows);)
        if (sqlite3_stricmp(sql_column_text(rows, 0), "wal") != 0)
            sql_fail(db, "its file system does not allow a write-ahead log");
    sql_run_script(db, "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 8388608;"
                       "PRAGMA secure_delete = OFF");
}

static bool prepare_file(database *db)
{
    database_files files = sql_inspect_files(db);
    if (files == FILES_NONE && !db->has_failed) {
        begin_draft(db);
        database_install_draft(db, DATABASE_FILE);
    }
    sql_connect(db, DATABASE_FILE, SQLITE_OPEN_READWRITE);
    if (sql_identify(db))
        sql_create_tables(db);
    if (!db->has_failed && sqlite3_db_readonly(db->connection, "main"))
        sql_fail(db, "it is read-only");
    db->page_size = sql_read_number(db, "PRAGMA page_size");
    use_log(db);
    if (db->has_failed)
        return false;

    sql_watch_log(db);
    database_begin(db);
    if (files == FILES_WITH_LOG)
        sql_secure_log(db);
    sql_add_optional_tables(db, "main");
    if (!database_commit(db))
        return false;
    /* The log's name is new too. SQLite syncs the directory for it, but ignores a failure. */
    if (!sync_directory("."))
        return sql_fail(db, "%s", strerror(errno));
    sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false, NULL);
    db->was_closed = files == FILES_WITHOUT_LOG;
    return true;
}

database *sql_allocate(void)
{
    return memory_zeroed(NULL, sizeof(database));
}

database *database_open(const char *shown_path)
{
    database *db = sql_allocate();
    if (db && prepare_file(db))
        return db;
    log_line(LOG_ERROR, "cannot open %s/" DATABASE_FILE ": %s%s", shown_path,
             db ? db->error : "out of memory",
             db && db->is_damaged ? "; it is left as it is, for \"ecsd check\"" : "");
    database_close(db);
    return NULL;
}

database *database_open_draft(void)
{
    database *db = sql_allocate();
    if (db)
        begin_draft(db);
    return db;
}

database *database_open_in_memory(void)
{
    database *db = sql_allocate();
    if (!db)
        return NULL;
    sql_connect(db, ":memory:", SQLITE_OPEN_READWRITE);
    sql_create_tables(db);
    return db;
}

database *database_open_reader(void)
{
    database *db = sql_allocate();
    if (!db)
        return NULL;
    sql_connect(db, DATABASE_FILE, SQLITE_OPEN_READONLY);
    sql_run_script(db, "BEGIN");
    return db;
}

void database_close(database *db)
{
    if (!db)
        return;
    if (db->unsealed.count > 0 && !db->is_draft)
        sql_seal_and_checkpoint(db);
    /* Closing checkpoints and deletes the log, which is safe only if ours have not been failing. */
    if (db->log.has_failed)
        sqlite3_db_config(db->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    disconnect(db);
    if (db->is_draft)
        unlink(DRAFT_FILE);
    map_clear(NULL, &db->spared);
    map_clear(NULL, &db->unsealed);
    map_clear(NULL, &db->unerasable);
    free(db);
}
