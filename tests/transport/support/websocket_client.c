#include "tests/transport/support/websocket_client.h"

static const char mask[] = {0x12, 0x34, 0x56, 0x78};

websocket *ws_open(client *wire, const char *path)
{
    websocket *ws = arena_copy(test_memory(), &(websocket){.wire = wire}, sizeof *ws);
    ECS_ASSERT(ws);
    send_text(wire, format("GET %s HTTP/1.1\r\nHost: ecsd\r\n" WS_HANDSHAKE_HEADERS "\r\n", path));
    return ws;
}

websocket *ws_connect_room(const char *room, const char *token)
{
    websocket *ws = ws_open(connect_tcp(), format("/rooms/%s", room));
    ws_call(ws, "auth {'token':'%s'}", token);
    return ws;
}

void ws_send_header(websocket *ws, int first_byte, uint64_t size)
{
    ecs_buffer *out = &ws->wire->unsent;
    int extension = size < 126 ? 0 : size < 65536 ? 2 : 8;
    buffer_append_byte(out, (char)first_byte);
    buffer_append_byte(out, (char)(0x80 | (extension == 0 ? size : extension == 2 ? 126 : 127)));
    while (extension-- > 0)
        buffer_append_byte(out, (char)(size >> (8 * extension)));
    buffer_append(out, mask, sizeof mask);
}

void ws_send_frame(websocket *ws, int first_byte, const char *payload, size_t size)
{
    ws_send_header(ws, first_byte, size);
    for (size_t i = 0; i < size; i++)
        buffer_append_byte(&ws->wire->unsent, (char)(payload[i] ^ mask[i % sizeof mask]));
}

void ws_send_json(websocket *ws, const char *json)
{
    ws_send_frame(ws, WS_FINAL | WS_TEXT, requote(json), strlen(json));
}

void ws_send_close(websocket *ws, int code, const char *reason)
{
    char *payload = format("..%s", reason);
    payload[0] = (char)(code >> 8);
    payload[1] = (char)code;
    ws_send_frame(ws, WS_FINAL | WS_CLOSE, payload, 2 + strlen(reason));
}

static void await_handshake(websocket *ws)
{
    http_response response = http_receive(ws->wire);
    cr_assert_eq(response.status, 101, "%s", printed(response.body));
    assert_mentions(response.head, "\r\nSec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
    ws->is_open = true;
}

static size_t big_endian(const char *bytes, size_t size)
{
    ECS_ASSERT(bytes);
    size_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes[i];
    return number;
}

ws_frame ws_receive_frame(websocket *ws)
{
    if (!ws->is_open)
        await_handshake(ws);
    const unsigned char *header = (const unsigned char *)receive_bytes(ws->wire, 2);
    if (!header)
        return (ws_frame){-1, ""};
    cr_assert((header[0] & 0xf0) == WS_FINAL && header[1] < 0x80, "the frame is malformed");
    size_t extension = header[1] < 126 ? 0 : header[1] == 126 ? 2 : 8;
    size_t size = extension ? big_endian(receive_bytes(ws->wire, extension), extension) : header[1];
    const char *payload = receive_bytes(ws->wire, size);
    cr_assert_not_null(payload, "the connection ended within a frame");
    return (ws_frame){header[0] & 0xf, payload, size};
}

ws_frame ws_receive(websocket *ws)
{
    ws_frame frame;
    while ((frame = ws_receive_frame(ws)).opcode == WS_PING)
        ws_send_frame(ws, WS_FINAL | WS_PONG, frame.payload, frame.size);
    return frame;
}

static const cJSON *json_in(ws_frame frame)
{
    cr_assert_eq(frame.opcode, WS_TEXT, "frame %d came, with %s", frame.opcode, frame.payload);
    cr_assert_null(strchr(frame.payload, '\n'), "a frame holds a newline");
    return parsed(frame.payload, frame.size);
}

const cJSON *ws_receive_json(websocket *ws)
{
    return json_in(ws_receive(ws));
}

void ws_post(websocket *ws, const char *request, ...)
{
    ws_send_json(ws, request_json(++ws->asked, FORMATTED(request)));
}

const cJSON *ws_reply(websocket *ws)
{
    for (;;) {
        ws_frame frame = ws_receive(ws);
        const cJSON *message = frame.opcode == WS_BINARY ? NULL : json_in(frame);
        if (message && !json_member(message, "method")) {
            assert_has(message, "{'jsonrpc':'2.0','id':%zu}", ++ws->answered);
            return message;
        }
        ECS_ASSERT(ARRAY_PUSH(NULL, &ws->pushes, frame));
    }
}

const cJSON *ws_call(websocket *ws, const char *request, ...)
{
    ws_post(ws, "%s", FORMATTED(request));
    return at(ws_reply(ws), "result");
}

const char *ws_refused(websocket *ws, const char *kind, const char *request, ...)
{
    ws_post(ws, "%s", FORMATTED(request));
    const cJSON *response = ws_reply(ws);
    assert_has(response, "{'error':{'data':{'kind':'%s'}}}", kind);
    return text_at(response, "error.message");
}

ws_frame ws_push(websocket *ws)
{
    return ws->noticed < ws->pushes.count ? ws->pushes.items[ws->noticed++] : ws_receive(ws);
}

const cJSON *ws_notification(websocket *ws, const char *method)
{
    const cJSON *message = json_in(ws_push(ws));
    assert_has(message, "{'method':'%s'}", method);
    return at(message, "params");
}

const char *ws_assert_closed(websocket *ws, int code)
{
    ws_frame frame = ws_receive(ws);
    cr_assert_eq(frame.opcode, WS_CLOSE, "frame %d came, with %.200s", frame.opcode, frame.payload);
    cr_assert(frame.size >= 2 && frame.size <= 125);
    size_t given = big_endian(frame.payload, 2);
    cr_assert_eq(given, (size_t)code, "it closed with %zu: %s", given, frame.payload + 2);
    assert_ends(ws->wire);
    return frame.payload + 2;
}
