/* Where a download goes. A regular file is private to its owner, and gets its name only once it is
 * whole and synced, so until then any earlier one stays. A pipe or device is written directly. */
#ifndef ECSCTL_ARCHIVE_DESTINATION_H
#define ECSCTL_ARCHIVE_DESTINATION_H

#include <limits.h>

#include "clients/ecsctl/output.h"

typedef struct {
    int file;
    const char *shown;      /* its name in messages */
    char path[PATH_MAX];    /* that it is to get; empty if it is written directly */
    char partial[PATH_MAX]; /* that it has meanwhile; empty while it has none */
} destination;

/* A NULL path is standard output. Close it either way. */
ECS_NODISCARD ctl_status destination_open(destination *self, const char *path);
ECS_NODISCARD ctl_status destination_write(const destination *self, const ecs_buffer *bytes);
ECS_NODISCARD ctl_status destination_keep(destination *self);

/* Drops a file that was not kept. */
void destination_close(destination *self);

#endif
