/* database.backup. The database is copied whole before any of it is sent: a read that stayed open
 * for a slow client would keep SQLite from ever emptying its write-ahead log. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/archive/transfer.h"
#include "server/store/database_copy.h"

enum {
    READ_SIZE = 256 * 1024,
};

typedef struct {
    download pages;
    int copy;
} backup;

static void clear(transfer *common)
{
    backup *self = (backup *)common;
    if (self->copy >= 0)
        close(self->copy);
    ecs_buffer_clear(&self->pages.ready);
}

static bool refuse(rpc_error *error, const char *cause)
{
    return rpc_fail(error, RPC_STORAGE, "the database cannot be copied: %s", cause);
}

static bool read_copy(download *pages, rpc_error *error)
{
    char *space = buffer_reserve(&pages->ready, READ_SIZE);
    if (!space)
        return rpc_fail_no_memory(error);
    ssize_t size = pread(((backup *)pages)->copy, space, READ_SIZE, (off_t)pages->made);
    if (size <= 0)
        return refuse(error, size < 0 ? strerror(errno) : "the copy ends too soon");
    pages->ready.size += (size_t)size;
    pages->made += (size_t)size;
    return true;
}

static bool take_copy(backup *self, rpc_error *error)
{
    database *reader = database_open_reader();
    if (!reader)
        return rpc_fail_no_memory(error);
    self->copy = database_copy(reader);
    struct stat file;
    bool is_taken = (self->copy >= 0 || refuse(error, database_error(reader))) &&
                    (fstat(self->copy, &file) == 0 || refuse(error, strerror(errno)));
    database_close(reader);
    self->pages.total = is_taken ? (uint64_t)file.st_size : 0;
    return is_taken;
}

static void copy_aside(errand *self)
{
    backup *job = self->job;
    if (!take_copy(job, &self->error))
        return;
    ecs_buffer result = {0};
    json_count_member(&result, "size", job->pages.total);
    errand_keep_result(self, &result);
}

/* A write is answered only once it is committed, so there is nothing to wait for. */
void archive_backup(errand *self)
{
    backup *job = transfer_begin(self, sizeof *job, (transfer){TRANSFER_DOWNLOAD, clear}, "");
    if (!job)
        return;
    job->pages.make = read_copy;
    job->copy = -1;
    errand_continue_aside(self, job, copy_aside, transfer_end_if_failed);
}
