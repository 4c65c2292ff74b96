/* Taking, keeping and losing seats. */
#include <stdio.h>

#include "tests/seats/support/players.h"
#include "tests/transport/support/http_client.h"

#define LONG_GRACE "room.configure {'seat_grace':3600}"

/* Waits for an empty room to expire, which shows that the daemon has met all shorter deadlines. */
static void let_deadlines_pass(client *c)
{
    call(c, "room.create {'name':'hourglass','empty_ttl':0.2}");
    for (patience waiting = {0}; json_length(at(call(c, "room.list"), "rooms")) > 1;)
        keep_waiting(&waiting, "the empty room to go");
}

SCRIPT_TEST(seat, is_an_entity_that_the_script_fills_in, "table")
{
    client *ann = connect_player("ann");
    assert_has(call(ann, JOIN), "{'seat':1}");
    cr_assert_eq(seat_of(join_player("bob")), 2);
    assert_has(call(ann, "subscribe {'view':'mine'}"),
               "{'rows':[{'entity':1,'components':{'Label':{'text':'ann join'}}}]}");
    assert_has_unordered(call(c, "room.info"),
                         "{'seats':2,'players':[{'subject':'ann','seat':1,'connected':true},{}]}");
    assert_notes(c, "join ann 1; join bob 2");
}

ROOM_TEST(seat, needs_no_script)
{
    client *ann = join_player("ann");
    cr_assert_eq(count_of(c, ""), 1);
    call(ann, "leave");
    cr_assert_eq(count_of(c, ""), 0);
}

SCRIPT_TEST(seat, outlives_a_dropped_connection, "table")
{
    call(c, LONG_GRACE);
    disconnect(join_player("ann"));
    await_notes(c, "join ann 1; disconnect ann 1");
    assert_has(call(c, "room.info"), "{'players':[{'seat':1,'connected':false}]}");
    cr_assert_eq(seat_of(join_player("ann")), 1);
    assert_notes(c, "reconnect ann 1");
}

SCRIPT_TEST(seat, goes_with_its_children_when_its_grace_is_over, "table")
{
    call(c, "room.configure {'seat_grace':0.05}");
    client *ann = join_player("ann");
    client *bob = join_player("bob");
    call(c, "spawn {'relations':{'ChildOf':1}}");
    disconnect(ann);
    await_seats(c, 1);
    assert_notes(c, "join ann 1; join bob 2; disconnect ann 1; leave ann 1");
    cr_assert_eq(count_of(c, ""), 1);
    cr_assert_eq(seat_of(bob), 2);
    cr_assert_neq(seat_of(join_player("ann")), 1);
}

SCRIPT_TEST(seat, goes_at_once_with_no_grace, "table")
{
    call(c, "room.configure {'seat_grace':0,'tick_rate':100}");
    disconnect(join_player("ann"));
    await_notes(c, "join ann 1; leave ann 1");
    await_seats(c, 0);
}

SCRIPT_TEST(seat, outlives_a_kill, "table")
{
    call(c, LONG_GRACE);
    assert_is(act(join_player("ann"), "grow"), "1");
    c = restart_in_arena(SIGKILL);
    await_notes(c, "join ann 1; disconnect ann 1");
    c = restart_in_arena(SIGKILL);
    assert_is(act(join_player("ann"), "grow"), "2");
    assert_notes(c, "reconnect ann 1");
}

SCRIPT_TEST(seat, expires_after_a_restart_too, "table")
{
    call(c, "room.configure {'seat_grace':0.05}");
    join_player("ann");
    await_seats(restart_in_arena(SIGKILL), 0);
    c = restart_in_arena(SIGTERM);
    assert_has(call(c, "room.info"), "{'players':[],'entities':0}");
}

SCRIPT_TEST(seat, is_kept_while_its_room_is_halted, "table")
{
    call(c, "room.configure {'seat_grace':0.01}");
    join_player("ann");
    cr_assert_eq(rename("scripts/table.lua", "table.lua"), 0);
    c = restart_in_arena(SIGKILL);
    cr_assert_str_eq(refused(connect_player("ann"), "script", JOIN),
                     "the room's script has failed");

    let_deadlines_pass(c);
    call(c, LONG_GRACE);
    cr_assert_eq(rename("table.lua", "scripts/table.lua"), 0);
    call(c, "room.reload");
    cr_assert_eq(seat_of(join_player("ann")), 1);
}

SCRIPT_TEST(seat, is_taken_over_by_a_second_connection, "table")
{
    client *old = join_player("ann");
    cr_assert_eq(seat_of(join_player("ann")), 1);
    assert_mentions(warning_of(old, "conflict"), "taken this seat over");
    assert_closed(old);
    disconnect(old);
    assert_has(call(c, "room.info"), "{'players':[{'connected':true}]}");
    assert_notes(c, "join ann 1");
}

SCRIPT_TEST(seat, a_takeover_answers_what_the_old_connection_had_queued, "table")
{
    call(c, "room.configure {'tick_rate':0.001}");
    client *old = join_player("ann");
    hand_over(old, "call {'action':'grow'}");
    client *ann = join_player("ann");
    assert_has(result(old), "{'value':1}");
    warning_of(old, "conflict");
    assert_closed(old);
    call(c, "room.configure {'tick_rate':0}");
    assert_is(act(ann, "grow"), "2");
}

SCRIPT_TEST(seat, a_failed_resume_changes_nothing, "table")
{
    call(c, LONG_GRACE);
    disconnect(join_player("ann"));
    await_notes(c, "join ann 1; disconnect ann 1");
    call(c, "context.set {'values':{'refuses':'reconnect'}}");
    const char *digest = text_at(call(c, "room.info {'digest':true}"), "digest");
    client *ann = connect_player("ann");
    cr_assert_str_eq(refused(ann, "conflict", JOIN), "not you");
    refused(ann, "no_room", "call {'action':'whoami'}");
    assert_has(call(c, "room.info {'digest':true}"),
               "{'digest':'%s','connections':1,'players':[{'seat':1,'connected':false}]}", digest);
    call(c, "context.set {'values':{'refuses':null}}");
    assert_has(call(ann, JOIN), "{'seat':1}");
}

SCRIPT_TEST(seat, is_given_up_by_leave_whatever_the_script_does, "table")
{
    client *ann = join_player("ann");
    call(ann, "leave");
    assert_notes(c, "join ann 1; leave ann 1");
    call(c, "context.set {'values':{'fails':'leave'}}");
    call(ann, JOIN);
    call(ann, "leave");
    assert_mentions(warning_of(c, "script"), "on_leave: table.lua:13: secret");
    assert_has(call(c, "room.info"), "{'players':[],'entities':0}");
    assert_quiet(ann);
}

SCRIPT_TEST(seat, that_a_relation_guards_is_left_behind, "table")
{
    client *ann = join_player("ann");
    call(c, "spawn {'relations':{'Guards':1}}");
    call(ann, "leave");
    assert_mentions(warning_of(c, "conflict"), "the seat of \"ann\" is left behind");
    assert_has(call(c, "room.info"), "{'players':[],'entities':2}");
}

SCRIPT_TEST(seat, whose_entity_is_deleted_starts_again, "table")
{
    client *ann = join_player("ann");
    call(c, "delete {'entity':1}");
    assert_mentions(refused(ann, "not_found", "call {'action':'whoami'}"), "join again");
    assert_has(call(ann, "subscribe {'view':'mine'}"), "{'rows':[]}");
    long long seat = number_at(call(ann, JOIN), "seat");
    cr_assert_eq(seat_of(ann), seat);
    assert_notes(c, format("join ann 1; join ann %lld", seat));
}

SCRIPT_TEST(seat, a_full_or_locked_room_admits_only_its_own, "table")
{
    call(c, "room.configure {'max_seats':2,'seat_grace':3600}");
    disconnect(join_player("ann"));
    client *bob = join_player("bob");
    client *eve = connect_player("eve");
    assert_mentions(refused(eve, "limit", JOIN), "max_seats");
    call(bob, "leave");
    call(c, "room.configure {'locked':true}");
    assert_mentions(refused(eve, "conflict", JOIN), "locked");
    cr_assert_eq(seat_of(join_player("ann")), 1);
    call(c, "room.configure {'locked':false}");
    call(eve, JOIN);
}

SCRIPT_TEST(seat, is_not_given_if_on_join_refuses_or_fails, "table")
{
    client *ann = connect_player("ann");
    call(c, "context.set {'values':{'greets':true,'refuses':'join'}}");
    cr_assert_str_eq(refused(ann, "conflict", JOIN), "not you");
    assert_quiet(c);
    call(c, "context.set {'values':{'refuses':null,'fails':'join'}}");
    cr_assert_str_eq(refused(ann, "script", JOIN), "the room's script has failed");
    assert_mentions(warning_of(c, "script"), "secret");
    assert_quiet(ann);
    assert_has(call(restart_in_arena(SIGKILL), "room.info"), "{'players':[],'entities':0}");
}

static http_response call_by_http(const char *subject, const char *action)
{
    return http_call(connect_tcp(), "/rooms/arena", player_token("arena", subject),
                     format("call {'action':'%s'}", action));
}

SCRIPT_TEST(seat, is_only_borrowed_over_http, "table")
{
    call(c, "room.configure {'max_seats':1,'seat_grace':3600}");
    assert_has(assert_http_result(call_by_http("ann", "grow")), "{'value':1}");
    assert_has(assert_http_result(call_by_http("ann", "grow")), "{'value':2}");
    assert_has(call_by_http("bob", "grow").body, "{'error':{'data':{'kind':'limit'}}}");
    assert_has(call(c, "room.info"), "{'players':[{'connected':false}]}");
    client *ann = join_player("ann");
    assert_has(assert_http_result(call_by_http("ann", "grow")), "{'value':3}");
    assert_is(act(ann, "grow"), "4");
    assert_notes(c, "join ann 1; reconnect ann 1");
}

SCRIPT_TEST(seat, is_not_lent_to_whom_the_script_would_turn_away, "table")
{
    call(c, LONG_GRACE);
    assert_http_result(call_by_http("ann", "grow"));
    call(c, "context.set {'values':{'refuses':'reconnect'}}");
    assert_has(call_by_http("ann", "grow").body, "{'error':{'message':'not you'}}");
    assert_has(call(c, "get {'entity':1}"), "{'components':{'Label':{'size':1}}}");
}

SCRIPT_TEST(seat, keeps_an_empty_room_from_its_end, "table")
{
    client *ann = join_player("ann");
    call(c, "room.configure {'empty_ttl':0.01,'seat_grace':3600}");
    call(c, "leave");
    disconnect(ann);
    let_deadlines_pass(c);
    call(join_player("ann"), "leave");
    for (patience waiting = {0}; at(call(c, "room.list"), "rooms")->child;)
        keep_waiting(&waiting, "the arena to go");
    daemon_restart(SIGTERM);
    assert_has(call(connect_admin(), "room.list"), "{'rooms':[]}");
}
