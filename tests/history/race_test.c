/* Work that is done aside, while the room, the asker or the daemon goes away. Any order of events
 * must pass; a pool of one thread and a large room make the awkward ones likely. */
#include <stdlib.h>

#include "tests/e2e/harness/disk.h"
#include "tests/history/support/rooms.h"

static const char *const jobs[] = {
    "room.diff {'from_snapshot':'then'}", "room.fork {'name':'copy'}", "room.snapshot",
    "room.restore {'snapshot':'then'}",   "why {'entity':1}",          "room.history",
};

static client *start_large(const char *flags)
{
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    client *c = start_in_arena(flags);
    make_large(c);
    call(c, "room.snapshot {'label':'then'}");
    call(c, "delete {'entity':1}");
    return c;
}

static void start_jobs(client **askers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        askers[i] = connect_room("arena");
    for (size_t i = 0; i < count; i++)
        hand_over(askers[i], jobs[i]);
}

E2E_TEST(race, the_room_is_deleted)
{
    client *c = start_large("");
    client *askers[COUNT_OF(jobs)];
    start_jobs(askers, COUNT_OF(askers));
    call(c, "room.delete {'name':'arena'}");
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        const cJSON *answer = reply(askers[i]);
        if (!find(answer, "result"))
            assert_has(answer, "{'error':{'data':{'kind':'no_room'}}}");
    }
    daemon_restart(SIGTERM);
    refused(connect_admin(), "not_found", "join {'room':'arena'}");
}

E2E_TEST(race, the_askers_hang_up)
{
    client *c = start_large("");
    client *askers[COUNT_OF(jobs)];
    start_jobs(askers, COUNT_OF(askers));
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        disconnect(askers[i]);
    await_members(c, 1);
}

E2E_TEST(race, the_daemon_stops)
{
    start_large("");
    client *askers[COUNT_OF(jobs)];
    start_jobs(askers, COUNT_OF(askers));
    assert_has(call(restart_in_arena(SIGTERM), "room.info"), "{'entities':500}");
}

E2E_TEST(race, a_newer_snapshot_does_not_take_the_present_away)
{
    client *c = start_large("--history 0");
    client *askers[3];
    client *busy[8];
    for (size_t i = 0; i < COUNT_OF(busy); i++)
        start_jobs(&busy[i], 1);
    start_jobs(askers, COUNT_OF(askers));
    call(c, "room.reset"); /* which is snapshotted at once, as the room has shrunk */
    call(c, "room.snapshot");
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        result(askers[i]);
    const char *state = state_of(c);
    cr_assert_str_eq(state_of(restart_in_arena(SIGKILL)), state);
}

E2E_TEST(race, one_fork_wins_a_name)
{
    start_large("");
    client *rivals[] = {connect_room("arena"), connect_room("arena"), connect_room("arena")};
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        hand_over(rivals[i], "room.fork {'name':'copy'}");
    size_t winners = 0;
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const cJSON *answer = reply(rivals[i]);
        if (find(answer, "result"))
            winners++;
        else
            assert_has(answer, "{'error':{'data':{'kind':'conflict'}}}");
    }
    cr_assert_eq(winners, 1);
    daemon_restart(SIGKILL);
    assert_has(call(connect_room("copy"), "room.info"), "{'entities':499}");
}

E2E_TEST(race, a_snapshot_can_be_used_as_soon_as_it_is_listed)
{
    client *c = start_large("");
    hand_over(connect_room("arena"), "room.snapshot {'label':'new'}");
    for (patience waiting = {0}; json_length(at(call(c, "room.snapshots"), "snapshots")) < 2;)
        keep_waiting(&waiting, "the snapshot to be listed");
    assert_forks_to(c, ",'snapshot':'new'", state_of(c));
}

E2E_TEST(race, the_disk_fails)
{
    client *c = start_large("");
    disk_fill();
    refused(c, "storage", "room.restore {'snapshot':'then'}");
    refused(c, "storage", "room.restore {'snapshot':'then'}");
    refused(c, "storage", "room.fork {'name':'copy','snapshot':'then'}");
    refused(c, "storage", "room.diff {'from_snapshot':'then'}");
    call(c, "room.fork {'name':'fleeting','snapshot':'then','durable':false}");
    call(c, "room.history");

    disk_make_room();
    for (patience waiting = {0}; !strstr(daemon_log(), "can be written again");)
        keep_waiting(&waiting, "the disk to be tried again");
    assert_has(call(restart_in_arena(SIGKILL), "room.info"), "{'entities':500}");
}

/* Beside a room that runs frames, a large room's automatic snapshots are made aside too. */
E2E_TEST(race, automatic_snapshots_of_a_large_room_are_cut_off_at_any_point)
{
    daemon_start("--threads 1 --history 0");
    call(connect_admin(), "room.create {'name':'clock','tick_rate':10}");
    call(connect_admin(), "room.create {'name':'arena','id_space':'shard'}");
    client *c = connect_room("arena");
    make_large(c);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 2; i++)
            call(c, "context.set {'values':{'text':'%d%s'}}", i, repeat("x", 4 << 20));
        call(c, "delete {'entity':%lld}", number_at(call(c, "spawn"), "entity"));
        if (round == 2)
            call(c, "room.snapshot");
        const char *state = state_of(c);
        c = restart_in_arena(round % 2 ? SIGKILL : SIGTERM);
        cr_assert_str_eq(state_of(c), state);
    }
    cr_assert_gt(number_at(call(c, "room.history"), "oldest_tick"), 0);
}
