/* Each limit at its edge: the last that fits is served, and the first that does not is named. */
#include "tests/e2e/harness/harness.h"

enum {
    NOTE_SIZE = 100000,
    PAST_SOCKET_BUFFERS = 40, /* notes, on the Unix socket, whose buffers do not grow */
};

/* A ping of exactly this many bytes, before its line ending. */
static void send_ping_of(client *c, size_t size, const char *ending)
{
    const char *ping = "{'id':0,'method':'ping'";
    send_line(c, "%s%s}%s", ping, repeat(" ", size - strlen(ping) - 1), ending);
}

static void assert_names_limit(const cJSON *error, const char *flag)
{
    assert_has(error, "{'data':{'kind':'limit'}}");
    assert_mentions(text_at(error, "message"), flag);
}

static void assert_longest_message(client *c, size_t size, const char *flag)
{
    send_ping_of(c, size, "");
    send_ping_of(c, size, "\r");
    send_ping_of(c, size + 1, "");
    send_ping_of(c, size, "");
    assert_has(receive(c), "{'result':{}}");
    assert_has(receive(c), "{'result':{}}");
    assert_names_limit(at(receive(c), "error"), flag);
    assert_closed(c);
    disconnect(c);
}

static void write_note(client *c, int version)
{
    call(c, "set {'entity':1,'components':{'Note':{'text':'%s%d'}}}", repeat("x", NOTE_SIZE),
         version);
}

/* Gives a connection to a room whose one entity has a long note. */
static client *start_with_note(const char *flags)
{
    client *c = start_in_arena(flags);
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "spawn");
    write_note(c, 0);
    return c;
}

static client *join_by_unix_socket(void)
{
    client *c = connect_unix();
    call(c, "join {'room':'arena'}");
    return c;
}

E2E_TEST(limits, by_default_a_message_is_8_mb_and_16_kb_before_auth)
{
    daemon_start("");
    assert_longest_message(connect_admin(), 8 << 20, "--max-message");
    assert_longest_message(connect_tcp(), 16 << 10, "--max-stranger-message");
}

E2E_TEST(limits, the_sizes_of_messages_have_flags)
{
    daemon_start("--max-message 1KB --max-stranger-message 200");
    assert_longest_message(connect_unix(), 1024, "--max-message");
    assert_longest_message(connect_tcp(), 200, "--max-stranger-message");
}

E2E_TEST(limits, a_long_message_may_follow_its_auth_at_once)
{
    daemon_start("");
    client *c = connect_tcp();
    post(c, "auth {'token':'%s'}", daemon_token());
    send_ping_of(c, 100000, "");
    result(c);
    assert_has(receive(c), "{'result':{}}");
}

E2E_TEST(limits, an_endless_line_is_refused_after_what_came_before_it_is_answered)
{
    client *c = start_in_arena("--max-message 1KB");
    call(c, "room.configure {'tick_rate':20}");
    post(c, "spawn");
    send_bytes(c, repeat("x", 1 << 20), 1 << 20);
    assert_has(result(c), "{'entity':1}");
    assert_names_limit(at(receive(c), "error"), "--max-message");
    assert_closed(c);
}

E2E_TEST(limits, auth_must_come_in_time)
{
    client *admin = start_in_arena("--auth-timeout 1");
    client *local = connect_unix();
    client *stranger = connect_tcp();
    refused(stranger, "unauthorized", "auth {'token':'wrong'}");
    assert_names_limit(notification(stranger, "warning"), "--auth-timeout");
    assert_closed(stranger);
    assert_quiet(admin);
    assert_quiet(local);
}

ROOM_TEST(limits, json_nests_64_deep)
{
    size_t depth = 64 - 3; /* the request, its params and its values */
    const char *value = format("%s%s", repeat("[", depth), repeat("]", depth));
    call(c, "context.set {'values':{'deep':%s}}", value);
    send_line(c, "{'id':0,'method':'context.set','params':{'values':{'deep':[%s]}}}", value);
    assert_names_limit(at(receive(c), "error"), "--max-nesting");
    assert_has(call(c, "context.get"), "{'values':{'deep':%s}}", value);
}

E2E_TEST(limits, a_reply_may_be_as_long_as_its_limit)
{
    client *c = start_in_arena("--max-reply 1KB");
    size_t envelope = strlen("{'jsonrpc':'2.0','id':4,'result':{'values':{'a':''},'tick':1}}");
    call(c, "context.set {'values':{'a':'%s'}}", repeat("x", 1024 - envelope));
    call(c, "context.get");
    call(c, "context.set {'values':{'a':'%s'}}", repeat("x", 1025 - envelope));
    assert_mentions(refused(c, "limit", "context.get"), "--max-reply");
    refused(c, "limit", "spawn {'count':1000}");
    cr_assert_eq(count_of(c, ""), 0);
}

E2E_TEST(limits, a_query_has_a_budget_of_steps)
{
    client *c = start_in_arena("--max-query-steps 1000");
    call(c, "spawn {'count':100}");
    cr_assert_eq(count_of(c, "!ChildOf"), 100);
    call(c, "spawn {'count':1000}");
    assert_mentions(refused(c, "limit", "query {'query':'!ChildOf'}"), "1000");
    refused(c, "limit", "delete {'query':'!ChildOf'}");
    assert_has(call(c, "room.info"), "{'entities':1100}");
}

E2E_TEST(limits, each_room_holds_so_many_entities)
{
    client *c = start_in_arena("--max-entities 10");
    call(c, "spawn {'count':9}");
    refused(c, "limit", "spawn {'entities':[{},{}]}");
    refused(c, "limit", "spawn {'count':9007199254740991}");
    call(c, "spawn");
    assert_mentions(refused(c, "limit", "spawn"), "10");
    call(connect_room("other"), "spawn {'count':10}");
    call(c, "delete {'entity':1}");
    call(c, "spawn");
}

E2E_TEST(limits, a_room_at_its_memory_limit_can_be_reloaded_and_emptied)
{
    client *c = start_with_note("--max-room-memory 1MB");
    const char *spawn =
        format("spawn {'components':{'Note':{'text':'%s'}}}", repeat("x", NOTE_SIZE));
    long long notes = 1;
    const cJSON *error;
    for (post(c, "%s", spawn); !(error = find(reply(c), "error")); post(c, "%s", spawn))
        cr_assert_leq(++notes * NOTE_SIZE, 1 << 20);
    assert_names_limit(error, "--max-room-memory");
    cr_assert_gt(notes * NOTE_SIZE, 1 << 19);

    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "delete {'query':'Note'}"), "{'deleted':%lld}", notes);
    call(c, "%s", spawn);
}

E2E_TEST(limits, a_client_that_does_not_read_is_not_read_from_until_it_does)
{
    client *c = start_with_note("--max-output 64KB");
    client *slow = join_by_unix_socket();
    for (int i = 0; i < PAST_SOCKET_BUFFERS; i++)
        post(slow, "get {'entity':1}");
    post(slow, "spawn");
    flush(slow);
    for (int i = 0; i < 2 * PAST_SOCKET_BUFFERS; i++)
        cr_assert_eq(count_of(c, ""), 1);
    assert_has(last_result(slow), "{'entity':2}");
}

E2E_TEST(limits, a_client_that_does_not_read_is_served_until_it_reaches_the_limit)
{
    client *c = start_with_note("");
    client *slow = join_by_unix_socket();
    for (int i = 0; i < PAST_SOCKET_BUFFERS; i++)
        post(slow, "get {'entity':1}");
    for (int i = 0; i < 10; i++) {
        post(slow, "spawn");
        post(slow, "room.snapshots"); /* waits for the reply before it to be released */
    }
    flush(slow);
    for (patience waiting = {0}; count_of(c, "") < 11;)
        keep_waiting(&waiting, "the writes behind unread replies");
    last_result(slow);
}

E2E_TEST(limits, queued_requests_cannot_pile_up_output_without_end)
{
    static const char *const requests[] = {
        "get {'entity':1}",
        "transaction {'commands':[{'method':'get','params':{'entity':1}}]}",
    };
    client *c = start_with_note("--max-output 64KB --max-reply 256KB");
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        post(c, "spawn");
        for (int copy = 0; copy < 10; copy++)
            post(c, "%s", requests[i]);
        for (int fitting = 0; fitting < 5; fitting++)
            result(c);
        while (c->answered < c->requests.count)
            assert_mentions(refusal(c, "limit"), "--max-output");
    }
}

E2E_TEST(limits, an_observer_that_falls_behind_is_disconnected_with_the_reason)
{
    client *c = start_with_note("--max-output 64KB");
    client *slow = join_by_unix_socket();
    call(slow, "observe");
    call(c, "observe");
    for (int version = 1; version <= PAST_SOCKET_BUFFERS; version++) {
        write_note(c, version);
        notification(c, "events"); /* one that keeps up may be sent more than the limit at once */
    }
    const cJSON *message;
    for (int tick = 4; find(message = receive(slow), "params.events"); tick++)
        assert_has(message, "{'params':{'tick':%d}}", tick);
    assert_names_limit(at(message, "params"), "--max-output");
    assert_closed(slow);
}

E2E_TEST(limits, an_observer_is_disconnected_rather_than_sent_part_of_a_tick)
{
    client *c = start_in_arena("--max-reply 1KB");
    client *observer = connect_room("arena");
    call(observer, "observe");
    call(c, "spawn {'count':100}");
    assert_names_limit(notification(observer, "warning"), "--max-reply");
    assert_closed(observer);
}

E2E_TEST(limits, the_observers_of_one_connection_share_its_limit_on_a_tick)
{
    client *c = start_in_arena("--max-reply 1KB --max-output 1KB");
    client *observer = connect_room("arena");
    for (int i = 0; i < 10; i++)
        call(observer, "observe");
    for (int tick = 0; tick < 10; tick++) {
        call(c, "spawn");
        for (int i = 0; i < 10; i++)
            notification(observer, "events");
    }
    call(c, "spawn {'count':20}");
    assert_names_limit(notification(observer, "warning"), "--max-reply");
    assert_closed(observer);
}
