/* The lines that were typed before. They are kept in a private file, less any that could hold a
 * token. The shell works without the file. */
#ifndef ECSCTL_SHELL_RECALL_H
#define ECSCTL_SHELL_RECALL_H

#include <histedit.h>

#include "ecs/base/memory.h"

typedef struct {
    History *lines;
    char *path; /* or NULL */
} recall;

ECS_NODISCARD bool recall_open(recall *self);
void recall_add(recall *self, const char *line);
void recall_close(recall *self);

#endif
