/* A connection's one timer, set for the soonest of its deadline, its token's expiry and its
 * transport's next look at the peer. A connection costs nothing until then. */
#ifndef SERVER_NET_ALARM_H
#define SERVER_NET_ALARM_H

#include "server/net/connection.h"

enum {
    LINGERING_MS = 2000,
};

/* Sets the timer again, after a change to any of the three. */
void alarm_reset(connection *self);

/* At its deadline an open connection is ended, and any other is closed. While the daemon is
 * stopping, a deadline can only be brought nearer. */
void alarm_set_deadline(connection *self, uint64_t delay_ms);
void alarm_await_auth(connection *self);
void alarm_stop_awaiting_auth(connection *self);

/* Has the transport's `watch` called, once, if the connection is then still open. */
void alarm_watch(connection *self, size_t seconds);

/* Puts out a stream whose token has expired, and says whether it did. */
bool alarm_check_expiry(connection *self);

/* Puts out a peer that has been silent for as long as a flag allows, without waiting for it. */
void alarm_give_up(connection *self, const char *awaited, size_t seconds, const char *flag);

#endif
