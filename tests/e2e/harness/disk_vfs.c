/* The test disk. Preloaded into the daemon, it becomes SQLite's default VFS: the usual one, but for
 * how the database's own files are written and synced. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/e2e/harness/disk_state.h"

/* Follows the usual VFS's file, in the same allocation. */
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *usual;
    disk_file *state;
} overlay;

static disk_state *disk;
static sqlite3_vfs *usual_vfs;

static void require(bool condition)
{
    if (!condition) {
        perror("the test disk");
        abort();
    }
}

static const overlay *overlay_of(const sqlite3_file *file)
{
    return (const overlay *)file->pMethods;
}

static bool meets_fault(disk_operation operation)
{
    bool is_counted = disk->counted == DISK_ANYTHING || disk->counted == operation ||
                      (disk->counted == DISK_SYNCS && operation == DISK_DATABASE_SYNCS);
    if (!is_counted || --disk->countdown != 0)
        return disk->is_broken;
    if (disk->fault == DISK_KILLS_THE_DAEMON)
        raise(SIGKILL);
    disk->is_broken = disk->fault == DISK_FAILS_UNTIL_MENDED;
    return true;
}

static int64_t size_of(const disk_file *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 ? status.st_size : 0;
}

static bool has_space(const disk_file *file, int64_t end)
{
    if (disk->capacity == 0 || end <= size_of(file))
        return true;
    for (const disk_file *other = disk->files; other < disk->files + DISK_FILES; other++)
        end += other == file ? 0 : size_of(other);
    return end <= disk->capacity;
}

static void make_dirty(disk_file *file, int64_t start, int64_t end)
{
    require(end <= (int64_t)DISK_MOST_BLOCKS * DISK_BLOCK);
    file->is_unsynced = true;
    for (int64_t block = start / DISK_BLOCK; block * DISK_BLOCK < end; block++)
        file->is_dirty[block] = true;
}

/* A write that fails has written its first half. */
static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    const overlay *self = overlay_of(file);
    if (!has_space(self->state, offset + size))
        return SQLITE_FULL;
    bool fails = meets_fault(DISK_WRITES);
    make_dirty(self->state, offset, offset + size);
    int status = self->usual->xWrite(file, bytes, fails ? size / 2 : size, offset);
    return fails ? SQLITE_IOERR_WRITE : status;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    const overlay *self = overlay_of(file);
    if (meets_fault(DISK_WRITES))
        return SQLITE_IOERR_TRUNCATE;
    make_dirty(self->state, size, size_of(self->state));
    return self->usual->xTruncate(file, size);
}

/* Reads through SQLite's own descriptor, as closing another would drop its locks. */
static void copy_to_medium(sqlite3_file *file)
{
    const disk_file *state = overlay_of(file)->state;
    int64_t size = size_of(state);
    int twin = open(state->twin, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    for (int64_t at = 0; at < size; at += DISK_BLOCK) {
        char block[DISK_BLOCK];
        if (!state->is_dirty[at / DISK_BLOCK])
            continue;
        file->pMethods->xRead(file, block, sizeof block, at);
        require(pwrite(twin, block, sizeof block, at) == sizeof block);
    }
    require(ftruncate(twin, size) == 0 && close(twin) == 0);
}

/* As in Linux, a sync that fails leaves its blocks clean, so that no later one writes them. */
static int sync_file(sqlite3_file *file, int flags)
{
    (void)flags;
    while (atomic_load(&disk->is_stalled)) {
        disk->is_holding_a_sync = true;
        usleep(1000);
    }
    disk->is_holding_a_sync = false;
    if (disk->sync_microseconds)
        usleep(disk->sync_microseconds);
    disk_file *state = overlay_of(file)->state;
    bool fails =
        meets_fault(state == &disk->files[DISK_DATABASE] ? DISK_DATABASE_SYNCS : DISK_SYNCS);
    if (disk->has_medium && (!fails || disk->keeps_failed_syncs))
        copy_to_medium(file);
    memset(state->is_dirty, false, sizeof state->is_dirty);
    state->is_unsynced = false;
    return fails ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static disk_file *state_for(const char *path, int flags)
{
    if (!path || !strstr(path, "/ecsd.db") || !(flags & SQLITE_OPEN_READWRITE))
        return NULL;
    if (flags & SQLITE_OPEN_WAL)
        return &disk->files[DISK_LOG];
    return &disk->files[flags & SQLITE_OPEN_MAIN_DB ? DISK_DATABASE : DISK_ROLLBACK_JOURNAL];
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *given)
{
    (void)vfs;
    disk_file *state = state_for(path, flags);
    if (state && access(path, F_OK) != 0)
        unlink(state->twin);
    if (state && strcmp(state->path, path) != 0)
        snprintf(state->path, sizeof state->path, "%s", path);
    int status = usual_vfs->xOpen(usual_vfs, path, file, flags, given);
    if (status != SQLITE_OK || !state)
        return status;
    overlay *self = (overlay *)((char *)file + usual_vfs->szOsFile);
    *self = (overlay){*file->pMethods, file->pMethods, state};
    self->methods.xWrite = write_file;
    self->methods.xTruncate = truncate_file;
    self->methods.xSync = sync_file;
    file->pMethods = &self->methods;
    return SQLITE_OK;
}

/* The daemon syncs directories itself, outside SQLite. This notes the names that are in them. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's name is reserved
__attribute__((visibility("default"))) int fsync(int file)
{
    int copy = disk ? openat(file, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (copy >= 0) {
        DIR *directory = fdopendir(copy);
        FILE *names = fopen(disk->synced_names, "ae");
        require(directory && names);
        for (const struct dirent *entry; (entry = readdir(directory));)
            fprintf(names, "%s\n", entry->d_name);
        require(fclose(names) == 0 && closedir(directory) == 0);
    }
    return (int)syscall(SYS_fsync, file);
}

__attribute__((constructor)) static void install(void)
{
    static sqlite3_vfs vfs;
    const char *path = getenv(DISK_VARIABLE);
    if (!path)
        return;
    int file = open(path, O_RDWR | O_CLOEXEC);
    disk = mmap(NULL, sizeof *disk, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(disk != MAP_FAILED && close(file) == 0);

    usual_vfs = sqlite3_vfs_find(NULL);
    vfs = *usual_vfs;
    vfs.zName = "test disk";
    vfs.szOsFile += (int)sizeof(overlay);
    vfs.xOpen = open_file;
    require(sqlite3_vfs_register(&vfs, true) == SQLITE_OK);
}
