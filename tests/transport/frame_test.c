/* The rules of RFC 6455 for frames. */
#include "tests/e2e/harness/harness.h"
#include "tests/support/rng.h"
#include "tests/transport/support/websocket_client.h"

static websocket *open_as_admin(void)
{
    return ws_open(connect_unix(), "/");
}

E2E_TEST(frames, every_form_of_length_goes_both_ways)
{
    static const size_t edges[] = {126, 4096, 65536};
    daemon_start("");
    websocket *ws = open_as_admin();
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        for (size_t size = edges[i] - 45; size <= edges[i]; size++) {
            const char *id = repeat("x", size);
            ws_send_json(ws, format("{'id':'%s','method':'ping'}", id));
            cr_assert_str_eq(text_at(ws_receive_json(ws), "id"), id);
        }
    }
}

E2E_TEST(frames, a_message_may_be_cut_anywhere_with_pings_between)
{
    daemon_start("");
    websocket *ws = open_as_admin();
    const char *message = requote("{'id':'Ü😀','method':'ping'}");
    for (size_t cut = 0; cut <= strlen(message); cut++) {
        ws_send_frame(ws, WS_TEXT, message, cut);
        ws_send_frame(ws, WS_FINAL | WS_PING, repeat("p", 125), 125 - cut);
        ws_send_frame(ws, WS_CONTINUATION, "", 0);
        ws_send_frame(ws, WS_FINAL | WS_PONG, "", 0);
        ws_send_frame(ws, WS_FINAL | WS_CONTINUATION, message + cut, strlen(message) - cut);
        ws_frame pong = ws_receive(ws);
        cr_assert_eq(pong.opcode, WS_PONG);
        cr_assert_str_eq(pong.payload, repeat("p", 125 - cut));
        assert_has(ws_receive_json(ws), "{'id':'Ü😀','result':{}}");
    }
}

#define BYTES(literal) literal, sizeof(literal) - 1
#define NO_MASK "\0\0\0\0"

E2E_TEST(frames, a_broken_rule_closes_with_its_code_after_the_replies)
{
    static const struct {
        const char *bytes;
        size_t size;
        int code;
    } cases[] = {
        {BYTES("\x81\x02{}"), 1002},       /* unmasked */
        {BYTES("\xc1\x80" NO_MASK), 1002}, /* a reserved bit */
        {BYTES("\x83\x80" NO_MASK), 1002}, /* reserved opcodes */
        {BYTES("\x8b\x80" NO_MASK), 1002},
        {BYTES("\x80\x80" NO_MASK), 1002},                    /* continues nothing */
        {BYTES("\x01\x80" NO_MASK "\x81\x80" NO_MASK), 1002}, /* interrupts */
        {BYTES("\x09\x80" NO_MASK), 1002},                    /* a ping in parts */
        {BYTES("\x89\xfe\x00\x7e" NO_MASK), 1002},            /* a long ping */
        {BYTES("\x81\xfe\x00\x02" NO_MASK "{}"), 1002},       /* a padded length */
        {BYTES("\x88\x81" NO_MASK "\x03"), 1002},             /* half a code */
        {BYTES("\x82\x82" NO_MASK "{}"), 1003},
        {BYTES("\x81\x83" NO_MASK "\"\xff\""), 1007},
        {BYTES("\x81\x83" NO_MASK "\xed\xa0\x80"), 1007}, /* a surrogate */
        {BYTES("\x88\x83" NO_MASK "\x03\xe8\xff"), 1007}, /* in a close reason */
    };
    start_in_arena("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        websocket *ws = ws_connect_room("arena", daemon_token());
        ws_post(ws, "spawn");
        send_bytes(ws->wire, cases[i].bytes, cases[i].size);
        assert_has(ws_reply(ws), "{'result':{'entity':%zu}}", i + 1);
        cr_assert_str_not_empty(ws_assert_closed(ws, cases[i].code), "case %zu", i);
    }
}

E2E_TEST(frames, a_close_is_echoed_and_nothing_after_it_is_run)
{
    static const int codes[][2] = {
        {1000, 1000}, {1001, 1001}, {1011, 1011}, {3000, 3000}, {4999, 4999}, {999, 1002},
        {1004, 1002}, {1005, 1002}, {1006, 1002}, {1015, 1002}, {2999, 1002}, {5000, 1002},
    };
    client *c = start_in_arena("");
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        websocket *ws = ws_connect_room("arena", daemon_token());
        ws_send_close(ws, codes[i][0], "goodbye");
        ws_post(ws, "spawn");
        ws_assert_closed(ws, codes[i][1]);
    }
    assert_has(call(c, "room.info"), "{'entities':0,'connections':1}");

    websocket *ws = open_as_admin();
    ws_send_frame(ws, WS_FINAL | WS_CLOSE, "", 0);
    ws_assert_closed(ws, 1000);
}

static void assert_too_long(websocket *ws, const char *flag)
{
    assert_has(ws_receive_json(ws), "{'id':null,'error':{'data':{'kind':'limit'}}}");
    assert_mentions(ws_assert_closed(ws, 1009), flag);
}

E2E_TEST(frames, a_long_message_is_refused_from_its_header)
{
    daemon_start("--max-message 100KB");
    const char *ping = "{'id':1,'method':'ping'}";
    websocket *ws = ws_open(connect_tcp(), "/");
    ws_send_json(ws, format("%s%s", ping, repeat(" ", (16 << 10) - strlen(ping))));
    assert_has(ws_receive_json(ws), "{'result':{}}");
    ws_send_header(ws, WS_FINAL | WS_TEXT, (16 << 10) + 1);
    assert_too_long(ws, "--max-stranger-message");

    ws = open_as_admin();
    ws_send_frame(ws, WS_TEXT, repeat(" ", 100 << 10), 100 << 10);
    ws_send_header(ws, WS_CONTINUATION, 1);
    assert_too_long(ws, "--max-message");

    ws = open_as_admin();
    ws_send_header(ws, WS_FINAL | WS_TEXT, UINT64_MAX);
    assert_too_long(ws, "--max-message");
}

/* Spoils a few bytes of what is held back, from `start` on. */
static void spoil(client *c, size_t start, rng *random)
{
    for (size_t count = 1 + rng_below(random, 3); count > 0; count--)
        c->unsent.data[start + rng_below(random, c->unsent.size - start)] =
            (char)rng_below(random, 256);
}

E2E_TEST(frames, spoiled_conversations_harm_nobody_else)
{
    client *c = start_in_arena("");
    for (uint64_t seed = 1; seed <= 400; seed++) {
        rng random = {seed};
        client *wire = connect_unix();
        http_post(wire, "/rooms/arena", NULL, "room.info");
        websocket *ws = ws_open(wire, "/rooms/arena");
        size_t frames_start = wire->unsent.size;
        ws_send_frame(ws, WS_TEXT, "[1,", 3);
        ws_send_frame(ws, WS_FINAL | WS_PING, "ping", 4);
        ws_send_frame(ws, WS_FINAL | WS_CONTINUATION, "2]", 2);
        ws_send_close(ws, 1000, "");
        spoil(wire, seed % 2 ? frames_start : 0, &random);
        half_close(wire);
        cr_assert_null(receive_bytes(wire, 1 << 16), "seed %lu", seed);
        disconnect(wire);
    }
    assert_has(call(c, "room.info"), "{'connections':1}");
}
