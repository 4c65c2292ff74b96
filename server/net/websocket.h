/* The WebSocket transport: its handshake, its pings and its close codes. */
#ifndef SERVER_NET_WEBSOCKET_H
#define SERVER_NET_WEBSOCKET_H

#include "server/net/transport.h"

/* Whether a Sec-WebSocket-Key, which may be NULL, is 16 bytes in base64. */
bool websocket_is_key(const char *key);

/* Answers a sound handshake, and takes the connection over from HTTP. `path_room` may be empty.
 * Without memory it changes nothing. */
ECS_NODISCARD bool websocket_begin(connection *self, const char *key, const char *path_room);

#endif
