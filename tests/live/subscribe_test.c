/* Starting, sharing and ending subscriptions to queries. */
#include "tests/live/viewer.h"

static void define_health(client *c)
{
    call(c, "component.define {'name':'Health','fields':{'hp':'i32'}}");
}

ROOM_TEST(subscribe, the_reply_has_the_rows_and_each_delta_comes_before_its_write_is_answered)
{
    define_health(c);
    call(c, "spawn {'name':'bob','components':{'Health':{'hp':1}}}");
    assert_is(call(c, "subscribe {'query':'Health'}"),
              "{'subscription':1,'tick':2,'rows':[{'entity':1,'name':'bob',"
              "'components':{'Health':{'hp':1}}}]}");
    call(c, "set {'entity':'bob','components':{'Health':{'hp':2}}}");
    cr_assert_eq(c->notifications.count, 1);
    assert_is(notification(c, "delta"),
              "{'subscription':1,'tick':3,'frame':0,"
              "'change':[{'entity':1,'components':{'Health':{'hp':2}}}]}");
    call(c, "spawn");
    call(c, "room.step");
    assert_quiet(c);
}

ROOM_TEST(subscribe, bad_params_are_refused_and_start_nothing)
{
    define_health(c);
    refused(c, "invalid_params", "subscribe");
    refused(c, "invalid_params", "subscribe {'query':'','view':'all'}");
    assert_mentions(refused(c, "invalid_params", "subscribe {'query':'','encoding':'binary'}"),
                    "WebSocket");
    assert_mentions(refused(c, "bad_query", "subscribe {'query':'Helth'}"), "Health");
    refused(c, "bad_query", "subscribe {'query':'Health,'}");
    refused(c, "bad_query", "subscribe {'query':'Health','args':{'unused':1}}");
    assert_mentions(refused(c, "bad_query", "subscribe {'query':'random() < 0.5'}"), "random()");
    refused(c, "not_found", "subscribe {'query':'ChildOf(nobody)'}");
    refused(c, "not_found", "subscribe {'view':'nothing'}");
    call(c, "spawn {'components':{'Health':{}}}");
    assert_quiet(c);
    assert_has(call(c, "subscribe {'query':''}"), "{'subscription':1}");
}

ENCODINGS_TEST(subscribe, names_args_and_context_are_followed)
{
    client *c = start_in_arena("");
    define_health(c);
    spawn_named(c, "boss");
    viewer *v = viewer_as_admin(is_binary);
    size_t id = viewer_subscribe(v, "'query':'ChildOf($b), Health.hp > context.floor + $more',"
                                    "'args':{'b':'boss','more':1}");
    const char *minion = "spawn {'components':{'Health':{'hp':5}},'relations':{'ChildOf':'boss'}}";
    call(c, "%s", minion);
    cr_assert_eq(viewer_count(v, id), 0);
    call(c, "context.set {'values':{'floor':3}}");
    cr_assert_eq(viewer_count(v, id), 1);
    call(c, "room.reset");
    cr_assert_eq(viewer_count(v, id), 0);
    refused(c, "not_found",
            "subscribe {'query':'ChildOf($b), Health.hp > context.floor + $more',"
            "'args':{'b':'boss','more':1}}");
    spawn_named(c, "boss");
    call(c, "%s", minion);
    cr_assert_eq(viewer_count(v, id), 1);
    call(c, "context.set {'values':{'floor':4}}");
    cr_assert_eq(viewer_count(v, id), 0);
    cr_assert_eq(v->mirrors[id].resets, 0);
}

ROOM_TEST(subscribe, subscriptions_whose_args_differ_are_not_shared)
{
    call(c, "component.define {'name':'Tag','fields':{'text':'string'}}");
    viewer *v = viewer_as_admin(false);
    size_t one = viewer_subscribe(v, "'query':'Tag.text == $t','args':{'t':'1'}");
    size_t other = viewer_subscribe(v, "'query':'Tag.text == $t','args':{'t':'2'}");
    call(c, "spawn {'components':{'Tag':{'text':'2'}}}");
    cr_assert(viewer_count(v, one) == 0 && viewer_count(v, other) == 1);
}

E2E_TEST(subscribe, equal_subscriptions_keep_their_rows_once)
{
    client *c = start_in_arena("--max-room-memory 1MB");
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "spawn {'components':{'Note':{'text':'%s'}}}", repeat("x", 300000));
    call(c, "view.define {'name':'notes','query':'Note'}");
    for (int i = 0; i < 3; i++) {
        call(connect_room("arena"), "subscribe {'query':'Note'}");
        call(connect_room("arena"), "subscribe {'view':'notes'}");
    }
    call(c, "subscribe {'query':'Note, Note'}");
    call(c, "subscribe {'query':'?Note'}");
    assert_mentions(refused(c, "limit", "subscribe {'query':'?Note, Note'}"), "--max-room-memory");
    call(c, "unsubscribe {'subscription':1}");
    call(c, "subscribe {'query':'?Note, Note'}");
}

ROOM_TEST(subscribe, it_ends_with_unsubscribe_or_with_the_stay_in_the_room)
{
    client *left = connect_room("arena");
    client *gone = connect_room("arena");
    call(left, "subscribe {'query':''}");
    call(gone, "subscribe {'query':''}");
    call(c, "observe");
    assert_has(call(c, "subscribe {'query':''}"), "{'subscription':2}");
    call(c, "subscribe {'query':''}");
    call(c, "unsubscribe {'subscription':1}");
    call(c, "unsubscribe {'subscription':2}");
    refused(c, "not_found", "unsubscribe {'subscription':2}");
    refused(left, "not_found", "unsubscribe {'subscription':3}");
    call(left, "leave");
    disconnect(gone);
    call(c, "spawn");
    assert_has(notification(c, "delta"), "{'subscription':3}");
    assert_quiet(c);
    assert_quiet(left);
    call(left, "room.delete {'name':'arena'}");
}

static void assert_ended(client *c, int subscription, const char *kind, const char *cause)
{
    const cJSON *warning = notification(c, "warning");
    assert_has(warning, "{'data':{'kind':'%s','subscription':%d}}", kind, subscription);
    assert_mentions(text_at(warning, "message"), format("subscription %d has ended", subscription));
    assert_mentions(text_at(warning, "message"), cause);
    refused(c, "not_found", "unsubscribe {'subscription':%d}", subscription);
}

E2E_TEST(subscribe, past_the_limit_on_steps_it_ends_with_a_warning)
{
    client *c = start_in_arena("--max-query-steps 5000");
    define_health(c);
    call(c, "subscribe {'query':'Health.hp > Health($x).hp + 1, Health($x)'}");
    call(c, "spawn {'count':500,'components':{'Health':{}}}");
    assert_ended(c, 1, "limit", "steps");
    refused(c, "limit", "subscribe {'query':'Health.hp > Health($x).hp + 1, Health($x)'}");
}

E2E_TEST(subscribe, past_the_limit_on_a_reply_it_ends_with_a_warning)
{
    client *c = start_in_arena("--max-reply 10KB");
    define_health(c);
    call(c, "subscribe {'query':'Health'}");
    call(c, "spawn {'count':400,'components':{'Health':{}}}");
    assert_ended(c, 1, "limit", "--max-reply");
    assert_mentions(refused(c, "limit", "subscribe {'query':'Health'}"), "--max-reply");
    call(c, "spawn {'components':{'Health':{}}}");
    assert_quiet(c);

    /* Small steps do not get round it. */
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "subscribe {'query':'Note'}");
    for (int i = 0; i < 2; i++)
        call(c, "spawn {'components':{'Note':{'text':'%s'}}}", repeat("x", 6000));
    notification(c, "delta");
    assert_ended(c, 2, "limit", "--max-reply");
}

ROOM_TEST(subscribe, a_query_that_stops_making_sense_ends_with_a_warning)
{
    define_health(c);
    call(c, "subscribe {'query':'Health.hp > context.floor'}");
    call(c, "context.set {'values':{'floor':'high'}}");
    assert_ended(c, 1, "bad_query", "cannot be compared");
}
