/* What a player's requests do to its seat, and what its errors may say. */
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/tokens.h"
#include "tests/transport/support/websocket_client.h"

static client *connect_player(void)
{
    return connect_with(token_for("player", "*"));
}

static void assert_no_suggestion(const char *message)
{
    cr_assert_null(strstr(message, "did you mean"), "%s", message);
}

ROOM_TEST(player, neither_it_nor_a_stranger_is_given_a_suggestion)
{
    client *const callers[] = {connect_tcp(), connect_player()};
    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        assert_no_suggestion(refused(callers[i], "unknown_method", "spawm"));
        tell(callers[i], "spawm");
        assert_no_suggestion(text_at(notification(callers[i], "warning"), "message"));
    }
    assert_no_suggestion(refused(callers[1], "not_found", "join {'room':'arenb'}"));
    assert_no_suggestion(ws_refused(ws_open(connect_tcp(), "/rooms/arenb"), "not_found",
                                    "auth {'token':'%s'}", token_for("player", "*")));
    assert_mentions(refused(c, "not_found", "join {'room':'arenb'}"), "did you mean");
}

ROOM_TEST(player, a_renewal_or_a_request_over_http_leaves_its_seat_alone)
{
    const char *token = token_for("player", "arena");
    websocket *ws = ws_open(connect_tcp(), "/rooms/arena");
    assert_has(ws_call(ws, "auth {'token':'%s'}", token), "{'role':'player','seat':1,'tick':1}");
    assert_has(ws_call(ws, "auth {'token':'%s'}", token), "{'seat':1,'tick':1}");
    assert_http_result(http_call(connect_tcp(), "/rooms/arena", token, "ping"));
    ws_call(ws, "ping");
    cr_assert_eq(ws->pushes.count, 0);
    assert_has(call(c, "room.info"), "{'connections':2,'entities':1,'tick':1}");
}

ROOM_TEST(player, a_request_over_http_that_it_may_not_make_takes_no_seat)
{
    const char *token = token_for("player", "arena");
    client *http = connect_tcp();
    assert_http_error(http_call(http, "/rooms/arena", token, "spawn"), 200, "forbidden");
    assert_http_error(http_call(http, "/rooms/arena", token, "spawm"), 200, "unknown_method");
    assert_http_error(http_call(http, "/rooms/other", token, "spawn"), 403, "forbidden");
    assert_has(call(c, "room.info"), "{'entities':0,'tick':0}");

    assert_http_error(http_call(http, "/rooms/arena", token, "call"), 200, "invalid_params");
    http_send(http, "POST /rooms/arena", bearer(token),
              "[{'id':1,'method':'spawn'},{'id':2,'method':'call','params':{'action':'jump'}}]");
    assert_has(http_receive(http).body,
               "[{'error':{'data':{'kind':'forbidden'}}},{'error':{'data':{'kind':'not_found'}}}]");
}

E2E_TEST(player, an_auth_that_gets_no_seat_leaves_a_stranger)
{
    daemon_start("");
    call(connect_admin(), "room.create {'name':'duel','max_seats':1}");
    ws_connect_room("duel", token_for("player", "duel"));
    const char *late = player_token("duel", "ben");
    websocket *ws = ws_open(connect_tcp(), "/rooms/duel");
    ws_refused(ws, "limit", "auth {'token':'%s'}", late);
    ws_refused(ws, "unauthorized", "leave");
    assert_http_error(http_call(connect_tcp(), "/rooms/duel", late, "ping"), 503, "limit");
}

#define INPUT "call {'action':'jump'}"

/* The room has no script, so each input is answered by a warning once a tick has run it. */
static client *start_streaming(client *admin)
{
    call(admin, "room.configure {'tick_rate':10}");
    client *player = connect_player();
    call(player, "join {'room':'arena'}");
    tell(player, INPUT);
    notification(player, "warning");
    return player;
}

static void send_input(client *player)
{
    tell(player, INPUT);
    flush(player);
}

ROOM_TEST(player, a_later_write_does_not_overtake_its_input)
{
    client *player = start_streaming(c);
    send_input(player);
    call(c, "delete {'entity':1}");
    const char *fault = text_at(notification(player, "warning"), "message");
    cr_assert_null(strstr(fault, "seat has been deleted"), "%s", fault);
    send_input(player);
    assert_mentions(text_at(notification(player, "warning"), "message"), "seat has been deleted");
}

ROOM_TEST(player, its_last_input_is_run_before_its_seat_is_taken_over)
{
    client *player = start_streaming(c);
    for (int i = 0; i < 4; i++) { /* so that some successors come from another loop */
        client *successor = connect_player();
        send_input(player);
        call(successor, "join {'room':'arena'}");
        assert_has(notification(player, "warning"), "{'data':{'kind':'not_found'}}");
        assert_has(notification(player, "warning"), "{'data':{'kind':'conflict'}}");
        player = successor;
        send_input(player);
        notification(player, "warning");
    }
}
