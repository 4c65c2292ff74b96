/* A conversation with the daemon, one request at a time. */
#ifndef ECSCTL_SESSION_H
#define ECSCTL_SESSION_H

#include <stdio.h>

#include "clients/ecsctl/output.h"

/* It starts zeroed. The JSON that it gives lasts until it is next used. */
typedef struct {
    FILE *incoming; /* owns the socket */
    char *line;
    size_t line_capacity;
    arena memory;
} ctl_session;

/* Takes over a connected socket, even on failure. */
ECS_NODISCARD ctl_status session_open(ctl_session *session, int connected);
void session_close(ctl_session *session);

/* Sends a request and waits for its result. An error from the daemon is reported as CTL_FAILED. */
ECS_NODISCARD ctl_status session_call(ctl_session *session, const char *method, const cJSON *params,
                                      const cJSON **result);

/* Waits for a subscription's next notification, and gives its params. */
ECS_NODISCARD ctl_status session_await_push(ctl_session *session, const cJSON **params);

#endif
