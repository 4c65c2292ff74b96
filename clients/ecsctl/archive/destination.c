#include "clients/ecsctl/archive/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTIAL_ENDING ".partial-%08" PRIx32

enum {
    PRIVATE = S_IRUSR | S_IWUSR,
};

static ctl_status refuse(const destination *self)
{
    return output_failure(CTL_FAILED, "cannot write %s: %s", self->shown, strerror(errno));
}

static int open_folder(const destination *self, int flags)
{
    char path[PATH_MAX];
    memcpy(path, self->path, sizeof path);
    return open(dirname(path), flags | O_CLOEXEC, PRIVATE);
}

static bool choose_partial_name(destination *self)
{
    int length = snprintf(self->partial, sizeof self->partial, "%s" PARTIAL_ENDING, self->path,
                          arc4random());
    if ((size_t)length < sizeof self->partial)
        return true;
    *self->partial = '\0';
    errno = ENAMETOOLONG;
    return false;
}

/* A file with no name vanishes however we end, but network file systems have none. */
static int create(destination *self, const char *path)
{
    if (!realpath(path, self->path))
        snprintf(self->path, sizeof self->path, "%s", path);
    int file = open_folder(self, O_TMPFILE | O_WRONLY);
    if (file < 0 && errno == EOPNOTSUPP && choose_partial_name(self))
        return open(self->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE);
    return file;
}

ctl_status destination_open(destination *self, const char *path)
{
    *self = (destination){.shown = path ? path : "the output"};
    struct stat held;
    if (!path)
        self->file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (stat(path, &held) == 0 ? S_ISREG(held.st_mode) : errno == ENOENT && *path)
        self->file = create(self, path);
    else
        self->file = open(path, O_WRONLY | O_CLOEXEC);
    return self->file < 0 ? refuse(self) : CTL_OK;
}

ctl_status destination_write(const destination *self, const ecs_buffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t written = write(self->file, bytes->data + done, bytes->size - done);
        if (written < 0)
            return refuse(self);
        done += (size_t)written;
    }
    return CTL_OK;
}

/* A link cannot replace a file, so this is a step on the way to a rename. */
static bool give_partial_name(destination *self)
{
    char nameless[32];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", self->file);
    return choose_partial_name(self) &&
           linkat(AT_FDCWD, nameless, AT_FDCWD, self->partial, AT_SYMLINK_FOLLOW) == 0;
}

ctl_status destination_keep(destination *self)
{
    if (!*self->path)
        return CTL_OK;
    if (fsync(self->file) != 0 || (!*self->partial && !give_partial_name(self)) ||
        rename(self->partial, self->path) != 0)
        return refuse(self);
    *self->partial = '\0';
    int folder = open_folder(self, O_RDONLY | O_DIRECTORY);
    ctl_status status = folder >= 0 && fsync(folder) == 0 ? CTL_OK : refuse(self);
    if (folder >= 0)
        close(folder);
    return status;
}

void destination_close(destination *self)
{
    if (*self->partial)
        unlink(self->partial);
    if (self->file >= 0)
        close(self->file);
}
