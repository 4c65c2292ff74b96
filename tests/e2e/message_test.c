/* Framing, ids, credentials and the order of replies. */
#include "tests/e2e/harness/harness.h"

ROOM_TEST(messages, crlf_blank_lines_and_a_byte_order_mark_are_accepted)
{
    c = connect_tcp();
    send_line(c, "\xef\xbb\xbf{'id':1,'method':'ping'}\r\n\r\n\n \t\n{'id':2,'method':'ping'}");
    assert_is(receive(c), "{'jsonrpc':'2.0','id':1,'result':{}}");
    assert_is(receive(c), "{'jsonrpc':'2.0','id':2,'result':{}}");
}

ROOM_TEST(messages, a_message_may_arrive_a_byte_at_a_time)
{
    client *slow = connect_unix();
    const char *bytes = requote("\xef\xbb\xbf{'id':1,'method':'join','params':{'room':'arena'}}\r\n"
                                "{'id':2,'method':'spawn','params':{'name':'Ü😀'}}\n");
    for (; *bytes; bytes++) {
        send_bytes(slow, bytes, 1);
        flush(slow);
        call(c, "ping"); /* time for the daemon to read that byte by itself */
    }
    assert_has(receive(slow), "{'id':1,'result':{}}");
    assert_has(receive(slow), "{'id':2,'result':{'entity':1}}");
    assert_has(call(c, "get {'entity':1}"), "{'name':'Ü😀'}");
}

E2E_TEST(messages, all_that_was_sent_before_a_half_close_is_answered)
{
    daemon_start("");
    client *c = connect_tcp();
    post(c, "auth {'token':'%s'}", daemon_token());
    post(c, "room.create {'name':'timed','tick_rate':20}");
    post(c, "join {'room':'timed'}");
    post(c, "spawn {'name':'ship'}");
    post(c, "get {'entity':'ship'}");
    c->unsent.size--; /* the last newline */
    half_close(c);
    assert_has(last_result(c), "{'name':'ship'}");
    assert_closed(c);
}

ROOM_TEST(messages, writes_with_no_id_are_applied_though_the_client_has_gone)
{
    client *hasty = connect_room("arena");
    for (int i = 0; i < 100; i++)
        tell(hasty, "spawn");
    disconnect(hasty);
    for (patience waiting = {0}; count_of(c, "") < 100;)
        keep_waiting(&waiting, "the spawns");
    cr_assert_eq(count_of(c, ""), 100);
}

ROOM_TEST(messages, an_id_comes_back_as_it_was_given)
{
    static const char *const ids[] = {"0", "-1.5", "null", "''", "'a\\nb'", "18446744073709551615"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        send_line(c, "{'jsonrpc':'2.0','id':%s,'method':'spawn'}", ids[i]);
        assert_mentions(receive_text(c), requote(format("'id':%s,'result'", ids[i])));
    }
}

ROOM_TEST(messages, a_bad_message_gets_an_error_and_the_connection_lives_on)
{
    static const char *const cases[][2] = {
        {"nonsense", "parse_error"},
        {"{'id':1,'method':'ping'", "parse_error"},
        {"{'id':1,'method':'spawn','params':{'name':'\xff'}}", "parse_error"},
        {"{'id':1,'method':'spawn','params':{'name':'a\\u0000b'}}", "parse_error"},
        {"{'id':1,'method':'spawn','params':{'name':'a','name':'b'}}", "invalid_request"},
        {"[]", "invalid_request"},
        {"{'id':1,'method':'spwan'}", "unknown_method"},
        {"{'id':1,'method':'spawn','params':{'nmae':'a'}}", "invalid_params"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        send_line(c, "%s", cases[i][0]);
        assert_has(receive(c), "{'error':{'data':{'kind':'%s'}}}", cases[i][1]);
    }
    cr_assert_eq(count_of(c, ""), 0);
}

ROOM_TEST(messages, an_error_names_the_nearest_known_name)
{
    call(c, "component.define {'name':'Health','fields':{'points':'i32'}}");
    spawn_named(c, "pilot");
    assert_mentions(refused(c, "unknown_method", "relat"), "\"relate\"");
    assert_mentions(refused(c, "invalid_params", "get {'entty':1}"), "\"entity\"");
    assert_mentions(refused(c, "not_found", "get {'entity':'pilt'}"), "\"pilot\"");
    assert_mentions(refused(c, "not_found", "spawn {'components':{'Helth':{}}}"), "\"Health\"");
    assert_mentions(refused(c, "invalid_value", "spawn {'components':{'Health':{'point':1}}}"),
                    "\"points\"");
    assert_mentions(refused(c, "bad_query", "query {'query':'ChildOff'}"), "\"ChildOf\"");
    assert_mentions(refused(c, "not_found", "join {'room':'arina'}"), "\"arena\"");
}

ROOM_TEST(messages, replies_of_every_sort_come_in_the_order_of_their_requests)
{
    static const char *const requests[] = {
        "spawn",     "ping",  "unknown",       "room.info", "spawn",     "get {'entity':'nobody'}",
        "room.list", "spawn", "room.snapshot", "schema",    "room.step", "join {'room':'arena'}",
    };
    size_t count = 10 * COUNT_OF(requests);
    for (size_t i = 0; i < count; i++)
        post(c, "%s", requests[i % COUNT_OF(requests)]);
    for (size_t i = 1; i <= count; i++)
        assert_has(reply(c), "{'id':%zu}", i + 2); /* auth and join came first */
    cr_assert_eq(count_of(c, ""), 30);
}

ROOM_TEST(messages, a_request_with_no_id_gets_no_reply_but_warns_of_failure)
{
    tell(c, "spawn {'name':'ship'}");
    tell(c, "room.list");
    assert_quiet(c);
    tell(c, "spawn {'name':'ship'}");
    assert_has(notification(c, "warning"), "{'data':{'kind':'conflict'}}");
    tell(c, "unknown");
    assert_has(notification(c, "warning"), "{'code':-32601,'data':{'kind':'unknown_method'}}");
    tell(c, "room.create {'name':'arena'}");
    assert_has(notification(c, "warning"), "{'data':{'kind':'conflict'}}");
    assert_quiet(c);
}

ROOM_TEST(messages, only_ping_and_auth_work_without_credentials)
{
    c = connect_tcp();
    call(c, "ping");
    refused(c, "unauthorized", "room.list");
    refused(c, "unauthorized", "join {'room':'arena'}");
    assert_has(BATCH(c, "ping", "spawn"),
               "[{'result':{}},{'error':{'data':{'kind':'unauthorized'}}}]");
}

ROOM_TEST(messages, only_the_exact_token_is_a_credential)
{
    const char *token = daemon_token();
    c = connect_tcp();
    refused(c, "unauthorized", "auth {'token':''}");
    refused(c, "unauthorized", "auth {'token':'%.*s'}", (int)strlen(token) - 1, token);
    refused(c, "unauthorized", "auth {'token':'%s0'}", token);
    refused(c, "unauthorized", "room.list");
    call(c, "auth {'token':'%s'}", token);
    call(c, "room.list");
}
