/* JSON-RPC over HTTP. */
#include "tests/e2e/harness/disk.h"
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/http_client.h"
#include "tests/transport/support/tokens.h"

static http_response exchange(client *c, const char *line, const char *headers, const char *json)
{
    http_send(c, line, headers, json);
    return http_receive(c);
}

static http_response post_as_admin(client *c, const char *json)
{
    return exchange(c, "POST /rooms/arena", bearer(daemon_token()), json);
}

ROOM_TEST(http, an_answered_write_survives_a_kill)
{
    (void)c;
    assert_http_result(
        http_call(connect_tcp(), "/rooms/arena", daemon_token(), "spawn {'name':'ship'}"));
    call(restart_in_arena(SIGKILL), "get {'entity':'ship'}");
}

ROOM_TEST(http, a_body_is_a_message_or_a_batch_as_people_save_it)
{
    c = connect_tcp();
    assert_has(
        post_as_admin(c, "\xef\xbb\xbf{\r\n  'id': 'a',\r\n  'method': 'spawn'\r\n}\r\n").body,
        "{'id':'a','result':{'entity':1}}");
    assert_has(
        post_as_admin(c, "[{'id':1,'method':'spawn'},\n{'method':'spawn'},{'id':2,'method':'x'}]")
            .body,
        "[{'id':1,'result':{'entity':2}},{'id':2,'error':{'code':-32601}}]");
}

ROOM_TEST(http, the_errors_of_json_rpc_travel_in_a_200)
{
    c = connect_tcp();
    assert_http_error(post_as_admin(c, ""), 200, "parse_error");
    assert_http_error(post_as_admin(c, "{'id':1,'method':'ping'}\n{}"), 200, "parse_error");
    assert_http_error(post_as_admin(c, request_json(1, "get {'entity':9}")), 200, "not_found");
    assert_http_error(http_call(c, "/rooms/arena", token_for("reader", "*"), "spawn"), 200,
                      "forbidden");
    assert_mentions(assert_http_error(http_call(c, "/", daemon_token(), "spawn"), 200, "no_room"),
                    "/rooms/NAME");
}

ROOM_TEST(http, notifications_get_a_204_once_they_have_run)
{
    static const char *const bodies[] = {
        "{'method':'spawn'}",
        "[{'method':'spawn'},{'method':'ping'}]",
        "{'method':'room.step'}",
    };
    call(c, "room.configure {'tick_rate':20}");
    client *http = connect_tcp();
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        http_response response = post_as_admin(http, bodies[i]);
        cr_assert(response.status == 204 && !response.body, "%s", response.head);
    }
    cr_assert_eq(count_of(c, ""), 2);
}

ROOM_TEST(http, a_notification_that_fails_gets_a_header_and_no_reply)
{
    client *http = connect_tcp();
    http_response response = post_as_admin(
        http, "[{'method':'spawn'},{'method':'delete','params':{'entity':9}},{'method':'spawm'}]");
    cr_assert(response.status == 204 && !response.body);
    assert_mentions(response.head, "Ecsd-Error: not_found\r\n");
    assert_mentions(post_as_admin(http, "{'method':'spawm'}").head, "Ecsd-Error: unknown_method");
    cr_assert_null(strstr(post_as_admin(http, "{'method':'spawn'}").head, "Ecsd-Error"));
    cr_assert_eq(count_of(c, ""), 2);
}

ROOM_TEST(http, only_ping_and_auth_need_no_token)
{
    client *http = connect_tcp();
    assert_http_result(http_call(http, "/rooms/missing", NULL, "ping"));
    assert_http_result(http_call(http, "/", NULL, format("auth {'token':'%s'}", daemon_token())));
    static const char *const bodies[] = {
        "{'id':7,'method':'spawn'}",
        "{'method':'spawn'}",
        "[{'id':1,'method':'ping'},{'id':2,'method':'spawn'}]",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        http_response response = exchange(http, "POST /rooms/arena", "", bodies[i]);
        assert_http_error(response, 401, "unauthorized");
        assert_has(response.body, "{'id':%s}", i == 0 ? "7" : "null");
        assert_mentions(response.head, "\r\nWWW-Authenticate: Bearer");
    }
    cr_assert_eq(count_of(c, ""), 0);
}

ROOM_TEST(http, a_bad_token_is_a_401_whatever_it_asks)
{
    c = connect_tcp();
    const char *const headers[] = {
        bearer("wrong"),
        bearer(""),
        bearer(token_lasting("admin", "*", -1)),
        format("Authorization: Basic %s\r\n", daemon_token()),
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        assert_http_result(http_call(c, "/", daemon_token(), "room.list"));
        assert_http_error(exchange(c, "POST /", headers[i], request_json(1, "ping")), 401,
                          "unauthorized");
    }
    const char *loose = format("authorization:  bearer  %s \r\n", daemon_token());
    assert_http_result(exchange(c, "POST /", loose, request_json(1, "room.list")));
}

ROOM_TEST(http, a_token_that_has_been_used_still_expires)
{
    c = connect_tcp();
    const char *token = token_lasting("reader", "*", 1);
    for (patience waiting = {0}; http_call(c, "/", token, "room.list").status == 200;)
        keep_waiting(&waiting, "the token to expire");
    assert_mentions(assert_http_error(http_call(c, "/", token, "ping"), 401, "unauthorized"),
                    "expired");
}

ROOM_TEST(http, nothing_carries_from_one_request_to_the_next)
{
    client *http = connect_tcp();
    assert_http_result(http_call(http, "/rooms/arena", daemon_token(), "spawn"));
    assert_http_error(http_call(http, "/rooms/arena", NULL, "spawn"), 401, "unauthorized");
    assert_http_error(http_call(http, "/", daemon_token(), "spawn"), 200, "no_room");
    assert_has(call(c, "room.info"), "{'connections':1}");
}

ROOM_TEST(http, a_method_that_needs_a_stream_says_so)
{
    static const char *const requests[] = {"join {'room':'arena'}", "leave", "observe",
                                           "subscribe {'query':''}",
                                           "unsubscribe {'subscription':1}"};
    c = connect_tcp();
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        http_response response = http_call(c, "/rooms/arena", daemon_token(), requests[i]);
        assert_mentions(assert_http_error(response, 200, "invalid_request"), "WebSocket");
    }
}

ROOM_TEST(http, the_path_names_the_room)
{
    static const struct {
        const char *path;
        int status;
        const char *kind;
    } faults[] = {
        {"/rooms/missing", 404, "not_found"},
        {"/rooms/", 404, "not_found"},
        {"/other", 404, "not_found"},
        {"/rooms/a%2", 400, "invalid_request"},
        {"/rooms/a%00", 400, "invalid_request"},
        {"/rooms/%ff", 400, "invalid_request"},
    };
    call(c, "room.create {'name':'Ü/a b?+'}");
    c = connect_tcp();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        http_response response = http_call(c, faults[i].path, daemon_token(), "room.info");
        assert_http_error(response, faults[i].status, faults[i].kind);
        assert_has(response.body, "{'id':1}");
    }
    assert_has(assert_http_result(
                   http_call(c, "/rooms/%c3%9C%2Fa%20b%3f+?x=%", daemon_token(), "room.info")),
               "{'name':'Ü/a b?+'}");
    assert_http_result(http_call(c, "http://ecsd/rooms/arena", daemon_token(), "room.info"));
}

ROOM_TEST(http, a_token_learns_nothing_of_rooms_beyond_its_scope)
{
    c = connect_tcp();
    const char *token = token_for("admin", "arenb");
    cr_assert_str_eq(
        assert_http_error(http_call(c, "/rooms/arena", token, "ping"), 403, "forbidden"),
        assert_http_error(http_call(c, "/rooms/none", token, "ping"), 403, "forbidden"));
    cr_assert_null(strstr(
        assert_http_error(http_call(c, "/rooms/arenb", token, "ping"), 404, "not_found"), "arena"));
}

ROOM_TEST(http, other_methods_are_not_allowed)
{
    c = connect_tcp();
    http_response response = exchange(c, "PUT /", bearer(daemon_token()), "{}");
    assert_http_error(response, 405, "invalid_request");
    assert_mentions(response.head, "\r\nAllow: GET, HEAD, POST, OPTIONS\r\n");
    http_send(c, "HEAD /rooms/arena", "", "");
    cr_assert_eq(http_receive_head(c).status, 405);
    assert_http_result(http_call(c, "/", NULL, "ping"));
}

ROOM_TEST(http, a_web_page_may_send_a_token_and_read_the_answer)
{
    c = connect_tcp();
    const char *origin = "Origin: https://game.example\r\n";
    http_response preflight = exchange(c, "OPTIONS /rooms/arena", origin, "");
    cr_assert_eq(preflight.status, 204);
    assert_mentions(preflight.head, "\r\nAccess-Control-Allow-Methods: POST\r\n");
    assert_mentions(preflight.head,
                    "\r\nAccess-Control-Allow-Headers: Authorization, Content-Type");
    const http_response responses[] = {
        preflight,
        exchange(c, "POST /rooms/arena", origin, request_json(1, "spawn")),
        post_as_admin(c, request_json(1, "spawn")),
    };
    cr_assert_eq(responses[1].status, 401);
    for (size_t i = 0; i < COUNT_OF(responses); i++) {
        assert_mentions(responses[i].head, "\r\nAccess-Control-Allow-Origin: *\r\n");
        cr_assert_null(strstr(responses[i].head, "Credentials"));
    }
}

ROOM_TEST(http, the_unix_socket_needs_no_token_but_from_a_web_page)
{
    c = connect_unix();
    assert_http_error(
        exchange(c, "POST /rooms/arena", "Origin: null\r\n", request_json(1, "spawn")), 401,
        "unauthorized");
    assert_http_error(http_call(c, "/rooms/arena", token_for("reader", "*"), "spawn"), 200,
                      "forbidden");
    assert_http_result(http_call(c, "/rooms/arena", NULL, "spawn"));
}

ROOM_TEST(http, a_body_may_wait_for_leave)
{
    const char *body = requote(request_json(1, "spawn"));
    const char *head = format("POST /rooms/arena HTTP/1.1\r\nExpect: 100-continue\r\n"
                              "Content-Length: %zu\r\n",
                              strlen(body));
    c = connect_tcp();
    send_text(c, format("%s%s\r\n", head, bearer(daemon_token())));
    cr_assert_eq(http_receive(c).status, 100);
    send_text(c, body);
    assert_http_result(http_receive(c));

    send_text(c, format("%s%s\r\n", head, bearer("wrong")));
    assert_http_error(http_receive(c), 401, "unauthorized");
    assert_ends(c);
}

ROOM_TEST(http, a_trailer_is_no_header)
{
    c = connect_tcp();
    send_text(c, format("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                        "1d;x=y\r\n{\"id\":1,\"method\":\"room.list\"}\r\n0\r\n%s\r\n",
                        bearer(daemon_token())));
    assert_http_error(http_receive(c), 401, "unauthorized");
    assert_http_result(http_call(c, "/", NULL, "ping"));
}

ROOM_TEST(http, the_client_says_whether_the_connection_is_kept)
{
    const char *rest = requote("Content-Length: 24\r\n\r\n{'id':1,'method':'ping'}");
    c = connect_tcp();
    send_text(c, format("POST / HTTP/1.0\r\nConnection: keep-alive\r\n%s", rest));
    send_text(c, format("POST / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n%s", rest));
    send_text(c, format("POST / HTTP/1.0\r\n%s", rest));
    http_post(c, "/", NULL, "ping");
    assert_mentions(http_receive(c).head, "\r\nConnection: keep-alive\r\n");
    assert_http_result(http_receive(c));
    assert_mentions(http_receive(c).head, "\r\nConnection: close\r\n");
    assert_ends(c);

    c = connect_tcp();
    http_send(c, "POST /rooms/arena", format("Connection: close\r\n%s", bearer(daemon_token())),
              request_json(1, "spawn"));
    assert_http_result(http_receive(c));
    assert_ends(c);
}

ROOM_TEST(http, all_that_came_before_a_half_close_is_answered)
{
    c = connect_tcp();
    http_post(c, "/rooms/arena", daemon_token(), "spawn");
    http_post(c, "/rooms/arena", daemon_token(), "spawn");
    half_close(c);
    assert_has(assert_http_result(http_receive(c)), "{'entity':1}");
    assert_has(assert_http_result(http_receive(c)), "{'entity':2}");
    assert_ends(c);
}

E2E_TEST(http, a_malformed_request_is_the_last)
{
    static const char *const headers[] = {
        "No colon\r\n",
        "Content-Length: 1\r\nContent-Length: 2\r\n",
        "Content-Length: -1\r\n",
        "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n",
        "Transfer-Encoding: gzip\r\n",
        "Transfer-Encoding: chunked\r\n\r\nxyz\r\n",
    };
    daemon_start("");
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        client *c = connect_tcp();
        send_text(c, format("POST / HTTP/1.1\r\n%s\r\n", headers[i]));
        assert_http_error(http_receive(c), 400, "invalid_request");
        assert_ends(c);
    }
}

ROOM_TEST(http, a_request_that_waits_for_a_tick_is_answered_at_a_stop)
{
    call(c, "room.configure {'tick_rate':0.001}");
    client *http = connect_tcp();
    http_post(http, "/rooms/arena", daemon_token(), "spawn");
    flush(http);
    await_members(c, 2);
    daemon_stop(SIGTERM);
    assert_has(assert_http_result(http_receive(http)), "{'entity':1}");
    assert_ends(http);
}

ROOM_TEST(http, reads_go_on_while_the_disk_fails)
{
    spawn_named(c, "saved");
    disk_fill();
    post(c, "spawn {'name':'unsaved'}");
    post(c, "leave"); /* so that only the request over HTTP has a use for the saved view */
    refusal(c, "storage");
    result(c);
    http_response response =
        http_call(connect_unix(), "/rooms/arena", NULL, "query {'query':'','return':'ids'}");
    assert_is(assert_http_result(response), "{'entities':[1],'tick':1}");
    disk_make_room();
}
