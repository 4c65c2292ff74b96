/* SIGKILL at seeded moments, under pipelined writes to several rooms.
 *
 * Write number N to a room is one transaction that spawns the entity "N", deletes the entity of
 * write N - ALIVE, and notes N in the context. So the context alone says what the room must hold,
 * and indexes are forever being reused. */
#include <unistd.h>

#include "tests/e2e/harness/harness.h"
#include "tests/support/rng.h"

enum {
    ALIVE = 5,
    CRASHES = 8,
    WRITES = 150, /* to each room, before each crash */
    BURST = 5,
};

/* What has been heard from one room. */
typedef struct {
    const char *name;
    u64_array *handles; /* all that replies have carried in its id space */
    client *c;
    long long sent;
    long long answered;
    long long tick;
} ledger;

static void post_write(ledger *room)
{
    long long number = ++room->sent;
    post(room->c,
         "transaction {'commands':[{'method':'spawn','params':{'name':'%lld'}},"
         "{'method':'context.set','params':{'values':{'last':%lld}}},"
         "{'method':'delete','params':{'entities':[%s]}}]}",
         number, number, number > ALIVE ? format("'%lld'", number - ALIVE) : "");
}

/* Gives false once the connection has ended. */
static bool record_answer(ledger *room)
{
    const cJSON *response = reply(room->c);
    if (!response)
        return false;
    ecs_entity handle = (ecs_entity)number_at(response, "result.results.0.entity");
    for (size_t i = 0; i < room->handles->count; i++)
        cr_assert_neq(room->handles->items[i], handle, "%s reissued a handle", room->name);
    cr_assert(ARRAY_PUSH(NULL, room->handles, handle));
    room->tick = number_at(response, "result.tick");
    room->answered++;
    return true;
}

static void check_and_resume(ledger *room)
{
    room->c = connect_room(room->name);
    const cJSON *context = call(room->c, "context.get");
    long long last = number_at(context, "values.last");
    cr_assert_geq(last, room->answered, "%s lost an answered write", room->name);
    cr_assert_geq(number_at(context, "tick"), room->tick);
    cr_assert_leq(last, room->sent);

    long long alive = last < ALIVE ? last : ALIVE;
    cr_assert_eq(count_of(room->c, ""), alive, "%s is not as at the end of a tick", room->name);
    for (long long number = last - alive + 1; number <= last; number++)
        call(room->c, "get {'entity':'%lld'}", number);
    room->sent = room->answered = last;
}

static void write_until_killed(ledger *rooms, size_t count, rng *random)
{
    size_t bursts = 1 + rng_below(random, count * WRITES / BURST);
    for (size_t burst = 0; burst < bursts; burst++) {
        ledger *room = &rooms[rng_below(random, count)];
        for (int i = 0; i < BURST; i++)
            post_write(room);
        flush(room->c);
        while (rng_one_in(random, 2) && room->answered < room->sent)
            cr_assert(record_answer(room));
    }
    usleep((useconds_t)rng_below(random, 2000));
    daemon_stop(SIGKILL);
    for (size_t i = 0; i < count; i++) {
        while (record_answer(&rooms[i]))
            continue;
    }
}

static void crash_repeatedly(const char *flags, uint64_t seed)
{
    static u64_array handles[3];
    ledger rooms[] = {
        {"plain", &handles[0]},
        {"timed", &handles[1]},
        {"east", &handles[2]},
        {"west", &handles[2]},
    };
    daemon_start(flags);
    client *c = connect_admin();
    call(c, "room.create {'name':'plain','context':{'last':0}}");
    call(c, "room.create {'name':'timed','context':{'last':0},'tick_rate':500}");
    call(c, "room.create {'name':'east','context':{'last':0},'id_space':'world'}");
    call(c, "room.create {'name':'west','context':{'last':0},'id_space':'world'}");

    rng random = {seed};
    for (int crashes = 0; crashes <= CRASHES; crashes++) {
        if (crashes > 0) {
            write_until_killed(rooms, COUNT_OF(rooms), &random);
            daemon_restart(SIGKILL);
        }
        for (size_t i = 0; i < COUNT_OF(rooms); i++)
            check_and_resume(&rooms[i]);
    }
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        cr_assert_gt(handles[i].count, ALIVE, "too little was answered to prove anything");
}

E2E_TEST(crashes, no_answered_write_is_lost_and_no_handle_reissued)
{
    crash_repeatedly("--threads 1", 1);
}

E2E_TEST(crashes, nor_while_several_loops_are_taking_snapshots)
{
    crash_repeatedly("--threads 4 --snapshot-after 1", 2);
}

ROOM_TEST(crashes, what_a_read_has_revealed_is_not_lost)
{
    client *writer = connect_room("arena");
    call(c, "observe");
    tell(writer, "spawn {'name':'unawaited'}");
    flush(writer);
    notification(c, "events");
    call(c, "get {'entity':'unawaited'}");
    call(restart_in_arena(SIGKILL), "get {'entity':'unawaited'}");
}

E2E_TEST(crashes, one_that_interrupts_a_large_snapshot_loses_nothing)
{
    client *c = start_in_arena("--snapshot-after 1GB");
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "spawn {'count':3000,'components':{'Note':{'text':'%s'}}}", repeat("x", 1000));
    rng random = {3};
    for (int crashes = 1; crashes <= 4; crashes++) {
        client *writer = connect_room("arena");
        hand_over(c, "room.snapshot");
        call(writer, "spawn {'components':{'Note':{}}}");
        usleep((useconds_t)rng_below(&random, 3000));
        c = restart_in_arena(SIGKILL);
        cr_assert_eq(count_of(c, "Note"), 3000 + crashes);
    }
}
