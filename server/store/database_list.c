#include "server/store/database_list.h"

#include <inttypes.h>

#include "server/store/database_seal.h"
#include "server/store/statement.h"

#define SEALED_STREAMS "SELECT stream, kind, name, id_space FROM seals WHERE " SEAL_IS_SOUND

bool sql_visit_streams(database *db, sqlite3_stmt *rows, stream_visitor visit, void *context)
{
    while (sql_next(db, rows)) {
        stream_identity stream = {sql_column_number(rows, 0),
                                  sql_column_number(rows, 1) ? STREAM_ROOM : STREAM_ID_SPACE,
                                  sql_column_text(rows, 2), sql_column_text(rows, 3)};
        bool goes_on = stream.name && visit(context, &stream);
        database_forget_failure(db); /* one damaged stream does not stop the others being read */
        if (!goes_on)
            sql_fail(db, "stream %" PRIu64 " could not be loaded", stream.id);
    }
    return !db->has_failed;
}

bool database_each_stream(database *db, stream_visitor visit, void *context)
{
    sqlite3_stmt *rows =
        sql_query(db,
                  SEALED_STREAMS " UNION ALL SELECT id, kind, name, id_space"
                                 " FROM streams WHERE " STREAM_IS_UNSEALED " ORDER BY 2, 1",
                  NULL);
    return sql_visit_streams(db, rows, visit, context);
}

bool database_visit_room(database *db, const char *name, stream_visitor visit, void *context)
{
    sqlite3_stmt *rows = sql_query(
        db,
        SEALED_STREAMS " AND kind = ?1 AND name = ?2"
                       " AND stream = (SELECT id FROM streams WHERE kind = ?1 AND name = ?2)",
        SQL_VALUES(sql_number(STREAM_ROOM), sql_text(name)));
    return sql_visit_streams(db, rows, visit, context);
}

typedef struct {
    hash_map seen;
    stream_visitor visit;
    void *context;
    bool has_stopped;
} first_visits;

static bool visit_if_new(void *context, const stream_identity *stream)
{
    first_visits *self = context;
    if (!self->has_stopped && stream->id && !map_find(&self->seen, stream->id))
        self->has_stopped = !map_reserve(NULL, &self->seen, 1) ||
                            !map_insert(&self->seen, stream->id) ||
                            !self->visit(self->context, stream);
    return !self->has_stopped;
}

/* A page that is cut in two reads as if it ended in zeroes, so a row can vanish with no error. */
static bool is_either_table_whole(database *db)
{
    static const char *const tests[] = {
        "SELECT min(" SEAL_IS_SOUND ") FROM seals",
        "SELECT min(id > 0 AND kind NOT NULL AND name NOT NULL"
        "           AND NOT instr(CAST(name AS BLOB), x'00')) FROM streams NOT INDEXED",
    };
    bool is_whole = false;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        database_forget_failure(db);
        is_whole |= sql_read_number(db, tests[i]) != 0;
    }
    return is_whole;
}

/* Neither query sorts or uses an index, so each gets as far as its table's first broken page. */
bool database_each_reachable_stream(database *db, stream_visitor visit, void *context)
{
    static const char *const queries[] = {
        SEALED_STREAMS " AND kind = ?",
        "SELECT id, kind, name, id_space FROM streams WHERE +kind = ? AND name NOT NULL",
    };
    first_visits visits = {.visit = visit, .context = context};
    for (stream_kind kind = STREAM_ID_SPACE; kind <= STREAM_ROOM; kind++) {
        for (size_t i = 0; i < COUNT_OF(queries); i++) {
            database_forget_failure(db);
            sql_visit_streams(db, sql_query(db, queries[i], SQL_VALUES(sql_number(kind))),
                              visit_if_new, &visits);
        }
    }
    map_clear(NULL, &visits.seen);
    return !visits.has_stopped && is_either_table_whole(db);
}
