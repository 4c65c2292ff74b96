/* /metrics: who may read it, its form, and that each figure follows what it counts. */
#include <regex.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/ops/scrape.h"
#include "tests/transport/support/websocket_client.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

ROOM_TEST(metrics, it_needs_a_token_that_reads_every_room)
{
    const struct {
        const char *token;
        int status;
    } cases[] = {
        {daemon_token(), 200},
        {NULL, 401},
        {"wrong", 401},
        {token_lasting("reader", "*", -10), 401},
        {token_for("reader", "*"), 200},
        {token_for("writer", "*"), 200},
        {token_for("player", "*"), 403},
        {token_for("reader", "arena"), 403},
        {token_for("admin", "arena"), 403},
    };
    c = connect_tcp();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        page got = page_get(c, "/metrics", cases[i].token);
        cr_assert_eq(got.status, cases[i].status, "case %zu", i);
        cr_assert_eq(strstr(got.text, "ecsd_") != NULL, got.status == 200, "case %zu", i);
    }
    cr_assert_eq(sample(scrape(), "errors_total{kind='unauthorized'}"), 3);
}

ROOM_TEST(metrics, every_line_is_in_the_text_format)
{
    call(c, "spawn");
    page got = page_get(connect_tcp(), "/metrics", daemon_token());
    assert_mentions(got.head, "\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n");
    regex_t form;
    cr_assert_eq(regcomp(&form,
                         "^(# HELP (ecsd_[a-z_]+) [^\n\\]+\n# TYPE \\2 (gauge|counter|histogram)\n"
                         "(\\2[a-z_]*(\\{[a-z]+=\"[^\"\n]+\"\\})? [0-9][0-9.e+-]*\n)+)$",
                         REG_EXTENDED),
                 0);
    for (const char *start = got.text, *end; *start; start = end) {
        end = strstr(start, "\n# HELP ");
        end = end ? end + 1 : start + strlen(start);
        const char *family = format("%.*s", (int)(end - start), start);
        cr_expect_eq(regexec(&form, family, 0, NULL, 0), 0, "%s", family);
    }
    regfree(&form);
}

ROOM_TEST(metrics, nothing_that_clients_choose_becomes_a_series)
{
    size_t lines = count_lines(scrape());
    refused(c, "unknown_method", "chosen");
    spawn_named(connect_room("chosen"), "chosen");
    const char *metrics = scrape();
    cr_assert_eq(count_lines(metrics), lines);
    cr_assert_null(strstr(metrics, "chosen"));
    cr_assert_eq(sample(metrics, "requests_total{method='unknown'}"), 1);
}

ROOM_TEST(metrics, requests_and_errors_are_summed_over_the_loops)
{
    tell(c, "spawn");
    BATCH(c, "spawn", "spawn {'nothing':1}", "get {'entity':'nobody'}");
    call(connect_room("other"), "spawn {'count':5}");
    const char *metrics = scrape();
    cr_assert_eq(sample(metrics, "requests_total{method='spawn'}"), 4);
    cr_assert_eq(sample(metrics, "requests_total{method='join'}"), 2);
    cr_assert_eq(sample(metrics, "errors_total{kind='invalid_params'}"), 1);
    cr_assert_eq(sample(metrics, "errors_total{kind='not_found'}"), 1);
    cr_assert_eq(sample(metrics, "errors_total{kind='script'}"), 0);
    cr_assert_eq(sample(metrics, "entities"), 7);
}

ROOM_TEST(metrics, connections_and_subscriptions_come_move_and_go)
{
    call(c, "room.create {'name':'other'}");
    websocket *browser = ws_connect_room("arena", daemon_token());
    call(c, "subscribe {'query':''}");
    call(c, "subscribe {'query':'ChildOf'}");
    call(c, "observe");
    await_sample("connections{transport='websocket'}", 1);
    await_sample("subscriptions", 2);
    await_sample("observers", 1);

    call(c, "join {'room':'other'}");
    call(c, "subscribe {'query':''}");
    await_sample("subscriptions", 1);
    await_sample("observers", 0);
    await_sample("connections{transport='lines'}", 1);

    disconnect(c);
    disconnect(browser->wire);
    await_sample("connections{transport='lines'}", 0);
    await_sample("connections{transport='websocket'}", 0);
    await_sample("subscriptions", 0);
}

ROOM_TEST(metrics, bytes_stay_counted_once_after_a_connection_ends)
{
    enum {
        SIZE = 1000000
    };
    call(c, "context.set {'values':{'text':'%0*d'}}", SIZE, 0);
    call(c, "context.get");
    call(c, "context.get");
    call(c, "join {'room':'other','create':true}");
    client *monitor = connect_unix();
    const char *before = page_get(monitor, "/metrics", NULL).text;
    cr_assert_float_eq(sample(before, "received_bytes_total"), SIZE, 2000);
    cr_assert_float_eq(sample(before, "sent_bytes_total"), 2 * SIZE, 2000);
    disconnect(c);
    await_sample("connections{transport='lines'}", 0);
    cr_assert_geq(sample(scrape(), "sent_bytes_total"), sample(before, "sent_bytes_total"));
}

ROOM_TEST(metrics, the_rooms_add_up_to_what_their_list_says)
{
    call(c, "spawn {'count':1000}");
    call(c, "room.pause");
    call(connect_room("other"), "spawn");
    call(connect_with(token_for("player", "other")), "join {'room':'other'}");
    const cJSON *rooms = at(call(c, "room.list"), "rooms");
    const char *metrics = scrape();
    cr_assert_eq(sample(metrics, "rooms"), 2);
    cr_assert_eq(sample(metrics, "rooms_paused"), 1);
    cr_assert_eq(sample(metrics, "seats"), 1);
    cr_assert_eq(sample(metrics, "entities"), 1002);
    cr_assert_eq(sample(metrics, "largest_room_memory_bytes"), number_at(rooms, "0.memory"));
    cr_assert_eq(sample(metrics, "room_memory_bytes"),
                 number_at(rooms, "0.memory") + number_at(rooms, "1.memory"));

    call(c, "room.delete {'name':'other'}");
    cr_assert_eq(sample(scrape(), "entities"), 1000);
}

ROOM_TEST(metrics, ticks_and_commits_are_timed)
{
    call(c, "room.step {'frames':10}");
    const cJSON *info = call(c, "room.info");
    const char *metrics = scrape();
    cr_assert_eq(sample(metrics, "tick_duration_seconds_count"), 10);
    cr_assert_eq(sample(metrics, "tick_duration_seconds_bucket{le='+Inf'}"), 10);
    cr_assert_float_eq(sample(metrics, "tick_duration_seconds_sum"),
                       at(info, "busy_ms")->valuedouble / 1000, 2e-6);
    cr_assert_geq(sample(metrics, "commit_duration_seconds_count"), 1);
    cr_assert_gt(sample(metrics, "commit_duration_seconds_sum"), 0);
}

ROOM_TEST(metrics, dropped_frames_outlast_their_room)
{
    call(c, "room.configure {'tick_rate':1000}");
    daemon_freeze(20);
    call(c, "spawn");
    call(c, "room.pause");
    long long dropped = number_at(call(c, "room.info"), "dropped_frames");
    cr_assert_gt(dropped, 0);
    call(c, "room.delete {'name':'arena'}");
    cr_assert_eq(sample(scrape(), "dropped_frames_total"), dropped);
}

E2E_TEST(metrics, failing_and_missing_scripts_show)
{
    cr_assert_eq(mkdir("scripts", 0700), 0);
    file_write("scripts/faulty.lua", "room.system('fail', function() error('no') end)");
    daemon_start("--scripts scripts");
    call(connect_admin(), "room.create {'name':'arena','script':'faulty'}");
    client *c = connect_room("arena");
    call(c, "room.step {'frames':3}");
    call(c, "room.reload");
    call(c, "room.step {'frames':2}");
    cr_assert_eq(sample(scrape(), "script_failures_total"), 5);
    cr_assert_eq(sample(scrape(), "rooms_halted"), 0);

    file_write("scripts/faulty.lua", "not Lua");
    c = restart_in_arena(SIGTERM);
    cr_assert_eq(sample(scrape(), "rooms_halted"), 1);
    file_write("scripts/faulty.lua", "");
    call(c, "room.reload");
    cr_assert_eq(sample(scrape(), "rooms_halted"), 0);
}

ROOM_TEST(metrics, a_damaged_room_shows)
{
    call(c, "spawn");
    daemon_stop(SIGKILL);
    sqlite3 *db;
    cr_assert_eq(sqlite3_open(DATA_DIRECTORY "/ecsd.db", &db), SQLITE_OK);
    const char *damage = "UPDATE journal SET data = zeroblob(length(data))";
    cr_assert_eq(sqlite3_exec(db, damage, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    daemon_start("");
    cr_assert_eq(sample(scrape(), "rooms_damaged"), 1);
}

E2E_TEST(metrics, the_process_describes_itself)
{
    double before = seconds_since_1970();
    daemon_start("");
    const char *metrics = scrape();
    cr_assert_eq(sample(metrics, "build_info{version='" ECSD_VERSION "'}"), 1);
    cr_assert_geq(sample(metrics, "process_start_time_seconds"), before);
    cr_assert_leq(sample(metrics, "process_start_time_seconds"), seconds_since_1970());
    cr_assert_gt(sample(metrics, "process_resident_memory_bytes"), 1 << 20);
    cr_assert_gt(sample(metrics, "process_cpu_seconds_total"), 0);
    cr_assert_gt(sample(metrics, "loop_cpu_seconds_total{loop='0'}") +
                     sample(metrics, "loop_cpu_seconds_total{loop='1'}"),
                 0);
}

E2E_TEST(metrics, the_manual_lists_every_metric)
{
    static const char heading[] = "# HELP ecsd_";
    daemon_start("");
    const char *manual = file_read(MONITORING_PAGE);
    for (const char *next = scrape(); (next = strstr(next, heading));) {
        next += strlen(heading);
        assert_mentions(manual, format("`ecsd_%.*s`", (int)strcspn(next, " "), next));
    }
}
