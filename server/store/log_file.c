#include "server/store/log_file.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ecs/base/memory.h"

enum {
    PIECE = 64 << 10, /* the most that SQLite itself writes at once */
    GROWTH = 4 * PIECE,
    SMALL_COMMIT = PIECE / 2, /* for larger ones, the zeroes would cost more than they save */
    WRITE_LOCK = 0,           /* its place among the locks of the log's index */
};

struct log_vfs {
    sqlite3_vfs base;
    sqlite3_vfs *usual;
    char name[32];
};

typedef struct {
    sqlite3_file base;
    sqlite3_file *usual; /* in the same allocation as this, after it */
    char *pending;       /* has room for a piece */
    size_t pending_size;
    sqlite3_int64 pending_offset;
    int failure;               /* of a joined write of this transaction, or SQLITE_OK */
    sqlite3_int64 size;        /* as far as this connection has written or cut it */
    sqlite3_int64 synced_size; /* the same at the last sync */

    /* The index is locked through the database's file, whose methods are borrowed to hear of it. */
    sqlite3_file *database;
    const sqlite3_io_methods *usual_database_methods;
    sqlite3_io_methods database_methods;
} log_file;

static log_file *log_of(sqlite3_file *file)
{
    return CONTAINER_OF(file, log_file, base);
}

/* The kernel handles whole and aligned pieces in the fewest steps. */
static size_t rest_of_piece(sqlite3_int64 offset)
{
    return PIECE - (size_t)offset % PIECE;
}

static int write_piece(log_file *log, int size, sqlite3_int64 offset)
{
    int code = log->usual->pMethods->xWrite(log->usual, log->pending, size, offset);
    if (code == SQLITE_OK && log->size < offset + size)
        log->size = offset + size;
    return code;
}

/* SQLite was told that these bytes were written. If they are lost it might go on and commit with a
 * hole, so all that follows fails too. */
static int flush(log_file *log)
{
    if (log->pending_size > 0)
        log->failure = write_piece(log, (int)log->pending_size, log->pending_offset);
    log->pending_size = 0;
    return log->failure;
}

static int write_log(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    log_file *log = log_of(file);
    bool follows = offset == log->pending_offset + (sqlite3_int64)log->pending_size;
    int code = follows ? log->failure : flush(log);
    for (size_t done = 0; code == SQLITE_OK && done < (size_t)size;) {
        if (log->pending_size == 0)
            log->pending_offset = offset + (sqlite3_int64)done;
        size_t room = rest_of_piece(log->pending_offset) - log->pending_size;
        size_t taken = size_min((size_t)size - done, room);
        memcpy(log->pending + log->pending_size, (const char *)bytes + done, taken);
        log->pending_size += taken;
        done += taken;
        if (taken == room)
            code = flush(log);
    }
    return code;
}

/* Nothing depends on the zeroes, so a disk that has no room for them is no failure. */
static void grow_ahead(log_file *log)
{
    sqlite3_int64 end;
    int code = log->usual->pMethods->xFileSize(log->usual, &end);
    memset(log->pending, 0, PIECE);
    for (size_t added = 0; code == SQLITE_OK && added < GROWTH; added += PIECE) {
        int size = (int)rest_of_piece(end);
        code = write_piece(log, size, end);
        end += size;
    }
}

static int sync_log(sqlite3_file *file, int flags)
{
    log_file *log = log_of(file);
    int code = flush(log);
    if (code != SQLITE_OK)
        return code;
    if (log->size > log->synced_size && log->size - log->synced_size <= SMALL_COMMIT)
        grow_ahead(log);
    log->synced_size = log->size;
    return log->usual->pMethods->xSync(log->usual, flags);
}

static int read_log(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    log_file *log = log_of(file);
    int code = flush(log);
    return code == SQLITE_OK ? log->usual->pMethods->xRead(log->usual, bytes, size, offset) : code;
}

static int measure_log(sqlite3_file *file, sqlite3_int64 *size)
{
    log_file *log = log_of(file);
    int code = flush(log);
    return code == SQLITE_OK ? log->usual->pMethods->xFileSize(log->usual, size) : code;
}

static int cut_log(sqlite3_file *file, sqlite3_int64 size)
{
    log_file *log = log_of(file);
    int code = flush(log);
    log->size = log->synced_size = size;
    return code == SQLITE_OK ? log->usual->pMethods->xTruncate(log->usual, size) : code;
}

static int close_log(sqlite3_file *file)
{
    log_file *log = log_of(file);
    log->database->pMethods = log->usual_database_methods;
    free(log->pending);
    return log->usual->pMethods ? log->usual->pMethods->xClose(log->usual) : SQLITE_OK;
}

static int control_log(sqlite3_file *file, int operation, void *argument)
{
    sqlite3_file *usual = log_of(file)->usual;
    return usual->pMethods->xFileControl(usual, operation, argument);
}

static int sector_size_of_log(sqlite3_file *file)
{
    sqlite3_file *usual = log_of(file)->usual;
    return usual->pMethods->xSectorSize(usual);
}

static int traits_of_log(sqlite3_file *file)
{
    sqlite3_file *usual = log_of(file)->usual;
    return usual->pMethods->xDeviceCharacteristics(usual);
}

/* A log is never locked: its database and its index are. */
static const sqlite3_io_methods log_methods = {
    .iVersion = 1,
    .xClose = close_log,
    .xRead = read_log,
    .xWrite = write_log,
    .xTruncate = cut_log,
    .xSync = sync_log,
    .xFileSize = measure_log,
    .xFileControl = control_log,
    .xSectorSize = sector_size_of_log,
    .xDeviceCharacteristics = traits_of_log,
};

/* A commit has synced all its writes, so any that are left were rolled back. Once the lock is gone,
 * they and the zeroes could land on another connection's commits. */
static int lock_index(sqlite3_file *database, int first, int count, int flags)
{
    log_file *log = CONTAINER_OF(database->pMethods, log_file, database_methods);
    if (first == WRITE_LOCK && (flags & SQLITE_SHM_UNLOCK)) {
        log->pending_size = 0;
        log->failure = SQLITE_OK;
        log->synced_size = log->size;
    }
    return log->usual_database_methods->xShmLock(database, first, count, flags);
}

/* Until the log is closed, which is before its database is. The usual VFS keeps no state with its
 * methods, so a copy of them serves. */
static void watch_locks(log_file *log, sqlite3_file *database)
{
    log->database = database;
    log->usual_database_methods = database->pMethods;
    log->database_methods = *database->pMethods;
    log->database_methods.xShmLock = lock_index;
    database->pMethods = &log->database_methods;
}

/* Without this trait SQLite pads a commit, and writes the last of that after the sync. */
static bool ends_commits_with_sync(sqlite3_file *database)
{
    return database->pMethods->xDeviceCharacteristics(database) & SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *given)
{
    sqlite3_vfs *usual = CONTAINER_OF(vfs, log_vfs, base)->usual;
    sqlite3_file *database = flags & SQLITE_OPEN_WAL ? sqlite3_database_file_object(path) : NULL;
    if (!database || !ends_commits_with_sync(database))
        return usual->xOpen(usual, path, file, flags, given);

    log_file *log = log_of(file); /* which SQLite closes even if this fails */
    *log = (log_file){{&log_methods}, (sqlite3_file *)(log + 1), malloc(PIECE)};
    log->usual->pMethods = NULL;
    watch_locks(log, database);
    int code = log->pending ? usual->xOpen(usual, path, log->usual, flags, given) : SQLITE_NOMEM;
    if (code == SQLITE_OK)
        code = measure_log(file, &log->size);
    log->synced_size = log->size;
    return code;
}

log_vfs *log_vfs_create(void)
{
    sqlite3_vfs *usual = sqlite3_vfs_find(NULL);
    log_vfs *self = usual ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (log_vfs){*usual, usual};
    snprintf(self->name, sizeof self->name, "ecsd-%p", (void *)self);
    self->base.zName = self->name;
    self->base.szOsFile += (int)sizeof(log_file);
    self->base.xOpen = open_file;
    sqlite3_vfs_register(&self->base, false); /* it fails only if SQLite cannot start, as above */
    return self;
}

void log_vfs_destroy(log_vfs *self)
{
    if (self)
        sqlite3_vfs_unregister(&self->base);
    free(self);
}

const char *log_vfs_name(const log_vfs *self)
{
    return self->name;
}
