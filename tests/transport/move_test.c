/* Moves between loops, with more already sent behind the request that causes them. */
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/websocket_client.h"

enum {
    ROOMS = 4, /* one on each loop */
    LAPS = 15,
};

static void start_with_rooms(void)
{
    daemon_start(format("--threads %d", ROOMS));
    client *c = connect_admin();
    for (int i = 0; i < ROOMS; i++)
        call(c, "room.create {'name':'r%d'}", i);
}

E2E_TEST(moves, frames_sent_with_the_handshake_follow_its_auth)
{
    start_with_rooms();
    for (int i = 0; i < ROOMS * ROOMS; i++) {
        websocket *ws = ws_open(connect_tcp(), format("/rooms/r%d", i / ROOMS));
        ws_post(ws, "auth {'token':'%s'}", daemon_token());
        ws_post(ws, "room.info");
        ws_send_frame(ws, WS_TEXT, "{\"id\":3,", 8);
        assert_has(ws_reply(ws), "{'result':{'role':'admin'}}");
        assert_has(ws_reply(ws), "{'result':{'name':'r%d'}}", i / ROOMS);
        ws_send_frame(ws, WS_FINAL | WS_CONTINUATION, "\"method\":\"ping\"}", 16);
        assert_has(ws_reply(ws), "{'result':{}}");
    }
}

E2E_TEST(moves, a_websocket_loses_nothing_either_way)
{
    start_with_rooms();
    websocket *ws = ws_connect_room("r0", daemon_token());
    const char *ballast = repeat("x", 50000);
    for (int i = 0; i < LAPS * ROOMS; i++) {
        ws_post(ws, "join {'room':'r%d'}", i % ROOMS);
        ws_post(ws, "context.set {'values':{'i':%d,'ballast':'%s'}}", i, ballast);
        ws_post(ws, "context.get");
        ws_post(ws, "spawn");
    }
    for (int i = 0; i < LAPS * ROOMS; i++) {
        ws_reply(ws);
        ws_reply(ws);
        assert_has(ws_reply(ws), "{'result':{'values':{'i':%d,'ballast':'%s'}}}", i, ballast);
        assert_has(ws_reply(ws), "{'result':{'entity':%d}}", i / ROOMS + 1);
    }
}

E2E_TEST(moves, pipelined_requests_are_answered_in_order)
{
    start_with_rooms();
    client *c = connect_tcp();
    for (int i = 0; i < LAPS * ROOMS; i++) {
        const char *line = format("POST /rooms/r%d", i % ROOMS);
        http_send(c, line, bearer(daemon_token()), "{'method':'spawn'}");
        http_send(c, line, "", request_json(1, "spawn"));
        http_send(c, line, bearer(daemon_token()), request_json(i, "spawn"));
    }
    for (int i = 0; i < LAPS * ROOMS; i++) {
        cr_assert_eq(http_receive(c).status, 204);
        cr_assert_eq(http_receive(c).status, 401);
        assert_has(http_receive(c).body, "{'id':%d,'result':{'entity':%d}}", i, i / ROOMS * 2 + 2);
    }
}

E2E_TEST(moves, peers_may_vanish_on_the_way)
{
    start_with_rooms();
    for (int i = 0; i < LAPS * ROOMS; i++) {
        const char *path = format("/rooms/r%d", i / LAPS);
        client *c = connect_tcp();
        http_post(c, path, daemon_token(), "spawn");
        ws_post(ws_open(c, path), "auth {'token':'%s'}", daemon_token());
        disconnect(c);
    }
    client *c = connect_admin();
    for (int i = 0; i < ROOMS; i++) {
        for (patience waiting = {0};
             number_at(call(c, "room.list"), format("rooms.%d.connections", i)) > 0;)
            keep_waiting(&waiting, "the rooms to empty");
    }
}
