/* room.restore: what comes back, what stays, and what a crash leaves. */
#include <unistd.h>

#include "tests/history/support/rooms.h"

#define RESTORE "room.restore {'snapshot':'then'}"
#define SNAPSHOT "room.snapshot {'label':'then'}"

static void change_and_restore(client *c)
{
    call(c, "component.define {'name':'Health','fields':{'hp':'i32'}}");
    call(c, "spawn {'name':'ada','components':{'Health':{'hp':5}}}");
    call(c, "context.set {'values':{'level':1}}");
    call(c, "room.step {'frames':3}");
    long long id = number_at(call(c, SNAPSHOT), "snapshot");
    const char *then = state_of(c);
    for (int by_id = 0; by_id < 2; by_id++) {
        call(c, "component.delete {'name':'Health'}");
        call(c, "delete {'entity':'ada'}");
        call(c, "context.set {'values':{'level':2,'extra':true}}");
        long long tick = tick_of(call(c, "room.step"));
        long long epoch = number_at(call(c, "room.info"), "epoch");

        const cJSON *restored =
            by_id ? call(c, "room.restore {'snapshot':%lld}", id) : call(c, RESTORE);
        assert_has(restored, "{'frame':3}");
        cr_assert_gt(tick_of(restored), tick);
        cr_assert_neq(number_at(restored, "epoch"), epoch);
        assert_has(call(c, "room.info"), "{'epoch':%lld}", number_at(restored, "epoch"));
        cr_assert_str_eq(state_of(c), then);
        assert_has(call(c, "get {'entity':'ada'}"), "{'components':{'Health':{'hp':5}}}");
        assert_is(context_of(c), "{'level':1}");
    }
}

ROOM_TEST(restore, brings_back_contents_context_and_frame)
{
    change_and_restore(c);
}

ROOM_TEST(restore, does_so_in_a_large_room)
{
    make_large(c);
    change_and_restore(c);
    const char *restored = state_of(c);
    cr_assert_str_eq(state_of(restart_in_arena(SIGKILL)), restored);
}

E2E_TEST(restore, does_so_in_a_room_that_is_not_durable)
{
    daemon_start("");
    call(connect_admin(), "room.create {'name':'arena','durable':false}");
    change_and_restore(connect_room("arena"));
}

ROOM_TEST(restore, keeps_the_options)
{
    call(c, SNAPSHOT);
    call(c, "room.pause");
    call(c, "room.configure {'tick_rate':30,'max_seats':2}");
    call(c, RESTORE);
    static const char options[] = "{'paused':true,'tick_rate':30,'max_seats':2}";
    assert_has(call(c, "room.info"), options);
    assert_has(call(restart_in_arena(SIGKILL), "room.info"), options);
}

ROOM_TEST(restore, refuses_what_it_cannot_do)
{
    call(c, SNAPSHOT);
    assert_mentions(refused(c, "not_found", "room.restore {'snapshot':'than'}"), "\"then\"");
    refused(c, "not_found", "room.restore {'snapshot':99}");
    refused(c, "invalid_params", "room.restore");
    call(c, "snapshot.delete {'snapshot':'then'}");
    refused(c, "not_found", RESTORE);

    call(c, "room.create {'name':'shared','id_space':'shard'}");
    call(c, "join {'room':'shared'}");
    call(c, SNAPSHOT);
    assert_mentions(refused(c, "conflict", RESTORE), "id_space");
}

typedef struct {
    long long items[256];
    size_t count;
} handles;

static void spawn_anew(client *c, handles *issued)
{
    const cJSON *spawned = at(call(c, "spawn {'count':4}"), "entities");
    for (const cJSON *entity = spawned->child; entity; entity = entity->next) {
        long long handle = (long long)entity->valuedouble;
        for (size_t i = 0; i < issued->count; i++)
            cr_assert_neq(issued->items[i], handle, "%lld was issued twice", handle);
        cr_assert_lt(issued->count, COUNT_OF(issued->items));
        issued->items[issued->count++] = handle;
    }
}

/* Every index in use is freed, and then wanted again. */
static void churn(client *c, handles *issued)
{
    call(c, "room.reset");
    spawn_anew(c, issued);
    spawn_anew(c, issued);
}

ROOM_TEST(restore, never_lets_a_handle_return)
{
    handles issued = {0};
    churn(c, &issued);
    call(c, "delete {'entity':2}");
    call(c, SNAPSHOT);
    churn(c, &issued);
    call(c, RESTORE);
    for (size_t i = 8; i < issued.count; i++)
        refused(c, "not_found", "get {'entity':%lld}", issued.items[i]);
    churn(c, &issued);

    call(c, "room.snapshot {'label':'later'}");
    const char *later = state_of(c);
    for (int round = 0; round < 4; round++) {
        call(c, "room.restore {'snapshot':'%s'}", round % 2 ? "later" : "then");
        if (round % 2)
            cr_assert_str_eq(state_of(c), later);
        if (round >= 2)
            call(c, "room.snapshot");
        c = restart_in_arena(SIGKILL);
        churn(c, &issued);
        churn(c, &issued);
    }
}

ROOM_TEST(restore, is_whole_or_undone_after_a_kill)
{
    handles issued = {0};
    make_large(c);
    call(c, SNAPSHOT);
    const char *then = state_of(c);
    for (unsigned delay_ms = 0; delay_ms < 200; delay_ms = delay_ms * 2 + 3) {
        call(c, "delete {'entities':[%u]}", delay_ms + 1);
        spawn_anew(c, &issued);
        const char *before = state_of(c);
        call(c, "room.configure {'max_seats':%u}", delay_ms + 1);
        hand_over(c, RESTORE);
        usleep(delay_ms * 1000); /* any moment will do, and this spreads them */
        c = restart_in_arena(SIGKILL);
        const char *found = state_of(c);
        cr_assert(strcmp(found, then) == 0 || strcmp(found, before) == 0, "%s", found);
        assert_has(call(c, "room.info"), "{'max_seats':%u}", delay_ms + 1);
    }
    spawn_anew(c, &issued);
}

E2E_TEST(restore, brings_back_timers_and_keeps_the_script)
{
    start_with_scripts("");
    script_write("bell.lua", "room.on_create(function() room.spawn {} end)\n"
                             "room.timer('ring', function(n) room.context.rang = n end)\n"
                             "room.action('wind', { n = 'u8' }, function(_, args)\n"
                             "  room.after(2 / 60, 'ring', args.n)\n"
                             "end)");
    client *c = open_room("arena", "bell", "");
    call(c, "call {'action':'wind','args':{'n':1}}");
    call(c, SNAPSHOT);
    call(c, "room.step {'frames':2}");
    call(c, "call {'action':'wind','args':{'n':2}}");
    call(c, RESTORE);
    assert_is(context_of(c), "{}");
    call(c, "room.step {'frames':9}");
    assert_is(context_of(c), "{'rang':1}");
    assert_has(call(c, "room.info"), "{'entities':1}");
}
