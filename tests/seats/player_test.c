/* What a player may do, and what it is told. */
#include "tests/seats/support/players.h"

SCRIPT_TEST(player, learns_nothing_from_errors, "table")
{
    client *ann = join_player("ann");
    cr_assert_str_eq(refused(ann, "script", "call {'action':'raise'}"),
                     "the room's script has failed");
    assert_mentions(warning_of(c, "script"), "did you mean \"Label\"");
    cr_assert_str_eq(refused(ann, "conflict", "call {'action':'refuse'}"), "not your turn");
    assert_lacks(refused(ann, "not_found", "call {'action':'groww'}"), "did you mean");
    assert_lacks(refused(ann, "invalid_params", "call {'action':'say','args':{'too':1}}"),
                 "did you mean");
    tell(ann, "call {'action':'raise'}");
    cr_assert_str_eq(warning_of(ann, "script"), "the room's script has failed");
    assert_quiet(ann);
}

SCRIPT_TEST(player, is_never_warned_of_the_script, "table")
{
    client *ann = join_player("ann");
    client *reader = connect_with(token_for("reader", "arena"));
    call(reader, JOIN);
    call(c, "context.set {'values':{'fails':'system'}}");
    call(c, "room.step");
    assert_mentions(warning_of(reader, "script"), "secret");
    assert_quiet(ann);
    refused(reader, "forbidden", "call {'action':'whoami'}");
}

SCRIPT_TEST(player, acts_only_for_its_own_seat, "table")
{
    join_player("bob");
    refused(join_player("ann"), "forbidden", "call {'action':'grow','seat':1}");
    assert_has(call(c, "call {'action':'grow','seat':1}"), "{'value':1}");
}

E2E_TEST(player, gets_its_last_input_back_even_if_it_was_refused)
{
    start_script("table", "");
    client *ann = join_player("ann");
    call(ann, "subscribe {'view':'mine'}");
    BATCH(ann, "call {'action':'grow','input':7}", "call {'action':'refuse','input':8}");
    assert_has(notification(ann, "delta"), "{'input':8}");
}

E2E_TEST(player, who_makes_an_action_run_away_rests_alone)
{
    client *c = start_script("table", "--max-script-time 500 --max-script-steps 100000000000");
    client *ann = join_player("ann");
    client *bob = join_player("bob");
    static const char brief[] = "call {'action':'spin','args':{'forever':false}}";
    assert_has(BATCH(ann, "call {'action':'spin','args':{'forever':true}}", brief),
               "[{'error':{}},{'error':{'data':{'kind':'script'}}}]");
    call(bob, brief);
    assert_mentions(warning_of(c, "script"), "--max-script-time");
}

static void stream_inputs(client *player, int count)
{
    for (int i = 0; i < count; i++)
        tell(player, "call {'action':'grow'}");
    flush(player);
}

static void await_size(client *admin, int size)
{
    for (patience waiting = {0}; count_of(admin, format("Label.size == %d", size)) == 0;)
        keep_waiting(&waiting, "the inputs to be applied");
}

SCRIPT_TEST(player, who_streams_inputs_is_heard_whatever_becomes_of_the_timer, "table")
{
    static const char *const changes[] = {"room.configure {'tick_rate':100}", "room.pause",
                                          "room.resume", "room.configure {'tick_rate':0}",
                                          "room.configure {'tick_rate':100}"};
    client *ann = join_player("ann");
    int size = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(changes); i++) {
        if (i % 2 == 0)
            call(c, "%s", changes[i / 2]);
        stream_inputs(ann, 3);
        await_size(c, size += 3);
    }
    call(ann, "ping");
    stream_inputs(ann, 1);
    await_size(c, ++size);
    stream_inputs(ann, 1);
    disconnect(ann);
    await_size(c, ++size);
    await_members(c, 1);
}

SCRIPT_TEST(player, who_streams_inputs_is_heard_after_its_room_has_gone, "table")
{
    call(c, "room.configure {'tick_rate':100}");
    client *ann = join_player("ann");
    stream_inputs(ann, 1);
    await_size(c, 1);
    call(c, "room.delete {'name':'arena'}");
    warning_of(ann, "not_found");
    call(ann, "ping");
}
