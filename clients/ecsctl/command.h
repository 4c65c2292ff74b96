/* Runs one method from a command line: checks it, connects, joins, calls and prints. */
#ifndef ECSCTL_COMMAND_H
#define ECSCTL_COMMAND_H

#include "clients/ecsctl/options.h"
#include "protocol/method.h"

typedef struct {
    const char *name; /* as it was typed */
    const rpc_method *method;
    ctl_status (*print)(const cJSON *result);
} ctl_command;

/* `words` are those after the command's name, and end with NULL. */
ECS_NODISCARD ctl_status command_run(const ctl_options *options, const ctl_command *command,
                                     const char *const *words);

#endif
