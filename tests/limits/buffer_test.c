/* Many connections, each within its own limits. */
#include <poll.h>

#include "tests/limits/support/limits.h"

static bool has_news(const client *c)
{
    return poll(&(struct pollfd){.fd = c->socket, .events = POLLIN}, 1, 0) == 1;
}

/* Sends all but the end of a ping, and waits until the daemon has that. Gives the end. */
static char begin_long_ping(caller *self, size_t size)
{
    caller_post(self, "ping {%s}", repeat(" ", size));
    ecs_buffer *unsent = &self->wire->unsent;
    char end = unsent->data[--unsent->size];
    flush(self->wire);
    await_reading(self->wire);
    return end;
}

/* A buffer's size is a power of two, so these take a megabyte each. */
static void assert_fourth_is_one_too_many(carrier by)
{
    client *c = start_in_arena("--max-buffers 3584KB --threads 1");
    caller *senders[4];
    char ends[COUNT_OF(senders)];
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        call(c, "ping");
        cr_assert(i == 0 || !has_news(senders[0]->wire));
        senders[i] = caller_open(by, connect_unix(), NULL, "arena");
        ends[i] = begin_long_ping(senders[i], 900 << 10);
    }
    if (by == BY_HTTP)
        assert_mentions(assert_http_error(http_receive(senders[0]->wire), 503, "limit"),
                        "--max-buffers");
    else if (by == BY_LINES)
        assert_names_limit(notification(senders[0]->wire, "warning"), "--max-buffers");
    else
        assert_names_limit(ws_notification(senders[0]->ws, "warning"), "--max-buffers");
    if (by == BY_WEBSOCKET)
        ws_assert_closed(senders[0]->ws, 1008);
    else
        assert_ends(senders[0]->wire);
    for (size_t i = 1; i < COUNT_OF(senders); i++) {
        send_bytes(senders[i]->wire, &ends[i], 1);
        at(caller_reply(senders[i]), "result");
    }
}

EDGE_TEST(buffers, the_oldest_unfinished_line_makes_way, "--max-buffers")
{
    assert_fourth_is_one_too_many(BY_LINES);
}

E2E_TEST(buffers, so_does_an_unfinished_frame)
{
    assert_fourth_is_one_too_many(BY_WEBSOCKET);
}

E2E_TEST(buffers, so_does_an_unfinished_body)
{
    assert_fourth_is_one_too_many(BY_HTTP);
}

TRANSPORTS_TEST(buffers, those_that_do_not_read_make_way_for_others_on_any_loop)
{
    client *c = start_with_note("--max-buffers 8MB --max-output 2MB");
    client *neighbour = connect_room("other");
    caller *hoarders[8];
    for (size_t i = 0; i < COUNT_OF(hoarders); i++) {
        hoarders[i] = caller_open(by, connect_unix(), NULL, "arena");
        for (int copy = 0; copy < PAST_SOCKET_BUFFERS; copy++)
            caller_post(hoarders[i], "get {'entity':1}");
        flush(hoarders[i]->wire);
    }
    for (patience waiting = {0}; times_logged("--max-buffers") < COUNT_OF(hoarders) / 2;)
        keep_waiting(&waiting, "all but 8 MB to be closed");
    call(neighbour, "context.set {'values':{'a':'%s'}}", repeat("x", NOTE_SIZE));
    call(neighbour, "context.get");
    write_note(c, 1);
    for (size_t i = 0; i < COUNT_OF(hoarders); i++)
        disconnect(hoarders[i]->wire);
}

E2E_TEST(buffers, observers_are_closed_in_the_midst_of_a_tick)
{
    client *c = start_with_note("--max-buffers 2MB");
    for (int i = 0; i < 8; i++) {
        client *deaf = connect_unix();
        call(deaf, "join {'room':'arena'}");
        call(deaf, "subscribe {'query':'Note'}");
        call(deaf, "observe");
    }
    for (int version = 1; version <= PAST_SOCKET_BUFFERS; version++)
        write_note(c, version);
    await_members(c, 1);
}

E2E_TEST(buffers, strangers_crowd_out_only_older_strangers)
{
    enum {
        STRANGERS = 100,
        MOST_KEPT = 32, /* in an eighth of the limit, at 8 KB each */
    };
    client *c = start_in_arena("--max-buffers 2MB --auth-timeout 1000");
    client *proxy = connect_tcp();
    assert_http_result(http_call(proxy, "/", daemon_token(), "ping"));
    size_t descriptors = daemon_descriptors();
    client *oldest = connect_tcp();
    call(oldest, "ping");
    for (int i = 0; i < STRANGERS; i++)
        call(connect_tcp(), "ping");
    assert_names_limit(notification(oldest, "warning"), "--max-buffers");
    for (patience waiting = {0}; daemon_descriptors() > descriptors + MOST_KEPT + 2;)
        keep_waiting(&waiting, "the oldest strangers to be closed");
    call(connect_admin(), "ping");
    assert_http_result(http_call(proxy, "/", daemon_token(), "ping"));
    assert_quiet(c);
}

TRANSPORTS_TEST(buffers, a_message_that_has_run_no_longer_counts)
{
    client *c = start_in_arena("--max-buffers 1MB");
    call(c, "room.configure {'tick_rate':20}");
    caller *sender = caller_open(by, connect_tcp(), daemon_token(), "arena");
    caller_post(sender, "spawn {'entities':[%s{}]}", repeat("{},", 20000));
    at(caller_reply(sender), "result.entities.20000");
}
