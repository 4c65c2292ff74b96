/* How much a player may ask for. */
#include "tests/e2e/harness/disk.h"
#include "tests/limits/support/limits.h"

static const char *batch_of_pings(size_t count)
{
    return format("[%s{'id':0,'method':'ping'}]", repeat("{'method':'ping'},", count - 1));
}

EDGE_TEST(players, a_second_takes_240_requests_whatever_their_batches, "--max-player-rate")
{
    start_in_arena("");
    client *within = connect_with(token_for("player", "*"));
    send_line(within, "%s", batch_of_pings(240));
    assert_has(receive(within), "[{'result':{}}]");

    websocket *past = ws_connect_room("arena", token_for("player", "arena"));
    ws_send_json(past, batch_of_pings(241));
    assert_has(ws_receive_json(past), "{'error':{'data':{'kind':'limit'}}}");
    assert_mentions(ws_assert_closed(past, 1008), "--max-player-rate");

    client *writer = connect_with(token_for("writer", "*"));
    send_line(writer, "%s", batch_of_pings(1000));
    assert_has(receive(writer), "[{'result':{}}]");
}

E2E_TEST(players, a_flood_is_answered_in_order_up_to_its_limit_and_auth_does_not_lift_that)
{
    daemon_start("--max-player-rate 5");
    client *c = connect_with(token_for("player", "*"));
    for (int i = 0; i < 300; i++)
        post(c, "auth {'token':'%s'}", token_for("player", i % 2 ? "*" : "arena"));
    const cJSON *response;
    while (find(response = reply(c), "result")) {
    }
    assert_has(response, "{'error':{'data':{'kind':'limit'}}}");
    cr_assert_geq(c->answered, 7);
    assert_closed(c);
}

E2E_TEST(players, a_flood_of_notifications_is_warned)
{
    daemon_start("--max-player-rate 5");
    client *c = connect_with(token_for("player", "*"));
    for (int i = 0; i < 300; i++)
        tell(c, "ping");
    assert_mentions(text_at(notification(c, "warning"), "message"), "--max-player-rate");
    assert_closed(c);
}

E2E_TEST(players, its_allowance_comes_back_with_time)
{
    daemon_start("--max-player-rate 100");
    client *c = connect_with(token_for("player", "*"));
    for (int i = 0; i < 3; i++) {
        double start = seconds_since_1970();
        send_line(c, "%s", batch_of_pings(50));
        assert_has(receive(c), "[{'result':{}}]");
        for (patience waiting = {0}; seconds_since_1970() < start + 0.5;)
            keep_waiting(&waiting, "half a second");
    }
}

EDGE_TEST(players, it_has_16_subscriptions, "--max-player-subscriptions")
{
    call(start_in_arena(""), "view.define {'name':'all','query':''}");
    client *player = connect_with(token_for("player", "*"));
    call(player, "join {'room':'arena'}");
    for (int i = 0; i < 16; i++)
        call(player, "subscribe {'view':'all'}");
    assert_mentions(refused(player, "limit", "subscribe {'view':'all'}"),
                    "--max-player-subscriptions");
    call(player, "unsubscribe {'subscription':1}");
    call(player, "subscribe {'view':'all'}");
}

/* Comes in on a new connection, loses the seat that it got, and gives the error if there is one. */
static const cJSON *visit(carrier by, client *admin, const char *token)
{
    caller *player = caller_open(by, connect_tcp(), token, NULL);
    player->path = "/rooms/arena";
    caller_post(player, "%s", by == BY_HTTP ? "ping" : "join {'room':'arena'}");
    const cJSON *error = find(caller_reply(player), "error");
    disconnect(player->wire);
    await_members(admin, 1);
    call(admin, "room.reset");
    return error;
}

TRANSPORTS_TEST(players, new_connections_and_seats_do_not_lift_its_rate_of_joins)
{
    client *c = start_in_arena("--max-player-rate 1");
    call(c, "room.configure {'seat_grace':0}");
    const char *token = token_for("player", "arena");
    const cJSON *error = visit(by, c, token);
    cr_assert_null(error);
    for (int i = 0; i < 100 && !(error && strstr(text_at(error, "message"), "joins")); i++)
        error = visit(by, c, token);
    assert_names_limit(error, "1 joins a second (--max-player-rate)");

    cr_assert_null(visit(by, c, player_token("arena", "ben")));
    for (patience waiting = {0}; visit(by, c, token);)
        keep_waiting(&waiting, "its allowance to come back");
}

/* This is within a rate of 10 a second, if two seconds go by before it is read. */
static void post_backlog(client *player)
{
    for (int i = 0; i < 15; i++)
        post(player, "ping");
    flush(player);
}

static void assert_only_backlog_is_excused(client *player)
{
    last_result(player);
    send_line(player, "%s", batch_of_pings(1000));
    assert_names_limit(at(receive(player), "error"), "--max-player-rate");
}

E2E_TEST(players, what_gathers_while_it_waits_for_the_disk_is_no_flood)
{
    client *c = start_with_stallable_disk("--max-player-rate 10");
    client *player = connect_with(token_for("player", "*"));
    disk_stall();
    post(player, "join {'room':'arena'}");
    flush(player);
    for (patience waiting = {0}; number_at(call(c, "room.list"), "rooms.0.connections") < 2;)
        keep_waiting(&waiting, "the player to enter");
    post_backlog(player);
    double start = seconds_since_1970();
    for (patience waiting = {0}; seconds_since_1970() < start + 2;)
        keep_waiting(&waiting, "two seconds");
    disk_end_stall();
    assert_only_backlog_is_excused(player);
}

E2E_TEST(players, nor_is_what_gathers_while_its_loop_is_busy)
{
    start_with_runaway("--threads 1 --max-player-rate 10 --max-batch-time 2000");
    client *player = connect_with(token_for("player", "*"));
    client *hog = connect_unix();
    call(hog, "join {'room':'arena'}");
    const char *runaway = "{'id':0,'method':'query','params':{'query':'" RUNAWAY "'}}";
    send_line(hog, "[%s%s]", repeat(format("%s,", runaway), 5000), runaway);
    flush(hog);
    await_reading(hog);
    post_backlog(player);
    assert_only_backlog_is_excused(player);
}
