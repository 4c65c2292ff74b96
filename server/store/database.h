/* The SQLite file: its schema, and each statement that is run on it. docs/storage.md describes it.
 *
 * It stores streams. A stream is a room or a shared id space: a journal, which is a sequence of
 * bytes that only grows, and snapshots, each of which stands for the journal up to a position. A
 * database belongs to one thread at a time. */
#ifndef SERVER_STORE_DATABASE_H
#define SERVER_STORE_DATABASE_H

#include "ecs/base/array.h"
#include "ecs/base/buffer.h"

typedef struct database database;

typedef enum {
    STREAM_ID_SPACE,
    STREAM_ROOM,
} stream_kind;

typedef struct {
    uint64_t id;
    stream_kind kind;
    const char *name;
    const char *id_space; /* of a room, or NULL */
} stream_identity;

typedef struct {
    uint64_t id;
    uint64_t position;
    uint64_t tick;
    uint64_t frame;
    uint64_t size;
    uint64_t created_at; /* in seconds since 1970 */
    bool is_requested;   /* by a user, so it outlives newer ones */
    char label[ECS_MAX_NAME + 1];
} snapshot_info;

#define DATABASE_FILE "ecsd.db"                      /* in the working directory */
#define DATABASE_BROKEN_MARK DATABASE_FILE ".broken" /* exists while damage fails its commits */
#define DATABASE_RESCUED DATABASE_FILE ".rescued" /* a whole copy, which is about to replace it */

/* Opens or creates it. It refuses a file that is not ours, is of a newer format, or has lost data
 * that may be any stream's. Logs why it fails. `shown_path` is for messages. */
database *database_open(const char *shown_path);

/* Follows that, before anything is written. It looks at every stream, and reading need not wait. */
void database_tidy(database *db);

/* The next three give NULL without memory, and what they give may have failed already. */

/* A second connection, which only reads, and sees the file as it is at its first read. */
database *database_open_reader(void);
database *database_open_in_memory(void);

/* A new database, which is deleted unless it is installed under a name. Then it can only be closed.
 */
database *database_open_draft(void);
bool database_install_draft(database *db, const char *name);

void database_close(database *db);

/* Why the latest call failed. */
const char *database_error(const database *db);
bool database_lacks_memory(const database *db);

/* Lets reading go on after a failure. */
void database_forget_failure(database *db);

/* Writes come between these. Failure is sticky, and the commit reports it, having rolled back. */
void database_begin(database *db);
bool database_commit(database *db);

void database_create_stream(database *db, const stream_identity *stream);
void database_drop_stream(database *db, uint64_t stream);
void database_append(database *db, uint64_t stream, uint64_t position, uint64_t tick,
                     const ecs_buffer *bytes);

/* How much of what a room's newest snapshot makes needless is kept, as its history. At first none.
 */
typedef struct {
    uint64_t seconds;
    uint64_t bytes; /* or 0, to go by the size of each room */
} history_limits;

void database_limit_history(database *db, history_limits limits);

/* Drops some of the history that has grown too old, and gives the seconds until the next call is
 * due: 0 if there is more. */
uint64_t database_sweep_history(database *db);

/* Keeps all of a damaged stream's history, from which it might yet be mended. */
ECS_NODISCARD bool database_spare_history(database *db, uint64_t stream);

/* A snapshot's chunks count for nothing until it is published, which also trims the history. */
void database_put_chunk(database *db, uint64_t stream, uint64_t snapshot, uint64_t position,
                        const void *bytes, size_t size);
void database_publish(database *db, uint64_t stream, const snapshot_info *snapshot);
void database_release_snapshot(database *db, uint64_t stream, uint64_t snapshot);

/* Puts all of a snapshot's chunks, and publishes it. */
void database_put_snapshot(database *db, uint64_t stream, const snapshot_info *snapshot,
                           const char *bytes);

/* Copies a stream's journal, snapshots and causes, row for row, to its namesake in `db`. */
void database_copy_stream(database *db, database *source, uint64_t stream);

/* A summary says enough of a room to list it without loading it. It stands for the journal up to a
 * position, and is dropped as soon as anything follows that. */
void database_put_summary(database *db, uint64_t stream, uint64_t position,
                          const ecs_buffer *bytes);

bool database_has_summaries(database *db);

/* Appends it, and gives its position; or gives 0 if there is none that can be read. */
uint64_t database_read_summary(database *db, uint64_t stream, ecs_buffer *out);

/* Gives false to stop, which counts as a failure. */
typedef bool (*stream_visitor)(void *context, const stream_identity *stream);

/* Visits the streams, id spaces first. */
bool database_each_stream(database *db, stream_visitor visit, void *context);

/* The same for as many as can be found where that has failed. Says whether they were all. */
bool database_each_reachable_stream(database *db, stream_visitor visit, void *context);

/* The same for all but the rooms that have a summary and no id space, at no cost for those. Ask
 * first whether it can be done. */
bool database_knows_urgent_streams(database *db);
bool database_each_urgent_stream(database *db, stream_visitor visit, void *context);

/* The same for one room, quickly. Damage can hide a room from this, and not from a full visit. */
bool database_visit_room(database *db, const char *name, stream_visitor visit, void *context);

typedef ARRAY(snapshot_info) snapshot_list;

/* All that is needed to rebuild a stream. */
typedef struct {
    snapshot_list snapshots; /* oldest first */
    snapshot_info base;      /* the one to start from; all zeroes for the journal's beginning */
    ecs_buffer snapshot;
    ecs_buffer journal; /* from the base's position on */
    uint64_t last_tick; /* that is wanted of that */
} stream_contents;

/* Verifies checksums, and that nothing is missing. Clear the contents either way. */
bool database_read_stream(database *db, uint64_t stream, stream_contents *contents);

/* A point in a stream's past. */
typedef struct {
    uint64_t stream;
    uint64_t snapshot; /* if this is not 0, it is the point */
    uint64_t tick;     /* else the last at or before this, */
    uint64_t end;      /* within so much of the journal */
} stream_point;

/* The same for such a point. `is_kept` tells one that is no longer there from other failures. */
bool database_read_point(database *db, stream_point point, stream_contents *contents,
                         bool *is_kept);

/* The same for the journal alone, as far back as it can be replayed from. */
bool database_read_history(database *db, uint64_t stream, bool wants_journal,
                           stream_contents *contents);

/* Appends the records of causes, and of restores, that were kept from journal older than that. */
bool database_read_old_causes(database *db, uint64_t id, ecs_buffer *records);

typedef struct {
    bool (*visit)(void *context, const char *records, size_t size); /* gives whether to go on */
    void *context;
    uint64_t oldest_tick; /* is set to where the history starts, if the visitor went on that far */
} recollection;

/* Visits that journal and then those records, in stretches of whole records, the newest first. */
bool database_recall(database *db, uint64_t id, recollection *reader);
void stream_contents_clear(stream_contents *contents);

#endif
