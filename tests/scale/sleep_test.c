/* Rooms that leave memory, and come back. A clean restart is the quick way to put one to sleep. */
#include "tests/scale/sleepers.h"

E2E_TEST(sleep, an_unused_room_comes_back_just_as_it_was)
{
    client *c = start_in_arena("--sleep-after 1");
    call(c, "component.define {'name':'Tag'}");
    call(c, "spawn {'count':6,'components':{'Tag':{}}}");
    call(c, "room.snapshot {'label':'early'}");
    call(c, "delete {'entities':[2,4]}");
    call(c, "room.step {'frames':3}");
    const char *questions[] = {"query {'query':'Tag','return':'ids'}", "room.snapshots",
                               "join {'room':'arena'}"};
    const char *answers[COUNT_OF(questions)];
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        answers[i] = printed(call(c, "%s", questions[i]));
    call(c, "leave");

    await_sleep(c, "arena");
    assert_has(listed(c, "arena"), "{'entities':4,'frame':3,'memory':0}");
    call(c, "join {'room':'arena'}");
    cr_assert_not(is_asleep(c, "arena"));
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        cr_assert_str_eq(printed(call(c, "%s", questions[i])), answers[i]);
    cr_assert_gt(spawn_named(c, "new"), 6);
    call(c, "room.snapshot");
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 5);
}

E2E_TEST(sleep, a_room_in_use_stays_awake)
{
    client *c = start_with_scripts("--sleep-after 1");
    call(c, "room.create {'name':'running','tick_rate':5}");
    call(c, "room.create {'name':'in_memory','durable':false}");
    const char *seated = text_at(call(c, "room.match {'script':'table','subject':'a'}"), "room");
    connect_room("joined");
    call(c, "room.create {'name':'paused','tick_rate':5}");
    call(c, "join {'room':'paused'}");
    call(c, "room.pause");
    call(c, "leave");

    await_sleep(c, "paused");
    const char *awake[] = {"running", "in_memory", seated, "joined"};
    for (size_t i = 0; i < COUNT_OF(awake); i++)
        cr_assert_not(is_asleep(c, awake[i]), "%s", awake[i]);

    c = restart(SIGTERM);
    cr_assert_not(is_asleep(c, "running") || is_asleep(c, seated));
    assert_has(listed(c, "paused"), "{'asleep':true,'paused':true,'tick_rate':5}");
}

ROOM_TEST(sleep, a_summary_does_not_outlive_a_write)
{
    spawn_named(c, "first");
    c = restart_in_arena(SIGTERM);
    call(c, "room.configure {'tick_rate':50}");
    assert_has(listed(restart(SIGKILL), "arena"), "{'tick_rate':50}");
    cr_assert_not(is_asleep(connect_admin(), "arena"));
}

ROOM_TEST(sleep, a_quiet_room_is_not_loaded_after_a_crash)
{
    spawn_named(c, "first");
    for (patience waiting = {0}; select_number("SELECT count(*) FROM summaries") == 0;)
        keep_waiting(&waiting, "the summary");
    assert_has(listed(restart(SIGKILL), "arena"), "{'asleep':true,'entities':1,'tick':1}");
}

ROOM_TEST(sleep, many_can_wake_it_at_once_or_give_up)
{
    call(c, "spawn {'count':20000}");
    restart(SIGTERM);
    client *comers[20];
    for (size_t i = 0; i < COUNT_OF(comers); i++)
        comers[i] = connect_admin();
    for (size_t i = 0; i < COUNT_OF(comers); i++) {
        post(comers[i], "join {'room':'arena'}");
        post(comers[i], "query {'query':'','return':'count'}");
        flush(comers[i]);
        if (i % 2)
            disconnect(comers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(comers); i += 2)
        assert_has(last_result(comers[i]), "{'count':20000}");
}

ROOM_TEST(sleep, it_can_be_deleted_as_it_wakes)
{
    call(c, "spawn {'count':100000}");
    client *admin = restart(SIGTERM);
    c = connect_admin();
    post(c, "join {'room':'arena'}");
    flush(c);
    call(admin, "room.delete {'name':'arena'}");
    cr_assert_not_null(reply(c));
    cr_assert_null(listed(restart(SIGKILL), "arena"));
}

ROOM_TEST(sleep, the_daemon_can_stop_as_it_wakes)
{
    call(c, "spawn {'count':100000}");
    client *admin = restart(SIGTERM);
    c = connect_admin();
    post(c, "join {'room':'arena'}");
    flush(c);
    call(admin, "room.list");
    cr_assert_eq(count_of(restart_in_arena(SIGTERM), ""), 100000);
}

/* The connection reads none of its replies, so the stop takes all the time that it is allowed. */
ROOM_TEST(sleep, it_sleeps_through_a_slow_stop)
{
    restart(SIGTERM);
    c = connect_room("other");
    call(c, "context.set {'values':{'long':'%s'}}", repeat("x", 1 << 19));
    for (int i = 0; i < 40; i++)
        post(c, "context.get");
    flush(c);
    cr_assert_not_null(reply(c));
    cr_assert(is_asleep(restart(SIGTERM), "arena"));
}

E2E_TEST(sleep, a_match_finds_it_and_its_script_runs)
{
    client *c = start_with_scripts("");
    call(c, "room.create {'name':'closed','script':'table','labels':{'mode':1},'locked':true}");
    call(c, "room.create {'name':'open','script':'table','labels':{'mode':1}}");
    c = restart(SIGTERM);
    assert_has(listed(c, "open"), "{'asleep':true,'script':'table','labels':{'mode':1}}");
    const cJSON *match = call(c, "room.match {'script':'table','subject':'a','labels':{'mode':1}}");
    assert_has(match, "{'room':'open'}");
    cr_assert(is_asleep(c, "closed"));

    client *player = connect_tcp();
    call(player, "auth {'token':'%s'}", text_at(match, "token"));
    call(player, "join {'room':'open'}");
    assert_is(act(player, "grow"), "1");
}

/* With a snapshot and no summary to wait for, it sleeps before it would next be tidied. */
E2E_TEST(sleep, a_halted_room_can_sleep_just_after_a_tick)
{
    client *c = start_with_scripts("--sleep-after 1");
    call(c, "room.create {'name':'arena','script':'table'}");
    daemon_stop(SIGTERM);
    c = start_in_arena("--sleep-after 1");
    assert_has(listed(c, "arena"), "{'halted':true}");
    call(c, "spawn");
    call(c, "room.snapshot");
    call(c, "leave");
    await_sleep(c, "arena");
    call(c, "room.create {'name':'later'}");
    await_sleep(c, "later");
}

E2E_TEST(sleep, its_empty_ttl_still_runs_out)
{
    daemon_start("--sleep-after 1");
    client *c = connect_admin();
    call(c, "room.create {'name':'brief','empty_ttl':4}");
    for (patience waiting = {0}; listed(c, "brief");)
        keep_waiting(&waiting, "the room to be deleted");
    cr_assert_null(listed(restart(SIGTERM), "brief"));
}

E2E_TEST(sleep, it_gives_its_indexes_back_to_its_id_space)
{
    daemon_start("");
    client *c = connect_admin();
    call(c, "room.create {'name':'arena','id_space':'zone'}");
    call(c, "room.create {'name':'other','id_space':'zone'}");
    cr_assert_eq(spawn_named(connect_room("other"), "gone"), 1);
    c = restart_in_arena(SIGTERM);
    cr_assert(is_asleep(c, "other"));
    call(c, "room.delete {'name':'other'}");
    cr_assert_eq(spawn_named(c, "heir"), (1LL << 32) + 1);
}

ROOM_TEST(sleep, a_journal_that_has_lost_its_end_is_damage)
{
    spawn_named(c, "first");
    spawn_named(c, "second");
    daemon_stop(SIGTERM);
    alter_database("DELETE FROM journal WHERE position = (SELECT max(position) FROM journal)");
    daemon_start("");
    c = connect_admin();
    assert_mentions(refused(c, "storage", "join {'room':'arena'}"), "journal");
    cr_assert_not_null(find(listed(c, "arena"), "damage"));
}

ROOM_TEST(sleep, history_expires_unless_it_could_mend_the_room)
{
    client *other = connect_room("other");
    for (int round = 0; round < 2; round++) {
        call(c, "spawn");
        call(other, "spawn");
        call(c, "room.snapshot");
        call(other, "room.snapshot");
    }
    daemon_stop(SIGTERM);
    alter_database("UPDATE snapshot_chunks SET checksum = 0 WHERE stream = 1 AND snapshot = 2");
    long long rows = select_number("SELECT count(*) FROM journal WHERE stream = 1");
    daemon_start("--history 0");
    for (patience waiting = {0};
         select_number("SELECT count(*) FROM journal WHERE stream = 2") > 0;)
        keep_waiting(&waiting, "the sweep");
    cr_assert_gt(rows, 0);
    cr_assert_eq(select_number("SELECT count(*) FROM journal WHERE stream = 1"), rows);
}
