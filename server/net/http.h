/* The HTTP transport: a connection's exchanges, one after another. */
#ifndef SERVER_NET_HTTP_H
#define SERVER_NET_HTTP_H

#include "server/net/transport.h"

/* Takes over an undecided connection. Without memory it changes nothing. */
ECS_NODISCARD bool http_begin(connection *self);

#endif
