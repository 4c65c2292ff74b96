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
    sqlite3_int64 size;        /* as far as this connection has written or cut it */
    sqlite3_int64 synced_size; /* the same at the last sync */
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

static int flush(log_file *log)
{
    int size = (int)log->pending_size;
    if (size == 0)
        return SQLITE_OK;
    log->pending_size = 0;
    int code = log->usual->pMethods->xWrite(log->usual, log->pending, size, log->pending_offset);
    if (code == SQLITE_OK && log->size < log->pending_offset + size)
        log->size = log->pending_offset + size;
    return code;
}

static int write_log(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    log_file *log = log_of(file);
    bool follows = offset == log->pending_offset + (sqlite3_int64)log->pending_size;
    int code = follows ? SQLITE_OK : flush(log);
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
    int code = log->usual->pMethods->xFileSize(log->usual, &log->pending_offset);
    memset(log->pending, 0, PIECE);
    for (size_t added = 0; code == SQLITE_OK && added < GROWTH; added += PIECE) {
        size_t size = log->pending_size = rest_of_piece(log->pending_offset);
        code = flush(log);
        log->pending_offset += (sqlite3_int64)size;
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

/* Whatever is pending belongs to a transaction that was rolled back. */
static int close_log(sqlite3_file *file)
{
    log_file *log = log_of(file);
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

/* Without this trait SQLite pads a commit, and writes the last of that after the sync. */
static bool ends_commits_with_sync(const char *path)
{
    sqlite3_file *main_file = sqlite3_database_file_object(path);
    return main_file->pMethods->xDeviceCharacteristics(main_file) &
           SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *given)
{
    sqlite3_vfs *usual = CONTAINER_OF(vfs, log_vfs, base)->usual;
    if (!(flags & SQLITE_OPEN_WAL) || !ends_commits_with_sync(path))
        return usual->xOpen(usual, path, file, flags, given);

    log_file *log = log_of(file); /* which SQLite closes even if this fails */
    *log = (log_file){{&log_methods}, (sqlite3_file *)(log + 1), malloc(PIECE)};
    log->usual->pMethods = NULL;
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
