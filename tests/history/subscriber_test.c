/* Subscriptions carry on across a restore, from a reset. */
#include "tests/history/support/rooms.h"
#include "tests/live/viewer.h"

/* The notice comes ahead of any reset. */
static void restore(client *c, viewer *watcher)
{
    viewer_sync(watcher);
    call(c, "room.restore {'snapshot':'then'}");
    ws_frame notice = ws_push(watcher->ws);
    assert_has(parsed(notice.payload, notice.size), "{'method':'restored'}");
}

ENCODINGS_TEST(subscriber, gets_a_reset_and_then_deltas)
{
    client *c = start_in_arena("");
    call(c, "component.define {'name':'Health','fields':{'hp':'i32'}}");
    call(c, "spawn {'count':3,'components':{'Health':{'hp':5}}}");
    call(c, "room.snapshot {'label':'then'}");
    call(c, "component.define {'name':'Health','fields':{'hp':'i32','regen':'f32'}}");
    call(c, "delete {'entity':1}");
    call(c, "spawn {'components':{'Health':{'hp':9}}}");
    viewer *watcher = viewer_as_admin(is_binary);
    size_t id = viewer_subscribe(watcher, "'query':'Health, Health.hp > $n','args':{'n':1}");
    viewer_sync(watcher);
    size_t resets = watcher->mirrors[id].resets;

    restore(c, watcher);
    viewer_assert_shows(watcher, id, c, "'query':'Health, Health.hp > 1'");
    cr_assert_eq(watcher->mirrors[id].resets, resets + 1);
    call(c, "set {'entity':1,'components':{'Health':{'hp':0}}}");
    cr_assert_eq(viewer_count(watcher, id), 2);
}

ENCODINGS_TEST(subscriber, a_view_follows_its_player_to_a_new_seat)
{
    client *c = start_script("table", "");
    call(c, "room.snapshot {'label':'then'}");
    viewer *player = viewer_as_player(c, "ann", is_binary);
    size_t id = viewer_subscribe(player, "'view':'mine'");
    restore(c, player);
    viewer_assert_shows(player, id, c, "'query':'Label'");
    cr_assert_eq(viewer_count(player, id), 1);
}
