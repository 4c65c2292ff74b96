#include "server/store/database_schema.h"

#include "server/store/database_files.h"
#include "server/store/database_urgent.h"
#include "server/store/statement.h"

#define QUOTE(text) #text
#define VALUE_OF(macro) QUOTE(macro)

static const char identity[] = "PRAGMA application_id = " VALUE_OF(
    APPLICATION_ID) ";PRAGMA user_version = " VALUE_OF(FORMAT_VERSION);

static const char schema[] =
    "CREATE TABLE streams ("
    "  id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL, id_space TEXT,"
    "  UNIQUE (kind, name));"
    "CREATE TABLE journal ("
    "  stream INTEGER NOT NULL, position INTEGER NOT NULL, tick INTEGER NOT NULL,"
    "  written_at INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,"
    "  UNIQUE (stream, position));"
    "CREATE TABLE snapshots ("
    "  stream INTEGER NOT NULL, id INTEGER NOT NULL, position INTEGER NOT NULL,"
    "  tick INTEGER NOT NULL, frame INTEGER NOT NULL, size INTEGER NOT NULL,"
    "  created_at INTEGER NOT NULL, requested INTEGER NOT NULL, label TEXT,"
    "  checksum INTEGER NOT NULL, PRIMARY KEY (stream, id)) WITHOUT ROWID;"
    "CREATE TABLE snapshot_chunks ("
    "  stream INTEGER NOT NULL, snapshot INTEGER NOT NULL, position INTEGER NOT NULL,"
    "  checksum INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (stream, snapshot, position));";

/* No room needs these to load, so a database of format 1 may lack them. */
static const struct {
    const char *name;
    const char *columns;
} optional_tables[] = {
    {"causes", "stream INTEGER NOT NULL, position INTEGER NOT NULL, tick INTEGER NOT NULL,"
               " written_at INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,"
               " UNIQUE (stream, position)"},
    {"summaries", "stream INTEGER PRIMARY KEY, position INTEGER NOT NULL,"
                  " checksum INTEGER NOT NULL, data BLOB NOT NULL"},
    {"seals", "stream INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL,"
              " id_space TEXT, length INTEGER NOT NULL, snapshots INTEGER NOT NULL,"
              " checksum INTEGER NOT NULL"},
    {"urgent", "stream INTEGER PRIMARY KEY, total INTEGER"},
};

void sql_add_optional_tables(database *db, const char *place)
{
    for (size_t i = 0; i < COUNT_OF(optional_tables); i++) {
        const char *name = optional_tables[i].name;
        if (sqlite3_table_column_metadata(db->connection, "main", name, NULL, NULL, NULL, NULL,
                                          NULL, NULL) == SQLITE_OK)
            continue;
        char *script =
            sqlite3_mprintf("CREATE TABLE %s.%s (%s)", place, name, optional_tables[i].columns);
        if (script)
            sql_run_script(db, script);
        else
            sql_fail_no_memory(db);
        sqlite3_free(script);
    }
}

void sql_create_tables(database *db)
{
    sql_run_script(db, "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL; BEGIN");
    sql_run_script(db, identity);
    sql_run_script(db, schema);
    sql_add_optional_tables(db, "main");
    sql_rebuild_urgent(db);
    sql_run_script(db, "COMMIT");
}

bool sql_identify(database *db)
{
    uint64_t application = sql_read_number(db, "PRAGMA application_id");
    uint64_t version = sql_read_number(db, "PRAGMA user_version");
    if (application == 0 && version == 0 &&
        sql_read_number(db, "SELECT count(*) FROM sqlite_schema") == 0)
        return !db->has_failed;
    if (application != APPLICATION_ID)
        sql_fail(db, "it is another program's database");
    if (version != FORMAT_VERSION)
        sql_fail(db, "it is in format %u, and this ecsd reads format %d", (unsigned)version,
                 FORMAT_VERSION);
    return false;
}
