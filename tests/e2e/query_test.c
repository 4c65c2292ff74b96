/* Queries: which entities match, what their rows hold, and paging. */
#include "tests/e2e/harness/harness.h"

static void populate(client *c)
{
    call(c, "component.define {'name':'Position','fields':{'x':'f32'}}");
    call(c, "component.define {'name':'Frozen'}");
    call(c, "relation.define {'name':'Likes'}");
    call(c, "spawn {'entities':["
            "{'name':'bob','components':{'Position':{'x':1},'Frozen':{}}},"
            "{'name':'red team','components':{'Position':{'x':2}},'relations':{'Likes':'bob'}},"
            "{'relations':{'Likes':['bob','red team'],'ChildOf':'bob'}},"
            "{}]}");
}

static const cJSON *rows_of(client *c, const char *query)
{
    return at(call(c, "query {'query':'%s'}", query), "rows");
}

ROOM_TEST(queries, every_term_must_hold)
{
    static const char *const cases[][2] = {
        {"", "[1,2,3,4]"},
        {"Position", "[1,2]"},
        {" Position , Frozen ", "[1]"},
        {"Position, !Frozen", "[2]"},
        {"!Position", "[3,4]"},
        {"?Frozen", "[1,2,3,4]"},
        {"Likes", "[2,3]"},
        {"Likes(*)", "[2,3]"},
        {"!Likes(*)", "[1,4]"},
        {"Likes(bob)", "[2,3]"},
        {"Likes(\\'red team\\')", "[3]"},
        {"Likes(#2)", "[3]"},
        {"Likes(#4)", "[]"},
        {"Likes(bob), !Likes(#2)", "[2]"},
        {"Likes(bob), ChildOf(bob), ?Position", "[3]"},
    };
    populate(c);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cJSON *found = call(c, "query {'query':'%s','return':'ids'}", cases[i][0]);
        assert_has_unordered(found, "{'entities':%s}", cases[i][1]);
        cr_assert_eq(count_of(c, cases[i][0]), json_length(at(found, "entities")));
    }
}

ROOM_TEST(queries, a_row_holds_only_what_the_terms_name)
{
    populate(c);
    assert_is(rows_of(c, "Frozen"), "[{'entity':1,'name':'bob','components':{'Frozen':{}}}]");
    assert_is(rows_of(c, "Likes(#2)"), "[{'entity':3,'relations':{'Likes':[{'target':2}]}}]");
    assert_is(rows_of(c, "Position, Position, !Frozen, ?Likes, ?ChildOf"),
              "[{'entity':2,'name':'red team','components':{'Position':{'x':2}},"
              "'relations':{'Likes':[{'target':1}]}}]");
}

ROOM_TEST(queries, terms_on_one_relation_give_each_edge_once)
{
    static const char *const queries[] = {"Likes(*), ChildOf", "Likes(#1), ChildOf, Likes(#2)",
                                          "Likes(#1), ChildOf, Likes(bob), Likes"};
    populate(c);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_has_unordered(
            rows_of(c, queries[i]),
            "[{'relations':{'Likes':[{'target':1},{'target':2}],'ChildOf':[{'target':1}]}}]");
}

ROOM_TEST(queries, pages_cover_every_match_once)
{
    populate(c);
    const cJSON *all = rows_of(c, "");
    int offset = 0;
    for (const cJSON *row = all->child; row; row = row->next)
        assert_has(call(c, "query {'query':'','limit':1,'offset':%d}", offset++), "{'rows':[%s]}",
                   printed(row));
    assert_has(call(c, "query {'query':'','offset':4}"), "{'rows':[]}");
    assert_has(call(c, "query {'query':'','limit':0,'return':'ids'}"), "{'entities':[]}");
    assert_has(call(c, "query {'query':'','offset':1,'limit':9}"), "{'rows':[{},{},{}]}");
}

ROOM_TEST(queries, a_bad_query_says_where_it_goes_wrong)
{
    static const struct {
        const char *query;
        int offset;
    } cases[] = {
        {"Unknown", 0},         {"Position, Unknown", 10}, {"Position,", 9},
        {"Position Frozen", 9}, {"Likes(bob", 9},          {"!", 1},
    };
    populate(c);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        post(c, "query {'query':'%s'}", cases[i].query);
        assert_has(reply(c), "{'error':{'data':{'kind':'bad_query','offset':%d}}}",
                   cases[i].offset);
    }
    refused(c, "bad_query", "query {'query':'Position(bob, bob)'}");
    refused(c, "invalid_params", "query {'query':'','return':'names'}");
}

ROOM_TEST(queries, naming_an_entity_that_is_not_alive_is_not_found)
{
    populate(c);
    refused(c, "not_found", "query {'query':'Likes(nobody)'}");
    refused(c, "not_found", "query {'query':'!Likes(#99)'}");
}
