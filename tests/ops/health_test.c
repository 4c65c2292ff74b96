/* /healthz, and what the metrics say of a failing disk. */
#include "tests/e2e/harness/disk.h"
#include "tests/ops/scrape.h"

ROOM_TEST(health, it_needs_no_token_and_tells_nothing_more)
{
    c = connect_tcp();
    const char *const tokens[] = {NULL, "wrong", daemon_token()};
    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        page health = page_get(c, "/healthz?from=probe", tokens[i]);
        cr_assert_eq(health.status, 200);
        cr_assert_str_eq(health.text, "ok\n");
        assert_mentions(health.head, "\r\nCache-Control: no-store\r\n");
    }
}

ROOM_TEST(health, head_gets_no_body_and_other_methods_are_refused)
{
    c = connect_tcp();
    static const char *const paths[] = {"/healthz", "/metrics"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        http_send(c, format("HEAD %s", paths[i]), bearer(daemon_token()), "");
        cr_assert_eq(http_receive_head(c).status, 200);
        http_response refusal = http_call(c, paths[i], daemon_token(), "ping");
        assert_http_error(refusal, 405, "invalid_request");
        assert_mentions(refusal.head, "\r\nAllow: GET, HEAD\r\n");
    }
}

ROOM_TEST(health, a_failing_disk_shows_until_it_recovers)
{
    disk_fill();
    refused(c, "storage", "spawn");

    client *probe = connect_tcp();
    page health = page_get(probe, "/healthz", NULL);
    cr_assert_eq(health.status, 503);
    cr_assert_str_eq(health.text, "unavailable\n");
    const char *metrics = scrape();
    cr_assert_eq(sample(metrics, "storage_failing"), 1);
    cr_assert_geq(sample(metrics, "commit_failures_total"), 1);
    cr_assert_gt(sample(metrics, "unsynced_bytes"), 0);

    disk_make_room();
    await_sample("storage_failing", 0);
    await_sample("unsynced_bytes", 0);
    cr_assert_eq(page_get(probe, "/healthz", NULL).status, 200);
}

/* The probe is sent behind a call that waits for a slow room's tick, which stopping brings on. */
ROOM_TEST(health, a_daemon_that_is_stopping_is_unavailable)
{
    call(c, "room.configure {'tick_rate':0.001}");
    client *probe = connect_tcp();
    http_post(probe, "/rooms/arena", daemon_token(), "spawn");
    http_send(probe, "GET /healthz", "", "");
    flush(probe);
    await_members(c, 2);

    daemon_stop(SIGTERM);
    assert_http_result(http_receive(probe));
    cr_assert_eq(page_receive(probe).status, 503);
}
