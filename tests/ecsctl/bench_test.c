/* bench: what it sends, what it reports, and that its room never outlasts it. */
#include <stdlib.h>

#include "tests/ecsctl/screen.h"

#define SMALL "--entities", "50", "--connections", "3", "--in-flight", "4"
#define BENCH(workload, ...) CTL("bench", workload, SMALL, "--seconds", "600", __VA_ARGS__)

static void assert_only_arena_is_left(client *c)
{
    assert_has(call(c, "room.list"), "{'rooms':[{'name':'arena'}]}");
    cr_assert_eq(json_length(at(call(c, "room.list"), "rooms")), 1);
}

/* Joins the room of a bench that is running, once that has sent a write. */
static client *join_running_bench(client *c)
{
    for (patience p = {0}; !find(call(c, "room.list"), "rooms.1"); keep_waiting(&p, "a room")) {
    }
    const cJSON *rooms = at(call(c, "room.list"), "rooms");
    const char *name =
        text_at(rooms, strcmp(text_at(rooms, "0.name"), "arena") ? "0.name" : "1.name");
    client *guest = connect_room(name);
    for (patience p = {0}; number_at(call(guest, "room.info"), "tick") < 6;)
        keep_waiting(&p, "the load");
    return guest;
}

static pid_t start_endless_bench(const char *workload)
{
    return program_start("bench",
                         ARGS(ECSCTL_BINARY, "bench", workload, SMALL, "--seconds", "600"));
}

ROOM_TEST(bench, every_workload_runs_in_a_room_of_its_own)
{
    setenv("ECSD_ROOM", "arena", true);
    for (const char *const *name = ARGS("relate", "set", "get", "query", "spawn", "ping"); *name;
         name++) {
        const cJSON *report = printed_result(BENCH(*name, "--requests", "101"));
        assert_has(report, "{'workload':'%s','requests':101,'errors':0,'durable':true}", *name);
        cr_assert_gt(at(report, "per_second")->valuedouble, 0);
        cr_assert_gt(at(report, "p50_ms")->valuedouble, 0);
        cr_assert_leq(at(report, "p50_ms")->valuedouble, at(report, "p99_ms")->valuedouble);
        cr_assert_leq(at(report, "p99_ms")->valuedouble, at(report, "max_ms")->valuedouble);
    }
    assert_only_arena_is_left(c);
    assert_has(call(c, "room.info"), "{'tick':0}");
}

ROOM_TEST(bench, ends_when_its_time_is_up)
{
    const char *table =
        printed_text(CTL("-t", "bench", "get", SMALL, "--seconds", "0.1", "--durable", "false"));
    assert_mentions(table, "get, 3 connections with 4 in flight, 50 entities, in memory");
    assert_mentions(table, "p99 ms");
    assert_only_arena_is_left(c);
}

E2E_TEST(bench, counts_errors_and_shows_the_first)
{
    client *c = start_in_arena("--max-entities 60");
    program_outcome outcome = BENCH("spawn", "--requests", "100");
    cr_assert_eq(outcome.status, FAILED);
    assert_has(parsed(outcome.out, strlen(outcome.out)), "{'requests':100,'errors':90}");
    assert_mentions(outcome.err, "ecsctl: limit: ");
    cr_assert_null(strstr(strstr(outcome.err, "ecsctl: limit: ") + 1, "ecsctl: limit: "));
    assert_fails(CTL("bench", "--entities", "61"), FAILED, "limit: ");
    assert_only_arena_is_left(c);
}

E2E_TEST(bench, goes_on_reading_while_the_daemon_does_not)
{
    start_in_arena("--max-output 1KB");
    assert_has(printed_result(CTL("bench", "query", "--entities", "100", "--connections", "1",
                                  "--in-flight", "1000", "--requests", "2000", "--seconds", "600")),
               "{'requests':2000,'errors':0}");
}

ROOM_TEST(bench, a_signal_ends_it_once_the_room_is_deleted)
{
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL); /* a shell's background job ignores SIGINT */
        pid_t bench = start_endless_bench("set");
        join_running_bench(c);
        kill(bench, signals[i]);
        cr_assert_eq(program_wait(bench), 128 + signals[i]);
        assert_mentions(file_read("bench.out"), "\"errors\":0");
        assert_only_arena_is_left(c);
    }
}

ROOM_TEST(bench, a_room_that_it_could_not_delete_expires)
{
    pid_t bench = start_endless_bench("relate");
    client *guest = join_running_bench(c);
    kill(bench, SIGKILL);
    program_wait(bench);
    cr_assert_gt(count_of(guest, "Likes"), 0);
    assert_has(call(guest, "room.info"), "{'entities':50,'empty_ttl':60}");
}

ROOM_TEST(bench, says_so_when_the_daemon_goes_away)
{
    pid_t bench = start_endless_bench("set");
    join_running_bench(c);
    daemon_stop(SIGKILL);
    cr_assert_eq(program_wait(bench), UNREACHABLE);
    assert_mentions(file_read("bench.err"), "lost the connection");
    assert_mentions(file_read("bench.err"), "the daemon deletes it after 60 seconds");
}

ROOM_TEST(bench, the_shell_completes_it_and_keeps_its_own_room)
{
    screen *shell = screen_open_shell();
    screen_type(shell, "ben\tse\t--ent\t50 --seconds 600\n");
    join_running_bench(c);
    screen_exchange(shell, "\x03", "p50 ms");
    assert_only_arena_is_left(c);
    screen_exchange(shell, "spawn ship", "entity: 1");
    screen_type(shell, "\x04");
    screen_finish(shell, 0);
}

ROOM_TEST(bench, over_tcp_it_needs_an_admin)
{
    const char *address = daemon_address();
    setenv("ECSD_TOKEN", daemon_token(), true);
    printed_result(CTL("-c", address, "bench", SMALL, "--requests", "20"));
    setenv("ECSD_TOKEN", text_at(call(c, "token.create {'role':'writer','room':'*'}"), "token"),
           true);
    program_outcome outcome = CTL("-c", address, "bench");
    assert_fails(outcome, FAILED, "does not allow room.create");
    cr_assert_null(strstr(outcome.err, "delete"));
}

E2E_TEST(bench, what_is_out_of_bounds_is_refused_without_a_daemon)
{
    assert_fails(CTL("bench", "delete"), MISUSED, "one of relate, set");
    assert_fails(CTL("bench", "--connections", "0"), MISUSED, "from 1 to 1000");
    assert_fails(CTL("bench", "--in-flight", "1001"), MISUSED, "from 1 to 1000");
    assert_fails(CTL("bench", "--entities", "1000001"), MISUSED, "from 1 to 1000000");
    assert_fails(CTL("bench", "--seconds", "601"), MISUSED, "from 0.1 to 600");
    assert_fails(CTL("bench", "spawn", "--requests", "5000001"), MISUSED, "from 1 to 5000000");
    assert_fails(CTL("-r", "arena", "bench"), MISUSED, "a room of its own");
    assert_mentions(printed_text(CTL("help", "bench")), "--workload relate|set|get|query");
}
