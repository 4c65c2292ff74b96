#include "server/store/database_urgent.h"

#include "server/store/database_list.h"
#include "server/store/database_seal.h"
#include "server/store/statement.h"

#define HASH_OF(stream) "(checksum(" stream ") >> 32)"
#define TOTAL "coalesce(sum(" HASH_OF("stream") "), 0)"
#define SEALED_MEMBERS "urgent CROSS JOIN seals USING (stream) WHERE " SEAL_IS_SOUND

static void change(database *db, const char *statement, uint64_t stream, int sign)
{
    sql_run(db, statement, SQL_VALUES(sql_number(stream)));
    if (!db->has_failed && sqlite3_changes(db->connection) > 0)
        sql_run(db, "UPDATE urgent SET total = total + ?2 * " HASH_OF("?1") " WHERE stream = 0",
                SQL_VALUES(sql_number(stream), sql_number((uint64_t)sign)));
}

void sql_add_urgent(database *db, uint64_t stream)
{
    change(db, "INSERT OR IGNORE INTO urgent (stream) VALUES (?)", stream, 1);
}

void sql_remove_urgent(database *db, uint64_t stream)
{
    change(db, "DELETE FROM urgent WHERE stream = ?", stream, -1);
}

void sql_rebuild_urgent(database *db)
{
    sql_run_script(
        db,
        "DELETE FROM urgent;"
        "INSERT INTO urgent (stream) SELECT stream FROM"
        " (SELECT stream, kind, id_space FROM seals UNION SELECT id, kind, id_space FROM streams)"
        " WHERE stream > 0 AND (NOT kind OR id_space NOT NULL"
        "                       OR stream NOT IN (SELECT stream FROM summaries))"
        " GROUP BY stream;"
        "INSERT INTO urgent SELECT 0, " TOTAL " FROM urgent");
}

bool database_knows_urgent_streams(database *db)
{
    bool is_whole = sql_read_number(db, "SELECT total = (SELECT " TOTAL " FROM " SEALED_MEMBERS ")"
                                        " FROM urgent WHERE stream = 0");
    database_forget_failure(db);
    return is_whole;
}

bool database_each_urgent_stream(database *db, stream_visitor visit, void *context)
{
    sqlite3_stmt *rows = sql_query(
        db, "SELECT stream, kind, name, id_space FROM " SEALED_MEMBERS " ORDER BY 2, 1", NULL);
    return sql_visit_streams(db, rows, visit, context);
}
