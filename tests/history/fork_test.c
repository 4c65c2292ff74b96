/* room.fork: what the copy is, and what it is not. */
#include "tests/history/support/rooms.h"

ROOM_TEST(fork, is_independent_and_outlives_a_kill)
{
    spawn_named(c, "ada");
    long long tick = tick_of(call(c, "room.step {'frames':2}"));
    assert_has(call(c, "room.fork {'name':'copy'}"), "{'from':{'tick':%lld,'frame':2}}", tick);
    client *copy = connect_room("copy");
    cr_assert_str_eq(state_of(copy), state_of(c));
    call(copy, "delete {'entity':'ada'}");
    spawn_named(c, "bob");
    call(c, "get {'entity':'ada'}");
    refused(copy, "not_found", "get {'entity':'bob'}");

    const char *copied = state_of(copy);
    const char *original = state_of(c);
    call(c, "room.fork {'name':'untouched'}");
    call(restart_in_arena(SIGKILL), "room.delete {'name':'arena'}");
    cr_assert_str_eq(state_of(connect_room("copy")), copied);
    cr_assert_str_eq(state_of(connect_room("untouched")), original);
}

ROOM_TEST(fork, of_a_large_room_is_whole_and_can_be_forked)
{
    make_large(c);
    const char *state = state_of(c);
    client *copy = fork_as(c, "first", "");
    spawn_named(copy, "ada");
    assert_forks_to(copy, ",'tick':0", state);
    const char *later = state_of(copy);
    daemon_restart(SIGKILL);
    cr_assert_str_eq(state_of(connect_room("first")), later);
}

ROOM_TEST(fork, may_differ_in_durability_and_be_paused)
{
    spawn_named(c, "ada");
    client *fleeting = fork_as(c, "fleeting", ",'durable':false,'paused':true");
    assert_has(call(fleeting, "room.info"), "{'durable':false,'paused':true}");
    call(fleeting, "room.snapshot {'label':'one'}");
    spawn_named(fleeting, "bob");
    refused(fleeting, "not_found", "room.fork {'name':'past','tick':0}");
    call(fleeting, "room.fork {'name':'kept','snapshot':'one','durable':true}");
    c = restart_in_arena(SIGKILL);
    refused(c, "not_found", "join {'room':'fleeting'}");
    assert_has(call(connect_room("kept"), "room.info"), "{'entities':1}");
}

ROOM_TEST(fork, leaves_its_id_space)
{
    call(c, "room.create {'name':'west','id_space':'shard'}");
    call(c, "room.create {'name':'east','id_space':'shard'}");
    client *west = connect_room("west");
    long long ada = spawn_named(west, "ada");
    long long bob = spawn_named(connect_room("east"), "bob");
    client *copy = fork_as(west, "copy", "");
    cr_assert_null(find(call(copy, "room.info"), "id_space"));
    cr_assert_eq(spawn_named(copy, "eve"), bob + 1);
    cr_assert_eq(spawn_named(west, "eve"), bob + 1);
    call(copy, "room.snapshot {'label':'own'}");
    call(copy, "room.restore {'snapshot':'own'}");

    daemon_restart(SIGKILL);
    copy = connect_room("copy");
    assert_has(call(copy, "get {'entity':'ada'}"), "{'entity':%lld}", ada);
    cr_assert_eq(spawn_named(copy, "joe"), bob + 2);
}

E2E_TEST(fork, runs_the_script_but_is_never_matched)
{
    client *c = start_script("table", "");
    client *copy = fork_as(c, "copy", "");
    call(copy, "call {'action':'whoami'}");
    call(copy, "room.delete {'name':'arena'}");
    for (int i = 0; i < 2; i++) {
        c = connect_admin();
        const char *found =
            text_at(call(c, "room.match {'script':'table','subject':'ann'}"), "room");
        cr_assert_str_neq(found, "copy");
        call(c, "room.delete {'name':'%s'}", found);
        daemon_restart(SIGKILL);
    }
}

ROOM_TEST(fork, refuses_bad_params)
{
    call(c, "room.snapshot {'label':'one'}");
    refused(c, "conflict", "room.fork {'name':'arena'}");
    refused(c, "invalid_params", "room.fork {'name':'*'}");
    refused(c, "invalid_params", "room.fork {'name':'copy','snapshot':'one','tick':0}");
    refused(c, "not_found", "room.fork {'name':'copy','snapshot':'two'}");
    cr_assert_eq(json_length(at(call(c, "room.list"), "rooms")), 1);
}

E2E_TEST(fork, and_diff_reach_a_large_room_that_is_not_durable)
{
    daemon_start("");
    call(connect_admin(), "room.create {'name':'arena','durable':false}");
    client *c = connect_room("arena");
    call(c, "room.snapshot {'label':'empty'}");
    call(c, "spawn {'count':100000}");
    call(c, "room.fork {'name':'copy'}");
    assert_has(call(connect_room("copy"), "room.info"), "{'entities':100000}");
    assert_has(call(c, "room.diff {'from_snapshot':'empty'}"), "{'counts':{'spawn':100000}}");
    refused(c, "not_found", "room.diff {'from':99,'to_snapshot':'missing'}");
}
