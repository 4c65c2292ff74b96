/* Work that would take minutes, and those who must be served meanwhile. All share one loop. */
#include <poll.h>

#include "tests/limits/support/limits.h"

#define RUNAWAY_READ "query {'query':'" RUNAWAY "'}"
#define RUNAWAY_WRITE "delete {'query':'" RUNAWAY "'}"

enum {
    HOGGED = 2000,
    CROWD = 400,
    RIVALS = 8,
};

static void assert_others_are_served(client *c, client *neighbour)
{
    call(neighbour, "spawn");
    call(c, "spawn");
    refused(c, "not_found", "get {'entity':'last'}");
}

static void assert_pipeline_is_fair(carrier by, const char *request, int tick_rate)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 1000000");
    client *neighbour = connect_room("other");
    call(c, "room.configure {'tick_rate':%d}", tick_rate);
    caller *hog = caller_open(by, connect_tcp(), daemon_token(), "arena");
    for (int i = 0; i < HOGGED; i++)
        caller_post(hog, "%s", request);
    caller_post(hog, "spawn {'name':'last'}");
    assert_has(caller_reply(hog), "{'error':{'data':{'kind':'limit'}}}");
    assert_others_are_served(c, neighbour);
    vanish(hog->wire);
    await_members(c, 1);
}

TRANSPORTS_TEST(fairness, a_pipeline_of_reads_starves_nobody)
{
    assert_pipeline_is_fair(by, RUNAWAY_READ, 0);
}

TRANSPORTS_TEST(fairness, a_pipeline_of_writes_starves_nobody)
{
    assert_pipeline_is_fair(by, RUNAWAY_WRITE, 0);
}

E2E_TEST(fairness, nor_does_one_that_has_gathered_for_a_frame)
{
    assert_pipeline_is_fair(BY_LINES, RUNAWAY_WRITE, 20);
}

/* Each of the crowd has one request, and they all arrive in one turn. */
static void assert_crowd_is_fair(carrier by, const char *request)
{
    start_with_runaway("--threads 1 --max-query-steps 2000000");
    client *neighbour = connect_room("other");
    caller *crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        crowd[i] = caller_open(by, connect_tcp(), daemon_token(), "arena");
    kill(daemon_pid(), SIGSTOP);
    for (size_t i = 0; i < CROWD; i++) {
        caller_post(crowd[i], "%s", request);
        flush(crowd[i]->wire);
    }
    kill(daemon_pid(), SIGCONT);
    call(neighbour, "spawn");
    call(neighbour, "spawn");
    size_t answered = 0;
    for (size_t i = 0; i < CROWD; i++)
        answered += poll(&(struct pollfd){crowd[i]->wire->socket, POLLIN}, 1, 0) > 0;
    cr_assert_lt(answered, CROWD / 2);
    daemon_stop(SIGKILL);
}

TRANSPORTS_TEST(fairness, a_room_with_a_crowd_of_readers_starves_no_neighbour)
{
    assert_crowd_is_fair(by, RUNAWAY_READ);
}

E2E_TEST(fairness, nor_does_one_with_a_crowd_of_writers)
{
    assert_crowd_is_fair(BY_LINES, RUNAWAY_WRITE);
}

static void assert_rivals_take_turns(const char *request)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 1000000");
    client *rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++)
        rivals[i] = connect_room("arena");
    for (size_t i = 0; i < RIVALS; i++) {
        for (int k = 0; k < HOGGED / 4; k++)
            post(rivals[i], "%s", request);
        post(rivals[i], "spawn {'name':'last'}");
        flush(rivals[i]);
    }
    for (size_t i = 0; i < RIVALS; i++) {
        refusal(rivals[i], "limit");
        refusal(rivals[i], "limit");
    }
    refused(c, "not_found", "get {'entity':'last'}");
    daemon_stop(SIGKILL);
}

E2E_TEST(fairness, readers_that_fill_their_rooms_share_take_turns)
{
    assert_rivals_take_turns(RUNAWAY_READ);
}

E2E_TEST(fairness, writers_that_fill_their_rooms_share_take_turns)
{
    assert_rivals_take_turns(RUNAWAY_WRITE);
}

E2E_TEST(fairness, what_is_put_off_or_held_over_is_all_answered_in_order)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 1000000");
    client *rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++) {
        rivals[i] = connect_room("arena");
        post(rivals[i], RUNAWAY_READ);
        post(rivals[i], RUNAWAY_WRITE);
        post(rivals[i], "room.configure {'seat_grace':%zu}", i);
        post(rivals[i], "spawn");
    }
    for (size_t i = 0; i < RIVALS; i++)
        flush(rivals[i]);
    for (size_t i = 0; i < RIVALS; i++) {
        refusal(rivals[i], "limit");
        refusal(rivals[i], "limit");
        result(rivals[i]);
        at(result(rivals[i]), "entity");
    }
    cr_assert_eq(count_of(c, ""), 300 + RIVALS);
}

E2E_TEST(fairness, what_is_held_over_runs_in_order_without_waiting_for_another_frame)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 25000000");
    call(c, "room.configure {'tick_rate':0.001}");
    client *hog = connect_room("arena");
    post(hog, "ping");
    post(hog, "spawn");
    post(hog, RUNAWAY_READ);
    post(hog, "spawn");
    post(hog, "query {'query':'','return':'count'}");
    result(hog);
    call(c, "room.step");
    const cJSON *first = result(hog);
    refusal(hog, "limit");
    assert_has(result(hog), "{'entity':%lld,'tick':%lld}", number_at(first, "entity") + 1,
               number_at(first, "tick") + 1);
    assert_has(result(hog), "{'count':302}");
}

E2E_TEST(fairness, what_is_held_over_is_answered_though_its_room_is_deleted)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 1000000");
    client *hog = connect_room("arena");
    for (int i = 0; i < HOGGED; i++)
        post(hog, RUNAWAY_WRITE);
    post(hog, "get {'entity':1}");
    post(hog, "ping");
    refusal(hog, "limit");
    call(c, "room.delete {'name':'arena'}");
    while (hog->answered + 2 < hog->requests.count)
        assert_mentions("limit no_room", text_at(reply(hog), "error.data.kind"));
    refusal(hog, "no_room");
    result(hog);
}

E2E_TEST(fairness, a_room_whose_frames_are_late_leaves_its_neighbours_their_turns)
{
    client *c = start_with_runaway("--threads 1 --max-query-steps 1000000");
    call(c, "system.define {'name':'runaway','query':'" RUNAWAY "','set':{'P.x':0}}");
    client *neighbour = connect_room("other");
    call(neighbour, "room.configure {'tick_rate':100}");
    call(c, "room.configure {'tick_rate':1000}");
    for (patience waiting = {0}; number_at(call(neighbour, "room.info"), "frame") < 5;)
        keep_waiting(&waiting, "the neighbour's frames");
    assert_others_are_served(c, neighbour);
    cr_assert_gt(number_at(call(c, "room.info"), "dropped_frames"), 0);
}

EDGE_TEST(fairness, a_batch_has_so_much_time, "--max-batch-time")
{
    client *c = start_with_runaway("--max-query-steps 1000000 --max-batch-time 200");
    const char *runaways =
        repeat("{'id':0,'method':'query','params':{'query':'" RUNAWAY "'}},", 5000);
    const char *spawn = "{'id':0,'method':'spawn'}";
    double start = seconds_since_1970();
    send_line(c, "[%s,%s%s]", spawn, runaways, spawn);
    const cJSON *responses = receive(c);
    assert_has_lasted(start, 0.2);
    at(responses, "0.result");
    assert_names_limit(at(responses, "1.error"), "steps");
    assert_names_limit(at(responses, "5001.error"), "200 ms (--max-batch-time)");
    assert_has(BATCH(c, "spawn", "spawn"), "[{'result':{'entity':302}},{'result':{}}]");
}

E2E_TEST(fairness, a_transaction_that_runs_out_of_time_changes_nothing)
{
    client *c = start_with_runaway("--max-batch-time 200");
    const char *slow = "{'method':'query','params':{'query':'P($a), P.x + P($a).x < 0'}},";
    assert_mentions(refused(c, "limit", "transaction {'commands':[{'method':'spawn'},%s%s]}",
                            repeat(slow, 20000), "{'method':'spawn'}"),
                    "--max-batch-time");
    cr_assert_eq(count_of(c, ""), 300);
}
