/* The reply to subscribe waits for the disk, and nothing of the subscription may go before it. */
#include "tests/e2e/harness/disk.h"
#include "tests/live/viewer.h"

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
    disk_stall();
    spawn_unanswered(writers[0], witness);
    spawn_unanswered(writers[1], witness); /* not even written until the stall ends */
    ws_post(ws, "ping");
    ws_post(ws, "subscribe {'query':'','encoding':'%s'}", is_binary ? "binary" : "json");
    ws_reply(ws);
    spawn_unanswered(writers[2], witness);
}

ENCODINGS_TEST(disk, no_delta_overtakes_a_reply_that_waits_for_the_disk)
{
    client *c = start_with_stallable_disk("");
    viewer *v = viewer_as_admin(is_binary);
    subscribe_during_a_stall(v->ws, is_binary);
    disk_end_stall();
    const cJSON *first = ws_reply(v->ws);
    cr_assert_eq(v->ws->pushes.count, 0);
    mirror_load(&v->mirrors[1], find(first, "result.rows"));
    call(c, "spawn");
    viewer_assert_shows(v, 1, c, "'query':''");
    cr_assert_eq(v->mirrors[1].resets, is_binary);
}

ENCODINGS_TEST(disk, a_subscription_whose_reply_the_disk_fails_never_was)
{
    client *c = start_with_stallable_disk("");
    viewer *v = viewer_as_admin(is_binary);
    subscribe_during_a_stall(v->ws, is_binary);
    disk_fill();
    disk_end_stall();
    assert_has(ws_reply(v->ws), "{'error':{'data':{'kind':'storage'}}}");
    disk_make_room();
    await_writes(c);
    call(c, "spawn");
    ws_refused(v->ws, "not_found", "unsubscribe {'subscription':1}");
    cr_assert_eq(v->ws->pushes.count, 0);
    viewer_assert_shows(v, viewer_subscribe(v, "'query':''"), c, "'query':''");
}
