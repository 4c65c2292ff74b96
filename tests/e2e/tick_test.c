/* The rules of ticks. Those about crashes and the disk are with the storage tests. */
#include <unistd.h>

#include "tests/e2e/harness/harness.h"

/* After this the room's next tick is too far off to come within a test, until it is paused. */
static void hold_ticks(client *c)
{
    call(c, "room.configure {'tick_rate':0.001}");
}

ROOM_TEST(ticks, each_answered_write_has_a_later_tick_and_reads_make_none)
{
    long long first = number_at(call(c, "spawn"), "tick");
    assert_has(call(c, "get {'entity':1}"), "{'tick':%lld}", first);
    assert_has(call(c, "spawn"), "{'tick':%lld}", first + 1);
    assert_has(call(c, "room.info"), "{'tick':%lld,'frame':0}", first + 1);
}

ROOM_TEST(ticks, queued_commands_land_together_in_their_order_of_arrival)
{
    client *first = connect_room("arena");
    client *second = connect_room("arena");
    client *third = connect_room("arena");
    hold_ticks(c);
    hand_over(first, "spawn {'name':'ship'}");
    hand_over(second, "spawn {'name':'ship'}");
    hand_over(third, "spawn {'relations':{'ChildOf':'ship'}}");
    call(c, "room.pause");
    long long tick = number_at(result(first), "tick");
    refusal(second, "conflict");
    assert_is(result(third), "{'entity':2,'tick':%lld}", tick);
}

ROOM_TEST(ticks, a_read_waits_only_behind_its_own_connections_writes)
{
    client *writer = connect_room("arena");
    hold_ticks(c);
    hand_over(writer, "spawn {'name':'ship'}");
    post(writer, "query {'query':'','return':'ids'}");
    post(writer, "spawn");
    flush(writer);
    refused(c, "not_found", "get {'entity':'ship'}");
    cr_assert_eq(count_of(c, ""), 0);

    call(c, "room.pause");
    long long tick = number_at(result(writer), "tick");
    assert_is(result(writer), "{'entities':[1],'tick':%lld}", tick);
    assert_has(result(writer), "{'entity':2}");
}

ROOM_TEST(ticks, a_batch_lands_in_one_tick_and_its_members_fail_separately)
{
    assert_has(BATCH(c, "spawn {'name':'a'}", "spawn {'name':'a'}", "get {'entity':'a'}", "spawn"),
               "[{'result':{'entity':1,'tick':1}},{'error':{'data':{'kind':'conflict'}}},"
               "{'result':{'name':'a','tick':1}},{'result':{'entity':2,'tick':1}}]");
}

ROOM_TEST(ticks, a_batch_holds_only_reads_and_writes)
{
    static const char *const others[] = {
        "auth {'token':''}", "join {'room':'arena'}", "leave", "observe", "room.info", "room.reset",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_has(BATCH(c, others[i], "spawn"),
                   "[{'error':{'data':{'kind':'invalid_request'}}},{'result':{}}]");
    cr_assert_eq(count_of(c, ""), COUNT_OF(others));
}

ROOM_TEST(ticks, a_reply_follows_the_notifications_of_every_answered_tick)
{
    client *observer = connect_room("arena");
    call(observer, "observe");
    call(c, "observe");
    for (size_t writes = 1; writes <= 50; writes++) {
        call(c, "spawn");
        cr_assert_eq(c->notifications.count, writes);
        call(observer, "ping");
        cr_assert_eq(observer->notifications.count, writes);
    }
}

ROOM_TEST(ticks, a_timer_advances_frames_and_applies_writes)
{
    call(c, "room.configure {'tick_rate':200}");
    spawn_named(c, "ship");
    for (patience waiting = {0}; number_at(call(c, "room.info"), "frame") < 5;)
        keep_waiting(&waiting, "frames");
    cr_assert_geq(number_at(call(c, "get {'entity':'ship'}"), "tick"), 5);
}

ROOM_TEST(ticks, a_paused_room_applies_writes_but_advances_only_by_steps)
{
    call(c, "room.configure {'tick_rate':1000}");
    call(c, "room.pause");
    long long frame = number_at(call(c, "room.info"), "frame");
    for (int i = 0; i < 20; i++)
        call(c, "spawn");
    assert_has(call(c, "room.step"), "{'frame':%lld}", frame + 1);

    call(c, "room.resume");
    call(c, "spawn");
    cr_assert_gt(number_at(call(c, "room.info"), "frame"), frame + 1);
}

ROOM_TEST(ticks, resuming_a_running_room_does_not_put_off_its_next_frame)
{
    call(c, "room.configure {'tick_rate':4}");
    for (patience waiting = {0}; number_at(call(c, "room.info"), "frame") == 0;) {
        call(c, "room.resume");
        keep_waiting(&waiting, "a frame");
    }
    assert_has(call(c, "room.info"), "{'paused':false}");
}

ROOM_TEST(ticks, each_stepped_frame_is_its_own_tick)
{
    assert_has(call(c, "room.step {'frames':5,'dt':0.5}"), "{'frame':5,'tick':5}");
    assert_has(call(c, "room.step {'frames':0}"), "{'frame':5,'tick':5}");
    refused(c, "invalid_params", "room.step {'dt':-1}");
    assert_has(call(restart_in_arena(SIGKILL), "room.info"), "{'frame':5,'tick':5}");
}

E2E_TEST(ticks, other_rooms_run_between_stepped_frames)
{
    client *stepper = start_in_arena("--threads 1");
    client *watcher = connect_room("arena");
    client *other = connect_room("other");
    hand_over(stepper, "room.step {'frames':1e15}");
    for (patience waiting = {0}; number_at(call(watcher, "room.info"), "frame") == 0;)
        keep_waiting(&waiting, "the first frame");
    assert_has(call(other, "spawn"), "{'entity':1}");
}

ROOM_TEST(ticks, a_late_timer_drops_frames_and_counts_them)
{
    call(c, "room.configure {'tick_rate':1000}");
    daemon_freeze(100);
    call(c, "spawn");
    cr_assert_geq(number_at(call(c, "room.info"), "dropped_frames"), 50);
}
