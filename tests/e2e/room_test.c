/* Rooms: creating, joining, configuring, resetting and deleting them, and their id spaces. */
#include "tests/e2e/harness/harness.h"

static client *create_in_space(const char *room)
{
    client *c = connect_admin();
    call(c, "room.create {'name':'%s','id_space':'world'}", room);
    call(c, "join {'room':'%s'}", room);
    return c;
}

ROOM_TEST(rooms, each_is_a_world_of_its_own)
{
    client *other = connect_room("other");
    call(c, "component.define {'name':'Frozen'}");
    cr_assert_eq(spawn_named(c, "ship"), 1);
    cr_assert_eq(spawn_named(other, "ship"), 1);
    refused(other, "bad_query", "query {'query':'Frozen'}");
    call(other, "delete {'entity':'ship'}");
    assert_has(call(c, "room.info"), "{'name':'arena','entities':1,'tick':2,'frame':0}");
    assert_has_unordered(call(c, "room.list"), "{'rooms':[{'name':'arena'},{'name':'other'}]}");
}

ROOM_TEST(rooms, a_taken_name_or_a_bad_option_creates_nothing)
{
    refused(c, "conflict", "room.create {'name':'arena'}");
    refused(c, "invalid_params", "room.create {'name':''}");
    refused(c, "invalid_params", "room.create {'name':'%s'}", repeat("a", 256));
    refused(c, "invalid_params", "room.create {'name':'a','tick_rate':-1}");
    refused(c, "invalid_params", "room.create {'name':'a','tick_rate':1001}");
    refused(c, "invalid_params", "room.configure {'tick_rate':-1}");
    assert_has(call(c, "room.list"), "{'rooms':[{'name':'arena'}]}");
}

ROOM_TEST(rooms, after_leaving_or_a_failed_join_a_connection_is_in_none)
{
    call(c, "leave");
    refused(c, "no_room", "spawn");
    call(c, "leave");
    call(c, "join {'room':'arena'}");
    refused(c, "not_found", "join {'room':'nowhere'}");
    refused(c, "no_room", "room.info");
}

ROOM_TEST(rooms, even_a_malformed_join_leaves_the_room)
{
    static const char *const cases[][2] = {
        {"{'room':'other','craete':true}", "invalid_params"},
        {"{'room':'other','room':'other'}", "invalid_request"},
        {"{'room':'caf\xe9'}", "parse_error"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        call(c, "join {'room':'arena'}");
        refused(c, cases[i][1], "join %s", cases[i][0]);
        refused(c, "no_room", "spawn");
    }
}

ROOM_TEST(rooms, join_gives_the_tick_and_an_epoch_that_changes_on_a_restart)
{
    call(c, "spawn");
    const cJSON *joined = call(c, "join {'room':'arena'}");
    const char *epoch = printed(at(joined, "epoch"));
    assert_has(call(connect_admin(), "join {'room':'arena'}"), "{'tick':1,'epoch':%s}", epoch);
    joined = call(restart_in_arena(SIGKILL), "join {'room':'arena'}");
    assert_has(joined, "{'tick':1}");
    cr_assert_str_neq(printed(at(joined, "epoch")), epoch);
}

ROOM_TEST(rooms, options_and_pausing_survive_a_crash)
{
    call(c, "room.create {'name':'seeded','seed':42,'context':{'gravity':9.8}}");
    call(c, "room.configure {'tick_rate':12.5}");
    call(c, "room.pause");
    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "room.info"), "{'tick_rate':12.5,'paused':true,'durable':true}");
    call(c, "join {'room':'seeded'}");
    assert_has(call(c, "room.info"), "{'seed':42,'paused':false}");
    assert_is(at(call(c, "context.get"), "values"), "{'gravity':9.8}");
}

ROOM_TEST(rooms, context_is_merged_by_key)
{
    call(c, "context.set {'values':{'kept':[1],'replaced':{'a':1}}}");
    call(c, "context.set {'values':{'replaced':{'b':2},'':null,'a\\'b':'c'}}");
    assert_is(at(call(restart_in_arena(SIGKILL), "context.get"), "values"),
              "{'kept':[1],'replaced':{'b':2},'':null,'a\\'b':'c'}");
}

ROOM_TEST(rooms, a_reset_keeps_definitions_and_context_and_old_handles_stay_dead)
{
    call(c, "relation.define {'name':'Guards','on_delete_target':'restrict'}");
    call(c, "context.set {'values':{'level':3}}");
    call(c, "spawn {'entities':[{'name':'gate'},{'relations':{'Guards':'gate'}}]}");
    call(c, "room.reset");
    c = restart_in_arena(SIGKILL);
    cr_assert_eq(count_of(c, "?Guards"), 0);
    assert_has(call(c, "context.get"), "{'values':{'level':3}}");
    cr_assert_gt(spawn_named(c, "gate"), 2);
    refused(c, "not_found", "get {'entity':1}");
}

ROOM_TEST(rooms, deleting_one_tells_its_connections_and_puts_them_out)
{
    call(c, "observe");
    call(connect_admin(), "room.delete {'name':'arena'}");
    assert_has(notification(c, "warning"), "{'data':{'kind':'not_found'}}");
    refused(c, "no_room", "spawn");
    refused(c, "not_found", "room.delete {'name':'arena'}");
    daemon_restart(SIGKILL);
    assert_has(call(connect_admin(), "room.list"), "{'rooms':[]}");
}

ROOM_TEST(rooms, deleting_one_answers_all_who_wait_on_it)
{
    client *stepper = connect_room("arena");
    call(c, "room.configure {'tick_rate':0.001}");
    hand_over(c, "spawn");
    hand_over(stepper, "room.step {'frames':1e15}");
    call(connect_admin(), "room.delete {'name':'arena'}");
    cr_assert_not_null(reply(c));
    cr_assert_not_null(reply(stepper));
    refused(stepper, "no_room", "room.info");
}

ROOM_TEST(rooms, a_deleted_ones_name_starts_afresh)
{
    spawn_named(c, "old");
    call(c, "room.snapshot {'label':'old'}");
    post(c, "room.delete {'name':'arena'}");
    post(c, "join {'room':'arena','create':true}");
    last_result(c);
    spawn_named(c, "new");
    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "query {'query':''}"), "{'rows':[{'name':'new'}]}");
    refused(c, "not_found", "snapshot.delete {'snapshot':'old'}");
}

ROOM_TEST(rooms, one_that_is_not_durable_is_gone_after_a_restart)
{
    call(c, "room.create {'name':'lobby','durable':false}");
    call(c, "join {'room':'lobby'}");
    assert_is(call(c, "spawn"), "{'entity':1,'tick':1}");
    call(c, "room.snapshot {'label':'early'}");
    assert_has(call(c, "room.snapshots"), "{'snapshots':[{'label':'early','tick':1}]}");
    assert_has(call(restart_in_arena(SIGTERM), "room.list"), "{'rooms':[{'name':'arena'}]}");
}

ROOM_TEST(rooms, a_labelled_snapshot_is_kept_until_it_is_deleted)
{
    call(c, "spawn");
    long long first = number_at(call(c, "room.snapshot {'label':'first'}"), "snapshot");
    refused(c, "conflict", "room.snapshot {'label':'first'}");
    for (int i = 0; i < 5; i++) {
        call(c, "spawn");
        call(c, "room.snapshot");
    }
    c = restart_in_arena(SIGKILL);
    assert_has(at(call(c, "room.snapshots"), "snapshots.0"),
               "{'snapshot':%lld,'label':'first','tick':1}", first);
    call(c, "snapshot.delete {'snapshot':'first'}");
    refused(c, "not_found", "snapshot.delete {'snapshot':%lld}", first);
    c = restart_in_arena(SIGKILL);
    cr_assert_null(find(call(c, "room.snapshots"), "snapshots.0.label"));
    cr_assert_eq(count_of(c, ""), 6);
}

ROOM_TEST(rooms, deleting_the_latest_snapshot_loses_nothing)
{
    call(c, "spawn");
    call(c, "room.snapshot {'label':'only'}");
    call(c, "spawn");
    call(c, "snapshot.delete {'snapshot':'only'}");
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 2);
}

E2E_TEST(id_spaces, rooms_draw_from_one_sequence_across_restarts)
{
    daemon_start("--threads 4");
    client *east = create_in_space("east");
    client *west = create_in_space("west");
    cr_assert_eq(spawn_named(east, "a"), 1);
    cr_assert_eq(spawn_named(west, "a"), 2);
    refused(west, "not_found", "get {'entity':1}");
    daemon_restart(SIGKILL);
    cr_assert_eq(spawn_named(connect_room("east"), "b"), 3);
    daemon_restart(SIGTERM);
    cr_assert_eq(spawn_named(connect_room("west"), "b"), 4);
    cr_assert_eq(spawn_named(connect_room("outside"), "a"), 1);
}

E2E_TEST(id_spaces, the_handles_of_deleted_rooms_are_not_issued_again)
{
    daemon_start("");
    client *c = create_in_space("east");
    call(c, "spawn {'count':3}");
    call(c, "room.delete {'name':'east'}");
    daemon_restart(SIGKILL);
    cr_assert_gt(spawn_named(create_in_space("west"), "a"), 3);
}

E2E_TEST(id_spaces, their_rooms_are_all_durable_or_none_is)
{
    daemon_start("");
    client *c = create_in_space("east");
    refused(c, "conflict", "room.create {'name':'west','id_space':'world','durable':false}");
    refused(c, "conflict", "room.create {'name':'east','id_space':'dream'}"); /* leaves no trace */
    call(c, "room.create {'name':'west','id_space':'dream','durable':false}");
    refused(c, "conflict", "room.create {'name':'north','id_space':'dream'}");
}
