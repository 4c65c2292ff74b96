/* Lines to and from the daemon. Every wait also ends on an interrupt. */
#ifndef ECSCTL_CHANNEL_H
#define ECSCTL_CHANNEL_H

#include "clients/ecsctl/output.h"

#define NO_DEADLINE INT64_MAX

typedef struct {
    int socket;     /* or -1 */
    int interrupts; /* readable after Ctrl-C; or -1, where that ends the process */
    ecs_buffer incoming;
    size_t taken; /* of `incoming`, already given as lines */
} ctl_channel;

/* Milliseconds on the clock that deadlines are set by. */
int64_t channel_now(void);

/* These two give CTL_UNREACHABLE without a word: errno says why, and is 0 for a plain close. */
ECS_NODISCARD ctl_status channel_send(ctl_channel *channel, const ecs_buffer *line);

/* The line lasts until the next read. It is NULL if the deadline came first. */
ECS_NODISCARD ctl_status channel_read(ctl_channel *channel, int64_t deadline, const char **line,
                                      size_t *length);

void channel_close(ctl_channel *channel);

#endif
