/* What queries may cost a room: the limit on their work, and the cache of parsed texts. */
#include "tests/e2e/harness/harness.h"

enum {
    MORE_THAN_CACHED = 600, /* at 2 KB each */
};

static void populate(client *c)
{
    call(c, "component.define {'name':'P','fields':{'x':'i32','text':'string'}}");
    call(c, "spawn {'count':300,'components':{'P':{}}}");
    call(c, "update {'query':'','set':{'P.x':'$this'}}");
}

static long long memory_of(client *c)
{
    return number_at(call(c, "room.info"), "memory");
}

E2E_TEST(query_costs, a_runaway_join_gets_limit_and_harms_nothing)
{
    static const char join[] = "P($a), P($b), P($c), P.x + P($a).x + P($b).x + P($c).x < 0";
    client *c = start_in_arena("--max-query-steps 100000");
    populate(c);
    call(c, "observe");
    assert_mentions(refused(c, "limit", "query {'query':'%s'}", join), "100000");
    refused(c, "limit", "query {'query':'P($a), P($b), P($c)','select':['$a','$b','$c']}");
    refused(c, "limit", "delete {'query':'P.x < 9 || (%s)'}", join);
    refused(c, "limit", "update {'query':'P.x < 9 || (%s)','set':{'P.x':0}}", join);
    refused(c, "limit", "transaction {'require':'%s','commands':[{'method':'spawn'}]}", join);
    assert_quiet(c);

    call(c, "system.define {'name':'runaway','query':'%s','set':{'P.x':0}}", join);
    call(c, "room.step");
    assert_has(notification(c, "warning"), "{'data':{'kind':'limit'}}");
    cr_assert_eq(count_of(c, "P.x == $this"), 300);
    assert_has(call(c, "spawn"), "{'entity':301}");
}

static void post_distinct_queries(client *c, int first)
{
    for (int i = 0; i < MORE_THAN_CACHED; i++)
        post(c, "query {'query':'P.x == %d - %d','return':'ids'}", first + i,
             first + i - (i / 2 + 1));
    for (int i = 0; i < MORE_THAN_CACHED; i++)
        assert_has(result(c), "{'entities':[%d]}", i / 2 + 1);
}

ROOM_TEST(query_costs, more_texts_than_are_cached_are_all_answered_in_bounded_memory)
{
    populate(c);
    post_distinct_queries(c, 1000);
    long long memory = memory_of(c);
    post_distinct_queries(c, 2000);
    post_distinct_queries(c, 1000);
    cr_assert_leq(memory_of(c), memory + memory / 10);
}

E2E_TEST(query_costs, reads_leave_a_small_room_its_memory_for_writes)
{
    client *c = start_in_arena("--max-room-memory 288KB");
    populate(c);
    post_distinct_queries(c, 1000);
    call(c, "spawn {'count':1000}");
    for (int i = 0; i < 3; i++) {
        count_of(c, "P");
        cr_assert_eq(count_of(c, format("P.text < \\'%d%s\\'", i, repeat("x", 300000))), 300);
    }
    call(c, "spawn {'count':500,'components':{'P':{}}}");
}

ROOM_TEST(query_costs, the_same_terms_with_other_parts_are_another_query)
{
    populate(c);
    assert_has(call(c, "query {'query':'P.x < 3','select':'-P.x','order_by':'P.x'}"),
               "{'values':[[-1],[-2]]}");
    assert_has(call(c, "query {'query':'P.x < 3','select':'P.x','order_by':'-P.x'}"),
               "{'values':[[2],[1]]}");
    call(c, "update {'query':'P.x < 3','set':{'P.x':1}}");
    call(c, "update {'query':'P.x < 3','set':{'P.x':2}}");
    cr_assert_eq(count_of(c, "P.x == 2"), 2);
}

ROOM_TEST(query_costs, a_cached_text_follows_its_names)
{
    populate(c);
    cr_assert_eq(count_of(c, "P.x > 0"), 300);
    call(c, "component.delete {'name':'P'}");
    refused(c, "bad_query", "query {'query':'P.x > 0'}");
    call(c, "component.define {'name':'P','fields':{'pad':'f64','x':'f32'}}");
    call(c, "spawn {'components':{'P':{'x':0.5}}}");
    cr_assert_eq(count_of(c, "P.x > 0"), 1);
}
