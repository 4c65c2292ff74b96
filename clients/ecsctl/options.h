/* ecsctl's own options, which come before the method, and what it takes from the environment. */
#ifndef ECSCTL_OPTIONS_H
#define ECSCTL_OPTIONS_H

#include "clients/ecsctl/output.h"

/* Where a command was written. */
typedef enum {
    FROM_ARGUMENTS,
    FROM_SHELL,
    FROM_FILE,
} ctl_origin;

/* Its texts point into argv and the environment, and are NULL where nothing was given. */
typedef struct {
    const char *room;
    const char *default_room; /* from ECSD_ROOM, and only for methods that need a room */
    const char *data;
    const char *address; /* if set, TCP is used and `data` is not */
    ctl_origin origin;
    bool is_readable; /* results are for a person, and not JSON */
    bool wants_help;
    bool wants_version;
    const char *const *words; /* the rest of the command line, ending with NULL */
} ctl_options;

extern const char options_help[];

ECS_NODISCARD ctl_status options_read(ctl_options *options, int argc, char **argv);

/* An environment variable. An empty one counts as unset, and gives NULL. */
const char *options_variable(const char *name);

/* The token is for free(). No option gives it, as every user can see a process's arguments. */
ECS_NODISCARD ctl_status options_read_token(char **token);

#endif
