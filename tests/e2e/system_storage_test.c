/* What systems write is stored, although no request waits for it.
 *
 * The systems here count frames: in every entity's column, in a few scattered rows, and on edges.
 * So a room is as at the end of some tick only if all those counts equal its frame. */
#include <sqlite3.h>

#include "tests/e2e/harness/harness.h"
#include "tests/support/rng.h"

enum {
    ENTITIES = 600,
    MOVES = 12,
};

static void populate(client *c)
{
    call(c, "component.define {'name':'Age','fields':{'frames':'i32','id':'f64'}}");
    call(c, "component.define {'name':'Rare','fields':{'frames':'i32','parity':'string'}}");
    call(c, "component.define {'name':'Tag'}");
    call(c, "relation.define {'name':'Orbits','fields':{'frames':'i32'}}");
    spawn_named(c, "sun");
    call(c, "spawn {'count':%d,'components':{'Age':{}}}", ENTITIES - 3);
    call(c, "spawn {'count':3,'components':{'Age':{},'Rare':{}},'relations':{'Orbits':'sun'}}");
    call(c, "update {'query':'','set':{'Age.id':'$this'}}");
    call(c, "system.define {'name':'age','query':'','set':{'Age.frames':'Age.frames + 1'}}");
    call(c, "system.define {'name':'rare','query':'','set':{'Rare.frames':'Rare.frames + 1',"
            "'Rare.parity':'if(Age.frames %% 2 == 0, \\'even\\', \\'odd\\')',"
            "'Orbits(sun).frames':'Orbits(sun).frames + 1'}}");
}

/* Pauses the room, and gives its frame. */
static long long assert_whole(client *c)
{
    call(c, "room.pause");
    long long frame = number_at(call(c, "room.info"), "frame");
    cr_assert_eq(count_of(c, format("Age.frames == %lld, Age.id == $this", frame)), ENTITIES);
    cr_assert_eq(count_of(c, format("Rare.frames == %lld, Orbits(sun).frames == %lld, "
                                    "Rare.parity == \\'%s\\'",
                                    frame, frame, frame % 2 ? "odd" : "even")),
                 3);
    return frame;
}

/* Pushes, unlike replies, do not make the room store anything. */
static void await_frames(client *observer, size_t count)
{
    for (size_t i = 0; i < count; i++)
        notification(observer, "events");
}

static client *observe_frames(void)
{
    client *observer = connect_room("arena");
    call(observer, "observe {'names':['Rare']}");
    return observer;
}

/* Each move to another table also puts a different entity into the row that it leaves. */
static void move_between_frames(client *c, rng *random)
{
    client *observer = observe_frames();
    for (int i = 0; i < MOVES; i++) {
        size_t entity = rng_one_in(random, 3) ? ENTITIES + 1 : 2 + rng_below(random, 8);
        if (rng_one_in(random, 2))
            tell(c, "set {'entity':%zu,'components':{'Tag':{}}}", entity);
        else
            tell(c, "remove {'entity':%zu,'components':['Tag']}", entity);
        flush(c);
        await_frames(observer, 1 + rng_below(random, 4));
        if (i == MOVES / 2)
            call(c, "spawn");
    }
}

static void stop_repeatedly(const char *flags, int signal)
{
    client *c = start_in_arena(flags);
    populate(c);
    call(c, "room.configure {'tick_rate':500}");
    rng random = {1};
    for (int stops = 0; stops < 3; stops++) {
        call(c, "room.resume");
        long long answered = number_at(call(c, "room.step"), "frame");
        move_between_frames(c, &random);
        c = restart_in_arena(signal);
        cr_assert_gt(assert_whole(c), answered);
    }
}

E2E_TEST(system_storage, a_killed_room_is_as_at_the_end_of_some_tick)
{
    stop_repeatedly("", SIGKILL);
}

E2E_TEST(system_storage, also_while_it_takes_snapshots)
{
    stop_repeatedly("--snapshot-after 1", SIGKILL);
}

E2E_TEST(system_storage, and_so_is_a_stopped_room)
{
    stop_repeatedly("", SIGTERM);
}

ROOM_TEST(system_storage, stepped_frames_with_moves_between_them_are_all_kept)
{
    populate(c);
    for (int entity = 2; entity < 6; entity++) {
        post(c, "room.step {'frames':3}");
        post(c, "set {'entity':%d,'components':{'Tag':{}}}", entity);
    }
    post(c, "room.step {'frames':3}");
    last_result(c);
    cr_assert_eq(assert_whole(restart_in_arena(SIGKILL)), 15);
}

static long long last_journalled_tick(void)
{
    sqlite3 *db;
    sqlite3_stmt *row;
    cr_assert_eq(sqlite3_open_v2(DATA_DIRECTORY "/ecsd.db", &db, SQLITE_OPEN_READONLY, NULL),
                 SQLITE_OK);
    sqlite3_busy_timeout(db, PATIENCE_SECONDS * 1000);
    cr_assert(sqlite3_prepare_v2(db, "SELECT max(tick) FROM journal", -1, &row, NULL) ==
                      SQLITE_OK &&
                  sqlite3_step(row) == SQLITE_ROW,
              "%s", sqlite3_errmsg(db));
    long long tick = sqlite3_column_int64(row, 0);
    sqlite3_finalize(row);
    sqlite3_close(db);
    return tick;
}

/* Gives the tick of a frame that came after the last request. */
static long long run_unawaited(void)
{
    client *c = start_in_arena("--snapshot-after 1GB");
    populate(c);
    call(c, "room.configure {'tick_rate':100}");
    client *observer = observe_frames();
    await_frames(observer, 3);
    return number_at(notification(observer, "events"), "tick");
}

E2E_TEST(system_storage, frames_reach_the_disk_with_no_request_awaiting_them)
{
    long long tick = run_unawaited();
    for (patience waiting = {0}; last_journalled_tick() < tick;)
        keep_waiting(&waiting, "the frames to be stored");
    assert_whole(restart_in_arena(SIGKILL));
}

E2E_TEST(system_storage, stopping_stores_the_latest_frames)
{
    long long tick = run_unawaited();
    daemon_stop(SIGTERM);
    cr_assert_geq(last_journalled_tick(), tick);
    assert_whole(restart_in_arena(SIGTERM));
}
