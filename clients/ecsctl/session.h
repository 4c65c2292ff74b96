/* A conversation with the daemon, one request at a time. It connects only between commands, in
 * session_prepare(), and never sends a request twice. The JSON that it gives lasts until it is next
 * used. */
#ifndef ECSCTL_SESSION_H
#define ECSCTL_SESSION_H

#include <stdio.h>

#include "clients/ecsctl/channel.h"
#include "clients/ecsctl/options.h"

typedef struct {
    const ctl_options *options;
    ctl_channel channel;
    char *room;           /* that commands are for, or NULL. It outlives a connection */
    bool is_joined;       /* this connection is in that room */
    bool presents_token;  /* on each new connection */
    bool was_lost;        /* the latest connection ended against our will */
    bool was_just_warned; /* so a close has been explained */
    const cJSON *refusal; /* the error that answered the latest request, or NULL */
    arena memory;
} ctl_session;

ECS_NODISCARD ctl_status session_init(ctl_session *session, const ctl_options *options);
void session_clear(ctl_session *session);

/* Connects and presents the token, and with `joins` enters its room if it has one, as far as each
 * is not yet done. */
ECS_NODISCARD ctl_status session_prepare(ctl_session *session, bool joins);

/* Presents the token from the environment, now and on later connections. */
ECS_NODISCARD ctl_status session_authenticate(ctl_session *session, const cJSON **result);

/* Closes the connection, which ends its subscriptions and voids any reply that is on its way. */
void session_hang_up(ctl_session *session);

/* Sends a request and waits for its result. An error from the daemon is reported as CTL_FAILED.
 * `params` may be NULL. */
ECS_NODISCARD ctl_status session_call(ctl_session *session, const char *method, const cJSON *params,
                                      const cJSON **result);

/* The same, with the params as JSON text. It clears the buffer. */
ECS_NODISCARD ctl_status session_request(ctl_session *session, const char *method,
                                         ecs_buffer *params, const cJSON **result);

/* As session_call(), but an error from the daemon is only left in `refusal`. */
ECS_NODISCARD ctl_status session_try(ctl_session *session, const char *method, const cJSON *params,
                                     const cJSON **result);

/* Whether the daemon answered the latest request with an error of this kind. */
bool session_was_refused_as(const ctl_session *session, const char *kind);

/* Waits for a notification and gives all of it, or NULL at the deadline. A warning is shown
 * instead, and is a failure if the room has gone. */
ECS_NODISCARD ctl_status session_receive(ctl_session *session, int64_t deadline,
                                         const cJSON **notification);

/* Shows what arrives unasked until the deadline, which may have passed. */
ECS_NODISCARD ctl_status session_idle(ctl_session *session, int64_t deadline);

/* For one who keeps many requests in flight, and so works the channel itself. A request's params go
 * between the first two. The last two hang up on what is not a message and after a failure of the
 * channel, since nobody knows what that would give next. */
void session_begin_request(ecs_buffer *out, const char *method);
void session_end_request(ecs_buffer *out);
ECS_NODISCARD ctl_status session_parse(ctl_session *session, const char *line, size_t length,
                                       const cJSON **message);
ECS_NODISCARD ctl_status session_break_off(ctl_session *session, ctl_status status);

#endif
