/* The commands that move a room or the database to or from a file. */
#ifndef ECSCTL_ARCHIVE_ARCHIVE_H
#define ECSCTL_ARCHIVE_ARCHIVE_H

#include "clients/ecsctl/command.h"

#define CTL_ARCHIVE_COMMANDS(X) X(ctl_export) X(ctl_import) X(ctl_backup)

#endif
