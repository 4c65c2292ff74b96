/* update: its params, its events, and its place in transactions and on the disk. */
#include "tests/e2e/harness/harness.h"

enum {
    MANY = 2000, /* enough for whole columns to be written at once */
};

/* Each entity's x is its handle. */
static void populate(client *c, int count)
{
    call(c, "component.define {'name':'P','fields':{'x':'i16','y':'f32'}}");
    call(c, "spawn {'count':%d,'components':{'P':{}}}", count);
    call(c, "update {'query':'','set':{'P.x':'$this'}}");
}

static const cJSON *next_events(client *c)
{
    return at(notification(c, "events"), "events");
}

ROOM_TEST(updates, set_takes_expressions_numbers_and_truths)
{
    call(c, "component.define {'name':'T','fields':{'n':'f64','on':'bool','s':'string'}}");
    call(c, "spawn {'components':{'T':{}}}");
    call(c, "update {'query':'','set':{'T.n':-1.5e-7,'T.on':true,'T.s':'\\'text\\''}}");
    assert_has(call(c, "get {'entity':1}"),
               "{'components':{'T':{'n':-1.5e-7,'on':true,'s':'text'}}}");
    refused(c, "invalid_params", "update {'query':'','set':{}}");
    refused(c, "invalid_params", "update {'query':'','set':{'T.n':null}}");
    refused(c, "invalid_params", "update {'query':'','set':{'T':{'n':1}}}");
    refused(c, "bad_query", "update {'query':'','set':{'T':1}}");
}

ROOM_TEST(updates, an_observer_hears_once_of_each_value_that_changed)
{
    populate(c, 3);
    call(c, "observe");
    assert_has(call(c, "update {'query':'','set':{'P.x':'min(P.x, 2)','P.y':'P.x > 2'}}"),
               "{'updated':3}");
    assert_is(next_events(c), "[{'event':'set','entity':3,'component':'P','value':{'x':2,'y':1}}]");
    call(c, "update {'query':'','set':{'P.x':'P.x'}}");
    assert_quiet(c);
}

ROOM_TEST(updates, an_observer_hears_of_an_edges_data)
{
    call(c, "relation.define {'name':'Owns','inverse':'OwnedBy','fields':{'n':'i32'}}");
    call(c, "spawn {'entities':[{},{'relations':{'Owns':1}}]}");
    call(c, "observe {'names':['OwnedBy']}");
    call(c, "update {'query':'Owns($x)','set':{'Owns($x).n':5}}");
    assert_is(next_events(c),
              "[{'event':'set','entity':1,'relation':'OwnedBy','target':2,'value':{'n':5}}]");
}

ROOM_TEST(updates, a_whole_column_gives_events_only_for_the_rows_that_differ)
{
    populate(c, MANY);
    call(c, "observe {'names':['P']}");
    call(c, "update {'query':'P','set':{'P.y':'P.x %% 2'}}");
    const cJSON *events = next_events(c);
    cr_assert_eq(json_length(events), MANY / 2);
    bool is_heard[MANY + 1] = {0};
    for (const cJSON *event = events->child; event; event = event->next) {
        long long entity = number_at(event, "entity");
        assert_has(event, "{'event':'set','value':{'x':%lld,'y':1}}", entity);
        cr_assert(entity % 2 == 1 && entity <= MANY && !is_heard[entity]);
        is_heard[entity] = true;
    }
}

ROOM_TEST(updates, whole_columns_and_other_writes_in_one_tick_give_their_net_change)
{
    populate(c, MANY);
    call(c, "component.define {'name':'Tag'}");
    call(c, "observe {'names':['P']}");
    BATCH(c, "update {'query':'P','set':{'P.x':'P.x + 1'}}", "delete {'entity':1}",
          "set {'entity':2,'components':{'Tag':{}}}", "set {'entity':3,'components':{'P':{'y':5}}}",
          "spawn {'components':{'P':{}}}", "update {'query':'P','set':{'P.x':'P.x - 1'}}");
    assert_has_unordered(next_events(c), "[{'event':'remove','entity':1,'value':{'x':1}},"
                                         "{'event':'set','entity':3,'value':{'x':3,'y':5}},"
                                         "{'event':'add','value':{'x':-1}}]");
}

ROOM_TEST(updates, one_result_that_does_not_fit_undoes_them_all)
{
    populate(c, MANY);
    call(c, "observe");
    refused(c, "invalid_value", "update {'query':'P','set':{'P.y':1,'P.x':'P.x + %d'}}",
            INT16_MAX + 1 - MANY);
    cr_assert_eq(count_of(c, "P.x == $this, P.y == 0"), MANY);
    assert_quiet(c);
}

ROOM_TEST(updates, a_failed_transaction_undoes_them_and_not_those_around_it)
{
    populate(c, MANY);
    assert_has(BATCH(c, "update {'query':'P','set':{'P.y':1}}",
                     "transaction {'commands':["
                     "{'method':'update','params':{'query':'P','set':{'P.x':0,'P.y':9}}},"
                     "{'method':'delete','params':{'entity':5}},"
                     "{'method':'update','params':{'query':'$this == #7','set':{'P.x':70}}},"
                     "{'method':'get','params':{'entity':5}}]}",
                     "update {'query':'P','set':{'P.y':'P.y + 1'}}"),
               "[{'result':{}},{'error':{'data':{'index':3}}},{'result':{'updated':%d}}]", MANY);
    cr_assert_eq(count_of(c, "P.x == $this, P.y == 2"), MANY);
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), "P.x == $this, P.y == 2"), MANY);
}
