/* Runs one method from a command line: checks it, connects, joins, calls and prints. */
#ifndef ECSCTL_COMMAND_H
#define ECSCTL_COMMAND_H

#include "clients/ecsctl/options.h"
#include "protocol/method.h"

/* `words` are those after the method's name, and end with NULL. */
ECS_NODISCARD ctl_status command_run(const ctl_options *options, const rpc_method *method,
                                     const char *const *words);

#endif
