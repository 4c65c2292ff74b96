/* Telling the transports apart by their first bytes. */
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/websocket_client.h"

E2E_TEST(detection, each_transport_is_known_a_byte_at_a_time)
{
    start_in_arena("");
    client *lines = connect_unix();
    send_text(lines, "\xef\xbb\xbf\r\n");
    post(lines, "ping");
    trickle(lines);
    result(lines);

    client *http = connect_unix();
    send_text(http, requote("POST /rooms/arena HTTP/1.1\r\nEmpty:\r\nTransfer-Encoding: chunked\r\n"
                            "\r\n8\r\n{'id':1,\r\n11\r\n'method':'spawn'}\r\n0\r\n\r\n"));
    trickle(http);
    assert_has(assert_http_result(http_receive(http)), "{'entity':1}");

    websocket *ws = ws_open(connect_unix(), "/");
    ws_send_frame(ws, WS_FINAL | WS_PING, "knock", 5);
    ws_post(ws, "ping {%s}", repeat(" ", 130));
    trickle(ws->wire);
    cr_assert_str_eq(ws_receive(ws).payload, "knock");
    assert_has(ws_reply(ws), "{'result':{}}");
}

E2E_TEST(detection, a_first_line_that_is_not_http_is_a_parse_error)
{
    static const char *const lines[] = {
        "hello", "G", "PING\r", "GET key", "GET /", "POST / HTTP", "get / HTTP/1.1", "\x16\x03\x01",
    };
    daemon_start("");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        client *c = connect_tcp();
        send_line(c, "%s", lines[i]);
        assert_has(receive(c), "{'error':{'data':{'kind':'parse_error'}}}");
        call(c, "ping");
    }
}

E2E_TEST(detection, the_start_of_a_method_is_a_last_line)
{
    daemon_start("");
    client *c = connect_tcp();
    send_text(c, "POS");
    half_close(c);
    assert_has(receive(c), "{'error':{'data':{'kind':'parse_error'}}}");
    assert_closed(c);
}

E2E_TEST(detection, an_endless_first_line_is_refused_in_the_way_that_it_looks)
{
    daemon_start("");
    client *http = connect_tcp();
    send_text(http, format("GET /%s", repeat("a", 20000)));
    assert_http_error(http_receive(http), 431, "limit");
    assert_ends(http);

    client *lines = connect_tcp();
    send_text(lines, repeat("A", 20000));
    assert_has(receive(lines), "{'error':{'data':{'kind':'limit'}}}");
    assert_closed(lines);
}

E2E_TEST(detection, http_after_the_first_line_is_only_bad_json)
{
    daemon_start("");
    client *c = connect_tcp();
    call(c, "ping");
    send_line(c, "GET / HTTP/1.1\r");
    assert_has(receive(c), "{'error':{'data':{'kind':'parse_error'}}}");
}
