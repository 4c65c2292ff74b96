/* The reply to subscribe waits for the disk, and nothing of the subscription may go before it. */
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/live/viewer.h"

enum {
    FULL_DISK = 8192, /* room for the log, but not for one page of the database */
};

static client *start_with_stallable_disk(void)
{
    const char *options = getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", format("%s:verify_asan_link_order=0", options ? options : ""), 1);
    setenv("LD_PRELOAD", STALL_LIBRARY, 1);
    return start_in_arena("");
}

/* Spawns from a connection of its own, and returns once the tick has run, however slow the disk. */
static void spawn_unanswered(client *writer, client *witness)
{
    post(writer, "spawn");
    flush(writer);
    notification(witness, "events");
}

/* Leaves a subscription whose reply is waiting for a stalled disk, with a delta behind that. */
static void subscribe_during_a_stall(websocket *ws, bool is_binary)
{
    client *witness = connect_room("arena");
    client *writers[] = {connect_room("arena"), connect_room("arena"), connect_room("arena")};
    call(witness, "observe");
    file_write(DATA_DIRECTORY "/stall", "");
    spawn_unanswered(writers[0], witness);
    spawn_unanswered(writers[1], witness); /* not even written until the stall ends */
    ws_post(ws, "ping");
    ws_post(ws, "subscribe {'query':'','encoding':'%s'}", is_binary ? "binary" : "json");
    ws_reply(ws);
    spawn_unanswered(writers[2], witness);
}

static void end_stall(void)
{
    cr_assert_eq(unlink(sandbox_path(DATA_DIRECTORY "/stall")), 0);
}

ENCODINGS_TEST(disk, no_delta_overtakes_a_reply_that_waits_for_the_disk)
{
    client *c = start_with_stallable_disk();
    viewer *v = viewer_as_admin(is_binary);
    subscribe_during_a_stall(v->ws, is_binary);
    end_stall();
    const cJSON *first = ws_reply(v->ws);
    cr_assert_eq(v->ws->pushes.count, 0);
    mirror_load(&v->mirrors[1], find(first, "result.rows"));
    call(c, "spawn");
    viewer_assert_shows(v, 1, c, "'query':''");
    cr_assert_eq(v->mirrors[1].resets, is_binary);
}

static void limit_files(rlim_t size)
{
    struct rlimit limit;
    cr_assert_eq(prlimit(daemon_pid(), RLIMIT_FSIZE, NULL, &limit), 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    cr_assert_eq(prlimit(daemon_pid(), RLIMIT_FSIZE, &limit, NULL), 0);
}

ENCODINGS_TEST(disk, a_subscription_whose_reply_the_disk_fails_never_was)
{
    client *c = start_with_stallable_disk();
    viewer *v = viewer_as_admin(is_binary);
    subscribe_during_a_stall(v->ws, is_binary);
    limit_files(FULL_DISK);
    end_stall();
    assert_has(ws_reply(v->ws), "{'error':{'data':{'kind':'storage'}}}");
    limit_files(RLIM_INFINITY);
    for (patience waiting = {0};; keep_waiting(&waiting, "writes to be accepted")) {
        post(c, "spawn");
        if (find(reply(c), "result"))
            break;
    }
    ws_refused(v->ws, "not_found", "unsubscribe {'subscription':1}");
    cr_assert_eq(v->ws->pushes.count, 0);
    viewer_assert_shows(v, viewer_subscribe(v, "'query':''"), c, "'query':''");
}
