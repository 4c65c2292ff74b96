/* A WebSocket client that shares no code with the daemon. Requests are written as for call():
 *
 *     websocket *ws = ws_connect_room("arena", daemon_token());
 *     assert_has(ws_call(ws, "spawn {'name':'%s'}", name), "{'entity':1}");
 *
 * What is sent is held back until the test receives, or flushes `wire`. */
#ifndef TESTS_TRANSPORT_SUPPORT_WEBSOCKET_CLIENT_H
#define TESTS_TRANSPORT_SUPPORT_WEBSOCKET_CLIENT_H

#include "tests/transport/support/http_client.h"

#define WS_HANDSHAKE_HEADERS                                                                       \
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"                   \
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"

/* The parts of a frame's first byte. */
enum {
    WS_CONTINUATION = 0x0,
    WS_TEXT = 0x1,
    WS_BINARY = 0x2,
    WS_CLOSE = 0x8,
    WS_PING = 0x9,
    WS_PONG = 0xa,
    WS_FINAL = 0x80,
};

typedef struct {
    int opcode; /* or -1, once the connection has ended */
    const char *payload;
    size_t size;
} ws_frame;

typedef struct {
    client *wire;
    bool is_open; /* the answer to its handshake has been read */
    size_t asked;
    size_t answered;
    ARRAY(ws_frame) pushes; /* that came before a reply */
    size_t noticed;
} websocket;

/* Starts a handshake on a new connection, and does not wait for its answer. */
websocket *ws_open(client *wire, const char *path);

/* Over TCP to /rooms/ROOM, with the token presented. */
websocket *ws_connect_room(const char *room, const char *token);

/* The header alone, and then a whole frame. Both are masked. */
void ws_send_header(websocket *ws, int first_byte, uint64_t size);
void ws_send_frame(websocket *ws, int first_byte, const char *payload, size_t size);
void ws_send_json(websocket *ws, const char *json);
void ws_send_close(websocket *ws, int code, const char *reason);

/* The next frame of any kind. */
ws_frame ws_receive_frame(websocket *ws);

/* The next frame that is not a ping, which it answers. */
ws_frame ws_receive(websocket *ws);
const cJSON *ws_receive_json(websocket *ws);

PRINTF_LIKE(2) void ws_post(websocket *ws, const char *request, ...);

/* The whole reply to the oldest unanswered request. Pushes are set aside. */
const cJSON *ws_reply(websocket *ws);
PRINTF_LIKE(2) const cJSON *ws_call(websocket *ws, const char *request, ...);

/* Gives the error's message. */
PRINTF_LIKE(3) const char *ws_refused(websocket *ws, const char *kind, const char *request, ...);

/* The next push, text or binary; and the params of the next, which must be of this method. */
ws_frame ws_push(websocket *ws);
const cJSON *ws_notification(websocket *ws, const char *method);

/* Asserts that a close frame with this code comes next, and last. Gives its reason. */
const char *ws_assert_closed(websocket *ws, int code);

#endif
