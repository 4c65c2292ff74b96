/* What downloads and uploads share. */
#ifndef ECSCTL_ARCHIVE_TRANSFER_H
#define ECSCTL_ARCHIVE_TRANSFER_H

#include "clients/ecsctl/command.h"

/* The param "file", or NULL for a standard stream. */
const char *transfer_path(const ctl_call *call);

/* Calls the method with the command's other params. */
ECS_NODISCARD ctl_status transfer_start(const ctl_call *call, const char *method,
                                        const cJSON **result);

/* After a failure of our own, frees what the daemon holds for a shell that goes on. */
ctl_status transfer_give_up(const ctl_call *call, ctl_status failure);

#endif
