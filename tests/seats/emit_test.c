/* Messages, from the wire and from scripts. */
#include "tests/seats/support/players.h"

SCRIPT_TEST(emit, reaches_the_room_with_its_tick_and_is_not_stored, "table")
{
    client *ann = join_player("ann");
    client *outsider = connect_room("elsewhere");
    long long tick = number_at(call(c, "emit {'name':'gong','data':[1,null]}"), "tick");
    assert_is(notification(ann, "message"), "{'name':'gong','data':[1,null],'tick':%lld}", tick);
    assert_has(notification(c, "message"), "{'name':'gong'}");
    act(ann, "say");
    assert_has(notification(c, "message"), "{'name':'shout','data':{'loud':true}}");
    assert_quiet(outsider);
    assert_quiet(join_player("bob"));
    refused(ann, "forbidden", "emit {'name':'gong'}");
    refused(c, "invalid_params", "emit {'name':''}");
}

SCRIPT_TEST(emit, reaches_only_the_seats_that_it_names, "table")
{
    client *ann = join_player("ann");
    client *bob = join_player("bob");
    client *eve = join_player("eve");
    call(c, "emit {'name':'nobody','to':[]}");
    call(c, "call {'action':'say','args':{'to':{}}}");
    call(c, "emit {'name':'one','to':1}");
    call(c, "call {'action':'say','args':{'to':[2,1,2]}}");
    refused(c, "not_found", "emit {'name':'half','to':[3,99]}");
    assert_has(notification(ann, "message"), "{'name':'one'}");
    assert_has(notification(ann, "message"), "{'name':'whisper','data':'psst'}");
    assert_has(notification(bob, "message"), "{'name':'whisper'}");
    client *const all[] = {c, ann, bob, eve};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_quiet(all[i]);
}

SCRIPT_TEST(emit, is_undone_with_its_command, "table")
{
    client *ann = join_player("ann");
    const char *failing = "transaction {'commands':[{'method':'emit','params':{'name':'lost'}},"
                          "{'method':'delete','params':{'entity':99}}]}";
    BATCH(c, "emit {'name':'first'}", "call {'action':'raise'}", failing, "emit {'name':'last'}");
    assert_has(notification(ann, "message"), "{'name':'first'}");
    assert_has(notification(ann, "message"), "{'name':'last'}");
    assert_quiet(ann);
}

SCRIPT_TEST(emit, from_on_join_reaches_the_newcomer, "table")
{
    call(c, "context.set {'values':{'greets':true}}");
    assert_has(notification(join_player("ann"), "message"), "{'name':'welcome','data':'ann'}");
}

SCRIPT_TEST(emit, does_not_reach_a_player_who_is_turned_away, "table")
{
    call(c, "context.set {'values':{'refuses':'join'}}");
    call(c, "room.configure {'tick_rate':0.001}");
    hand_over(c, "emit {'name':'members only'}");
    client *ann = connect_player("ann");
    refused(ann, "conflict", JOIN);
    result(c);
    assert_quiet(ann);
}

E2E_TEST(emit, past_the_limit_fails_alone)
{
    client *c = start_in_arena("--max-output 64KB");
    const char *large = format("emit {'name':'large','data':'%s'}", repeat("a", 40000));
    assert_has(BATCH(c, large, large, "emit {'name':'small'}"),
               "[{'result':{}},{'error':{'data':{'kind':'limit'}}},{'result':{}}]");
    assert_has(notification(c, "message"), "{'name':'large'}");
    assert_has(notification(c, "message"), "{'name':'small'}");
}

E2E_TEST(emit, a_receiver_that_keeps_up_gets_a_whole_tick_of_small_ones)
{
    start_with_scripts("--max-output 64KB");
    script_write("chatter.lua",
                 "room.action('chat', function() for i = 1, 2000 do room.emit('n', i) end end)");
    client *c = open_room("arena", "chatter", "");
    act(c, "chat");
    for (int i = 1; i <= 2000; i++)
        assert_has(notification(c, "message"), "{'data':%d}", i);
}

E2E_TEST(emit, a_receiver_that_falls_behind_is_disconnected_with_the_reason)
{
    client *c = start_in_arena("--max-output 64KB");
    client *slow = connect_unix();
    call(slow, JOIN);
    const char *padding = repeat("a", 30000);
    for (int i = 0; i < 100; i++)
        call(c, "emit {'name':'%d','data':'%s'}", i, padding);
    const cJSON *message;
    for (int i = 0; find(message = receive(slow), "params.name"); i++)
        assert_has(message, "{'params':{'name':'%d'}}", i);
    assert_mentions(text_at(message, "params.message"), "--max-output");
    assert_closed(slow);
}
