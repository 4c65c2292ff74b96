/* The list of ecsctl's own commands. Each is defined beside its function. */
#ifndef ECSCTL_COMMANDS_H
#define ECSCTL_COMMANDS_H

#include "clients/ecsctl/command.h"

#ifdef ECSCTL_HAS_ARCHIVE
#include "clients/ecsctl/archive/archive.h"
#else
#define CTL_ARCHIVE_COMMANDS(X)
#endif

#define CTL_COMMANDS(X)                                                                            \
    X(ctl_tree)                                                                                    \
    X(ctl_watch)                                                                                   \
    X(ctl_top) X(ctl_graph) X(ctl_token) X(ctl_run) X(ctl_help) X(ctl_types) CTL_ARCHIVE_COMMANDS(X)

#define CTL_COMMAND_DECLARATION(command) extern const ctl_command command;
CTL_COMMANDS(CTL_COMMAND_DECLARATION)

#endif
