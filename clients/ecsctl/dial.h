/* Finds the daemon and gives a blocking socket that is connected to it. */
#ifndef ECSCTL_DIAL_H
#define ECSCTL_DIAL_H

#include "clients/ecsctl/output.h"

/* `data` is the daemon's data directory, or NULL for the default one. */
ECS_NODISCARD ctl_status dial_local(const char *data, int *connected);

/* `address` is HOST:PORT. */
ECS_NODISCARD ctl_status dial_tcp(const char *address, int *connected);

#endif
