/* Frames that spawn and delete in a room where many values change, and that nobody awaits. */
#include "tests/durability/support/files.h"
#include "tests/e2e/harness/disk.h"
#include "tests/history/support/rooms.h"

enum {
    CROWD = 3000,
    FRAMES = 24,
};

#define LAST_STORED_TICK "SELECT max(tick) FROM journal"

static long long journal_bytes(client *c)
{
    return number_at(call(c, "room.history"), "journal_bytes");
}

/* Gives the frame, having checked that all of the room is at it. */
static long long assert_is_at_one_frame(client *c)
{
    long long frame = number_at(call(c, "room.info"), "frame");
    cr_assert_eq(count_of(c, format("Position.x == %lld", frame)), CROWD);
    cr_assert_eq(count_of(c, "!Position"), 1);
    call(c, "get {'entity':'spark%lld'}", frame);
    return frame;
}

/* Gives a tick that is a few frames on, which it learns from pushes, as those wait for nothing. */
static long long run_on_timer(client *c)
{
    call(c, "room.step");
    client *onlooker = connect_room("arena");
    call(onlooker, "subscribe {'query':'!Position'}");
    call(c, "room.configure {'tick_rate':100}");
    long long seen = 0;
    for (int i = 0; i < 3; i++)
        seen = number_at(notification(onlooker, "delta"), "tick");
    disconnect(onlooker);
    return seen;
}

SCRIPT_TEST(drift, frames_that_spawn_share_one_saving_of_the_values, "swarm")
{
    long long start = journal_bytes(c);
    call(c, "room.step");
    long long one_frame = journal_bytes(c) - start;
    cr_assert_lt(one_frame, CROWD * 10LL);
    call(c, "room.step {'frames':%d}", FRAMES);
    cr_assert_lt(journal_bytes(c) - start, one_frame * FRAMES / 2);

    const char *state = state_of(c);
    c = restart_in_arena(SIGKILL);
    cr_assert_str_eq(state_of(c), state);
    cr_assert_eq(assert_is_at_one_frame(c), FRAMES + 1);
}

SCRIPT_TEST(drift, why_knows_the_very_frame, "swarm")
{
    long long first = tick_of(call(c, "room.step"));
    call(c, "room.step {'frames':%d}", FRAMES);
    for (int frame = 1; frame <= FRAMES; frame++)
        assert_has(call(c, "why {'entity':'spark%d'}", frame),
                   "{'deleted':{'tick':%lld,'frame':%d}}", first + frame, frame + 1);
}

SCRIPT_TEST(drift, why_knows_of_a_deletion_that_is_still_held, "swarm")
{
    long long seen = run_on_timer(c);
    cr_assert_leq(number_at(call(c, "why {'entity':'spark2'}"), "deleted.tick"), seen);
}

SCRIPT_TEST(drift, no_fork_stops_between_a_spawn_and_the_values_of_its_frame, "swarm")
{
    long long first = tick_of(call(c, "room.step"));
    call(c, "room.step {'frames':4}");
    for (int later = 0; later <= 4; later++) {
        client *copy = fork_as(c, format("copy%d", later), format(",'tick':%lld", first + later));
        long long frame = assert_is_at_one_frame(copy);
        cr_assert(later == 4 ? frame == 5 : frame >= 1 && frame <= 1 + later);
    }
}

SCRIPT_TEST(drift, a_reply_shows_no_spawn_that_is_not_on_disk, "swarm")
{
    run_on_timer(c);
    long long seen = tick_of(call(c, "query {'query':'!Position'}"));
    cr_assert_geq(select_number(LAST_STORED_TICK), seen);

    client *newcomer = connect_admin();
    seen = tick_of(call(newcomer, "join {'room':'arena'}"));
    cr_assert_geq(select_number(LAST_STORED_TICK), seen);
}

SCRIPT_TEST(drift, nor_does_it_while_the_disk_fails, "swarm")
{
    client *other = open_room("other", "swarm", "");
    run_on_timer(c);
    disk_fill();
    refused(other, "storage", "spawn");
    long long seen = tick_of(call(c, "query {'query':'!Position'}"));
    cr_assert_eq(select_number(LAST_STORED_TICK " WHERE stream = 1"), seen);

    disk_make_room();
    await_writes(other);
    call(c, "room.pause");
    assert_is_at_one_frame(restart_in_arena(SIGKILL));
}

SCRIPT_TEST(drift, a_snapshot_among_them_is_followed_by_none_of_them_again, "swarm")
{
    run_on_timer(c);
    call(c, "room.snapshot");
    call(c, "room.pause");
    const char *state = state_of(c);
    cr_assert_str_eq(state_of(restart_in_arena(SIGKILL)), state);
}

SCRIPT_TEST(drift, a_clean_stop_keeps_them, "swarm")
{
    long long seen = run_on_timer(c);
    daemon_stop(SIGTERM);
    cr_assert_geq(select_number(LAST_STORED_TICK), seen);
    daemon_start("--scripts scripts");
    c = connect_room("arena");
    call(c, "room.pause");
    cr_assert_geq(assert_is_at_one_frame(c), 4);
}
