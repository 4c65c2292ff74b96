/* The limits on HTTP requests, at their edges. */
#include "tests/limits/support/limits.h"

static const char *ping_of(size_t size)
{
    const char *ping = "{'id':1,'method':'ping'}";
    return format("%s%s", ping, repeat(" ", size - strlen(ping)));
}

static void assert_too_large(client *c, int status, const char *flag)
{
    assert_mentions(assert_http_error(http_receive(c), status, "limit"), flag);
    assert_ends(c);
}

/* What is too long is refused before any of it is sent. */
static void assert_longest_body(const char *token, size_t size, const char *flag)
{
    client *c = connect_tcp();
    http_send(c, "POST /", bearer(token), ping_of(size));
    assert_http_result(http_receive(c));
    send_text(c, format("POST / HTTP/1.1\r\n%sExpect: 100-continue\r\nContent-Length: %zu\r\n\r\n",
                        bearer(token), size + 1));
    assert_too_large(c, 413, flag);

    c = connect_tcp();
    const char *chunked = format("POST / HTTP/1.1\r\n%sTransfer-Encoding: chunked\r\n\r\n"
                                 "%zx\r\n%s\r\n",
                                 bearer(token), size - 1, requote(ping_of(size - 1)));
    send_text(c, format("%s1\r\n \r\n0\r\n\r\n%s2\r\n", chunked, chunked));
    assert_http_result(http_receive(c));
    assert_too_large(c, 413, flag);
}

E2E_TEST(http, the_size_of_a_body_goes_by_its_token)
{
    daemon_start("--max-message 1MB");
    assert_longest_body(NULL, 16 << 10, "--max-stranger-message");
    assert_longest_body(token_for("player", "arena"), 64 << 10, "--max-player-message");
    assert_longest_body(daemon_token(), 1 << 20, "--max-message");
}

E2E_TEST(http, a_long_body_with_a_bad_token_is_told_of_the_token)
{
    daemon_start("");
    client *c = connect_tcp();
    http_send(c, "POST /", bearer("wrong"), ping_of(100000));
    assert_http_error(http_receive(c), 401, "unauthorized");
    assert_ends(c);
}

static void send_head_of(client *c, size_t size)
{
    const char *start = "OPTIONS / HTTP/1.1\r\nCookie: ";
    send_text(c, format("%s%s\r\n\r\n", start, repeat("x", size - strlen(start) - 4)));
}

EDGE_TEST(http, headers_take_16_kb, "--max-headers")
{
    daemon_start("");
    client *c = connect_tcp();
    send_head_of(c, 16 << 10);
    send_head_of(c, 16 << 10);
    send_head_of(c, (16 << 10) + 1);
    cr_assert_eq(http_receive(c).status, 204);
    cr_assert_eq(http_receive(c).status, 204);
    assert_too_large(c, 431, "--max-headers");
}

EDGE_TEST(http, an_idle_connection_is_closed_and_one_that_waits_for_us_is_not, "--idle-timeout")
{
    client *admin = start_in_arena("--idle-timeout 1");
    call(admin, "room.configure {'tick_rate':0.001}");
    client *waiting = connect_tcp();
    http_post(waiting, "/rooms/arena", daemon_token(), "spawn");
    flush(waiting);

    double start = seconds_since_1970();
    client *idle = connect_tcp();
    assert_http_result(http_call(idle, "/", NULL, "ping"));
    assert_ends(idle);
    assert_has_lasted(start, 1);
    client *slow = connect_tcp();
    send_text(slow, "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");
    assert_too_large(slow, 408, "--idle-timeout");

    call(admin, "room.step");
    assert_http_result(http_receive(waiting));
}

E2E_TEST(http, a_player_that_is_too_fast_gets_a_429)
{
    daemon_start("--max-player-rate 1");
    client *c = connect_tcp();
    http_send(c, "POST /", bearer(token_for("player", "arena")),
              "[{'method':'ping'},{'method':'ping'}]");
    assert_too_large(c, 429, "--max-player-rate");
}

static http_response ping_arena(client *c, const char *subject)
{
    return http_call(c, "/rooms/arena", player_token("arena", subject), "ping");
}

E2E_TEST(http, new_connections_do_not_lift_a_players_rate)
{
    start_in_arena("--max-player-rate 1");
    http_response response = ping_arena(connect_tcp(), "ann");
    assert_http_result(response);
    for (int i = 0; i < 100 && response.status == 200; i++)
        response = ping_arena(connect_tcp(), "ann");
    assert_mentions(assert_http_error(response, 429, "limit"), "--max-player-rate");
}

E2E_TEST(http, players_behind_one_proxy_do_not_share_a_rate)
{
    start_in_arena("--max-player-rate 1");
    client *proxy = connect_tcp();
    for (int i = 0; i < 10; i++)
        assert_http_result(ping_arena(proxy, format("player %d", i)));
}

E2E_TEST(http, a_request_that_is_refused_uses_up_none_of_the_rate)
{
    start_in_arena("--max-player-rate 1");
    client *c = connect_tcp();
    http_send(c, "POST /rooms/arena", bearer(token_for("player", "arena")),
              "[{'method':'ping'},{'method':'ping'}]");
    assert_too_large(c, 429, "--max-player-rate");
    assert_http_result(ping_arena(connect_tcp(), "ann"));
}
