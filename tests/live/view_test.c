/* Views, and what players are shown through them. */
#include <sys/stat.h>

#include "tests/live/viewer.h"

static client *with_items(client *c)
{
    call(c, "component.define {'name':'Item','fields':{'kind':'string'}}");
    call(c, "relation.define {'name':'HeldBy','exclusive':true}");
    call(c, "view.define {'name':'bag','query':'Item, HeldBy($me)'}");
    return c;
}

static void give(client *c, const char *kind, long long seat)
{
    call(c, "spawn {'components':{'Item':{'kind':'%s'}},'relations':{'HeldBy':%lld}}", kind, seat);
}

ROOM_TEST(view, it_is_defined_once_listed_stored_and_deleted)
{
    with_items(c);
    call(c, "view.define {'name':'bag','query':'Item, HeldBy($me)'}");
    refused(c, "conflict", "view.define {'name':'bag','query':'Item'}");
    call(c, "view.define {'name':'Ünal\\u0027s view','query':'HeldBy(later)'}");
    call(c, "room.reset");
    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "schema"), "{'views':{'bag':{'name':'bag','query':'Item, HeldBy($me)'}}}");
    assert_mentions(refused(c, "not_found", "view.delete {'name':'bog'}"), "bag");
    call(c, "view.delete {'name':'bag'}");
    call(c, "view.delete {'name':'Ünal\\u0027s view'}");
    refused(c, "not_found", "view.delete {'name':'bag'}");
    cr_assert_null(find(call(c, "schema"), "views"));
}

ROOM_TEST(view, a_bad_definition_is_refused)
{
    with_items(c);
    assert_mentions(refused(c, "bad_query", "view.define {'name':'v','query':'Itm'}"), "Item");
    assert_mentions(refused(c, "bad_query", "view.define {'name':'v','query':'random() < dt'}"),
                    "random()");
    refused(c, "bad_query", "view.define {'name':'v','query':'Item.size > 1'}");
    refused(c, "bad_query", "view.define {'name':'v','query':'HeldBy($you)'}");
    refused(c, "bad_query", "view.define {'name':'v','query':'Item('}");
    refused(c, "invalid_params", "view.define {'name':'','query':'Item'}");
    refused(c, "invalid_params", "view.define {'name':'%s','query':'Item'}", repeat("v", 256));
    refused(c, "not_found",
            "transaction {'commands':[{'method':'view.define','params':"
            "{'name':'v','query':''}},{'method':'delete','params':{'entity':9}}]}");
    refused(c, "not_found", "subscribe {'view':'v'}");
}

ENCODINGS_TEST(view, subscribers_follow_its_deletion_and_its_new_text)
{
    client *c = with_items(start_in_arena(""));
    viewer *ann = viewer_as_player(c, "ann", is_binary);
    give(c, "key", ann->seat);
    give(c, "map", spawn_named(c, "chest"));
    size_t id = viewer_subscribe(ann, "'view':'bag'");
    cr_assert_eq(viewer_count(ann, id), 1);
    call(c, "view.delete {'name':'bag'}");
    cr_assert_eq(viewer_count(ann, id), 0);
    call(c, "view.define {'name':'bag','query':'Item'}");
    viewer_assert_shows(ann, id, c, "'query':'Item'");
    BATCH(c, "view.delete {'name':'bag'}", "view.define {'name':'bag','query':'HeldBy($me)'}");
    give(c, "rope", ann->seat);
    viewer_assert_shows(ann, id, c, "'query':'HeldBy(#%lld)'", ann->seat);
}

ENCODINGS_TEST(view, an_empty_one_moves_to_a_feed_that_is_already_running)
{
    client *c = with_items(start_in_arena(""));
    viewer *v = viewer_as_admin(is_binary);
    viewer_subscribe(v, "'query':'Item'");
    give(c, "key", spawn_named(c, "chest"));
    call(c, "room.reset");
    size_t id = viewer_subscribe(v, "'view':'bag'");
    BATCH(c, "view.delete {'name':'bag'}", "view.define {'name':'bag','query':'Item'}");
    viewer_sync(v);
    cr_assert_eq(v->mirrors[id].deltas, 0);
    give(c, "map", spawn_named(c, "chest"));
    viewer_assert_shows(v, id, c, "'query':'Item'");
}

ENCODINGS_TEST(view, without_a_living_seat_even_a_negation_shows_nothing)
{
    client *c = with_items(start_in_arena(""));
    call(c, "view.define {'name':'others','query':'Item, !HeldBy($me)'}");
    viewer *ann = viewer_as_player(c, "ann", is_binary);
    give(c, "map", spawn_named(c, "chest"));
    size_t id = viewer_subscribe(ann, "'view':'others'");
    give(c, "secret", ann->seat);
    cr_assert_eq(viewer_count(ann, id), 1);
    call(c, "delete {'entity':%lld}", ann->seat);
    cr_assert_eq(viewer_count(ann, id), 0);
    cr_assert_null(memmem(ann->heard.data, ann->heard.size, "secret", 6));
    assert_is(at(call(c, "subscribe {'view':'others'}"), "rows"), "[]");
}

ROOM_TEST(view, anybody_but_a_player_may_give_it_a_seat)
{
    with_items(c);
    give(c, "map", spawn_named(c, "chest"));
    viewer *v = viewer_as_admin(false);
    size_t id = viewer_subscribe(v, "'view':'bag','args':{'me':'chest'}");
    cr_assert_eq(viewer_count(v, id), 1);
    BATCH(c, "view.delete {'name':'bag'}", "view.define {'name':'bag','query':'HeldBy($me)'}");
    viewer_assert_shows(v, id, c, "'query':'HeldBy(chest)'");
}

E2E_TEST(view, a_player_has_only_views_and_only_so_many)
{
    client *c = with_items(start_in_arena("--max-player-subscriptions 2"));
    websocket *ann = viewer_as_player(c, "ann", false)->ws;
    ws_refused(ann, "forbidden", "subscribe {'query':''}");
    ws_refused(ann, "forbidden", "subscribe {'view':'bag','args':{'me':1}}");
    cr_assert_null(strstr(ws_refused(ann, "not_found", "subscribe {'view':'bog'}"), "bag"));
    ws_call(ann, "subscribe {'view':'bag'}");
    ws_call(ann, "subscribe {'view':'bag'}");
    assert_mentions(ws_refused(ann, "limit", "subscribe {'view':'bag'}"),
                    "--max-player-subscriptions");
    ws_call(ann, "unsubscribe {'subscription':1}");
    ws_call(ann, "subscribe {'view':'bag'}");
}

ROOM_TEST(view, a_player_is_not_told_what_is_wrong_with_its_text)
{
    with_items(c);
    call(c, "relation.define {'name':'Hidden'}");
    call(c, "view.define {'name':'spy','query':'Hidden(*, $me)'}");
    viewer *ann = viewer_as_player(c, "ann", false);
    size_t id = viewer_subscribe(ann, "'view':'spy'");
    call(c, "relation.delete {'name':'Hidden'}");
    call(c, "component.define {'name':'Hidden'}");
    viewer_sync(ann);
    assert_has(ann->last_warning, "{'data':{'kind':'bad_query','subscription':%zu}}", id);
    cr_assert_null(strstr(printed(ann->last_warning), "Hidden"));
    cr_assert_null(strstr(ws_refused(ann->ws, "bad_query", "subscribe {'view':'spy'}"), "Hidden"));
}

static void write_script(const char *view)
{
    file_write("scripts/game.lua",
               format("room.component('Score', { n = 'i32' })\n"
                      "room.view('scores', '%s')\n"
                      "room.action('score', {}, function(seat) room.spawn { Score = {} } end)\n",
                      view));
}

ENCODINGS_TEST(view, a_script_gives_one_and_deltas_carry_the_players_own_input)
{
    cr_assert_eq(mkdir(sandbox_path("scripts"), 0700), 0);
    write_script("Score");
    daemon_start(format("--scripts %s", sandbox_path("scripts")));
    call(connect_admin(), "room.create {'name':'arena','script':'game'}");
    client *c = connect_room("arena");
    refused(c, "conflict", "view.delete {'name':'scores'}");
    viewer *ann = viewer_as_player(c, "ann", is_binary);
    viewer *ben = viewer_as_player(c, "ben", is_binary);
    size_t id = viewer_subscribe(ann, "'view':'scores'");
    viewer_subscribe(ben, "'view':'scores'");

    ws_call(ann->ws, "call {'action':'score','input':300}");
    viewer_sync(ann);
    viewer_sync(ben);
    assert_has(ann->last_delta, "{'input':300,'enter':[{}]}");
    cr_assert(find(ben->last_delta, "enter") && !find(ben->last_delta, "input"));

    write_script("?Score");
    call(c, "room.reload");
    viewer_assert_shows(ann, id, c, "'query':'?Score'");
}
