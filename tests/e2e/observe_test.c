/* Observers: each tick's net change, as events in an order that can be replayed. */
#include "tests/e2e/harness/harness.h"

static void populate(client *c)
{
    call(c, "component.define {'name':'Health','fields':{'hp':'i32'}}");
    call(c, "relation.define {'name':'Owns','inverse':'OwnedBy','fields':{'n':'i32'}}");
    call(c, "spawn {'count':4}");
}

static client *observer_of(const char *params)
{
    client *observer = connect_room("arena");
    call(observer, "observe %s", params);
    return observer;
}

static const cJSON *next_events(client *observer)
{
    return at(notification(observer, "events"), "events");
}

ROOM_TEST(observe, a_component_is_followed_from_its_addition_to_its_removal)
{
    populate(c);
    client *observer = connect_room("arena");
    long long subscription = number_at(call(observer, "observe"), "subscription");
    long long tick = number_at(call(c, "spawn {'components':{'Health':{'hp':1}}}"), "tick");
    assert_is(notification(observer, "events"),
              "{'subscription':%lld,'tick':%lld,'events':[{'event':'spawn','entity':5},"
              "{'event':'add','entity':5,'component':'Health','value':{'hp':1}}]}",
              subscription, tick);
    call(c, "set {'entity':5,'components':{'Health':{'hp':2}}}");
    assert_is(next_events(observer),
              "[{'event':'set','entity':5,'component':'Health','value':{'hp':2}}]");
    call(c, "delete {'entity':5}");
    assert_is(next_events(observer),
              "[{'event':'remove','entity':5,'component':'Health','value':{'hp':2}},"
              "{'event':'delete','entity':5}]");
}

ROOM_TEST(observe, three_retargets_are_one_removal_and_one_addition)
{
    populate(c);
    call(c, "relate {'source':1,'relation':'ChildOf','target':2}");
    client *observer = observer_of("{}");
    BATCH(c, "relate {'relation':'ChildOf','edges':[[1,3],[1,2]]}",
          "relate {'source':1,'relation':'ChildOf','target':4}");
    assert_has(next_events(observer),
               "[{'event':'remove','entity':1,'relation':'ChildOf','target':2},"
               "{'event':'add','entity':1,'relation':'ChildOf','target':4}]");
}

ROOM_TEST(observe, a_tick_with_no_net_change_sends_nothing)
{
    populate(c);
    call(c, "set {'entity':1,'components':{'Health':{'hp':1}}}");
    client *observer = observer_of("{}");
    call(c, "set {'entity':1,'components':{'Health':{'hp':1}}}");
    BATCH(c, "set {'entity':1,'components':{'Health':{'hp':2}}}",
          "set {'entity':1,'components':{'Health':{'hp':1}}}");
    BATCH(c, "spawn {'name':'mayfly','relations':{'Owns':1}}", "delete {'entity':'mayfly'}");
    call(c, "room.step");
    assert_quiet(observer);
}

ROOM_TEST(observe, edges_go_first_and_children_die_before_their_parents)
{
    populate(c);
    call(c, "relate {'source':2,'relation':'ChildOf','target':1}");
    call(c, "set {'entity':1,'components':{'Health':{}}}");
    call(c, "set {'entity':2,'components':{'Health':{}}}");
    client *observer = observer_of("{}");
    call(c, "delete {'entity':1}");
    assert_has(next_events(observer),
               "[{'event':'remove','entity':2,'relation':'ChildOf','cause':'target_deleted'},"
               "{'event':'remove','entity':2,'component':'Health'},{'event':'delete','entity':2},"
               "{'event':'remove','entity':1,'component':'Health'},{'event':'delete','entity':1}]");
}

ROOM_TEST(observe, names_filter_events_and_only_they_bring_inverse_names)
{
    populate(c);
    client *everything = observer_of("{}");
    client *inverse = observer_of("{'names':['OwnedBy']}");
    client *health = observer_of("{'names':['Health']}");
    call(c, "spawn {'relations':{'Owns':{'target':1,'data':{'n':3}}}}");
    assert_has(next_events(everything), "[{'event':'spawn'},{'entity':5,'relation':'Owns'}]");
    assert_is(next_events(inverse),
              "[{'event':'add','entity':1,'relation':'OwnedBy','target':5,'value':{'n':3}}]");
    assert_quiet(health);
    refused(c, "not_found", "observe {'names':['Helth']}");
}

ROOM_TEST(observe, a_symmetric_edge_is_reported_from_both_ends)
{
    call(c, "relation.define {'name':'Near','symmetric':true}");
    client *observer = observer_of("{'names':['Near']}");
    call(c, "spawn {'entities':[{},{'relations':{'Near':1}}]}");
    assert_has_unordered(next_events(observer),
                         "[{'entity':1,'target':2},{'entity':2,'target':1}]");
}

ROOM_TEST(observe, a_name_is_followed_through_deletion_and_a_new_definition)
{
    populate(c);
    call(c, "set {'entity':1,'components':{'Health':{'hp':9}}}");
    client *observer = observer_of("{'names':['Health']}");
    call(c, "component.delete {'name':'Health'}");
    assert_has(next_events(observer), "[{'event':'remove','component':'Health','value':{'hp':9}}]");
    call(c, "component.define {'name':'Mana'}");
    call(c, "component.define {'name':'Health'}");
    call(c, "set {'entity':2,'components':{'Mana':{},'Health':{}}}");
    assert_has(next_events(observer), "[{'event':'add','entity':2,'component':'Health'}]");
}

ROOM_TEST(observe, a_reset_is_reported_as_deletions)
{
    call(c, "spawn {'count':2}");
    client *observer = observer_of("{}");
    call(c, "room.reset");
    assert_has_unordered(next_events(observer),
                         "[{'event':'delete','entity':1},{'event':'delete','entity':2}]");
}

ROOM_TEST(observe, unsubscribe_ends_one_subscription_of_its_own_connection)
{
    long long first = number_at(call(c, "observe"), "subscription");
    long long second = number_at(call(c, "observe"), "subscription");
    refused(connect_room("arena"), "not_found", "unsubscribe {'subscription':%lld}", second);
    call(c, "unsubscribe {'subscription':%lld}", first);
    refused(c, "not_found", "unsubscribe {'subscription':%lld}", first);
    call(c, "spawn");
    assert_has(notification(c, "events"), "{'subscription':%lld}", second);
    assert_quiet(c);
}

ROOM_TEST(observe, a_subscription_ends_with_its_stay_in_the_room)
{
    client *left = observer_of("{}");
    client *moved = observer_of("{}");
    call(left, "leave");
    call(moved, "join {'room':'other','create':true}");
    disconnect(observer_of("{}"));
    call(c, "spawn");
    call(moved, "spawn");
    assert_quiet(left);
    assert_quiet(moved);
}
