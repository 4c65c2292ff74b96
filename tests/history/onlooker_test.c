/* What a restore is like for subscribers, observers and players. */
#include "tests/history/support/rooms.h"
#include "tests/seats/support/players.h"
#include "tests/transport/support/http_client.h"

#define RESTORE "room.restore {'snapshot':'then'}"
#define SNAPSHOT "room.snapshot {'label':'then'}"

ROOM_TEST(onlooker, an_observer_is_told_to_start_again)
{
    call(c, SNAPSHOT);
    client *watcher = connect_room("arena");
    call(watcher, "observe");
    long long epoch = number_at(call(c, RESTORE), "epoch");
    assert_has(notification(watcher, "restored"), "{'epoch':%lld}", epoch);
    assert_has(notification(watcher, "events"), "{'events':[],'reset':true}");
    call(c, "spawn");
    assert_has(notification(watcher, "events"), "{'events':[{'event':'spawn'}]}");
    assert_quiet(watcher);
}

ROOM_TEST(onlooker, a_subscription_to_a_later_definition_is_empty_until_that_returns)
{
    call(c, SNAPSHOT);
    call(c, "component.define {'name':'Late'}");
    client *watcher = connect_room("arena");
    call(watcher, "subscribe {'query':'Late'}");
    call(c, RESTORE);
    notification(watcher, "restored");
    assert_has(notification(watcher, "delta"), "{'subscription':1,'reset':true}");
    call(c, "component.define {'name':'Late'}");
    call(c, "spawn {'name':'ada','components':{'Late':{}}}");
    assert_mentions(printed(notification(watcher, "delta")), "ada");
}

SCRIPT_TEST(onlooker, players_get_their_old_seats_or_new_ones, "table")
{
    client *ann = join_player("ann");
    long long seat = seat_of(ann);
    call(c, SNAPSHOT);
    client *bob = join_player("bob");
    long long late_seat = seat_of(bob);
    call(c, RESTORE);

    assert_has(notification(ann, "restored"), "{'seat':%lld}", seat);
    cr_assert_eq(seat_of(ann), seat);
    long long new_seat = number_at(notification(bob, "restored"), "seat");
    cr_assert_neq(new_seat, late_seat);
    cr_assert_eq(seat_of(bob), new_seat);
    assert_has_unordered(call(c, "room.info"), "{'players':[{'subject':'ann','connected':true},"
                                               "{'subject':'bob','connected':true}]}");
}

SCRIPT_TEST(onlooker, a_player_with_no_seat_to_go_back_to_is_put_out, "table")
{
    call(c, SNAPSHOT);
    client *bob = join_player("bob");
    call(bob, "subscribe {'view':'mine'}");
    call(c, "room.configure {'locked':true}");
    call(c, RESTORE);
    assert_mentions(warning_of(bob, "conflict"), "locked");
    assert_closed(bob);
}

ROOM_TEST(onlooker, over_http_the_reply_is_all_that_is_sent)
{
    call(c, SNAPSHOT);
    client *web = connect_tcp();
    for (int i = 0; i < 2; i++)
        assert_has(assert_http_result(http_call(web, "/rooms/arena", daemon_token(), RESTORE)),
                   "{'frame':0}");
}
