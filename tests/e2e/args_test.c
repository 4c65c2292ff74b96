/* Args: values for a query's variables, in every method that takes a query. */
#include "tests/e2e/harness/harness.h"

static void populate(client *c)
{
    call(c, "component.define {'name':'Unit','fields':{'hp':'i32','team':'string','up':'bool'}}");
    call(c, "spawn {'entities':[{'name':'Ünal, (the) \\'boss\\''},"
            "{'name':'a','components':{'Unit':{'hp':1,'team':'a'}},'relations':{'ChildOf':1}},"
            "{'name':'b','components':{'Unit':{'hp':2,'up':true}},'relations':{'ChildOf':'a'}}]}");
}

ROOM_TEST(args, one_is_a_ref_or_a_plain_value_according_to_its_place)
{
    static const char *const cases[][3] = {
        {"ChildOf($v)", "'Ünal, (the) \\'boss\\''", "[2]"},
        {"ChildOf($v)", "'a'", "[3]"},
        {"ChildOf($v)", "2", "[3]"},
        {"$this == $v", "'b'", "[3]"},
        {"Unit.hp == $v", "2", "[3]"},
        {"Unit.hp == $v", "null", "[]"},
        {"Unit.team == $v", "'a'", "[2]"},
        {"Unit.up == $v", "true", "[3]"},
        {"ChildOf($v), Unit($v).team == $v", "'a'", "[3]"},
    };
    populate(c);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_has(call(c, "query {'query':'%s','args':{'v':%s},'return':'ids'}", cases[i][0],
                        cases[i][1]),
                   "{'entities':%s}", cases[i][2]);
}

ROOM_TEST(args, a_forgotten_or_unfit_one_is_refused)
{
    populate(c);
    call(c, "query {'query':'ChildOf($v)','args':{'v':'a'}}");
    assert_mentions(refused(c, "bad_query", "query {'query':'ChildOf($v)'}"), "$v");
    assert_mentions(refused(c, "bad_query", "query {'query':'Unit','args':{'spare':1}}"), "spare");
    refused(c, "bad_query", "query {'query':'ChildOf($v)','args':{'v':true}}");
    refused(c, "bad_query", "query {'query':'Unit.hp > $v','args':{'v':'a'}}");
    refused(c, "not_found", "query {'query':'ChildOf($v)','args':{'v':'*'}}");
    refused(c, "not_found", "query {'query':'ChildOf($v)','args':{'v':99}}");
}

ROOM_TEST(args, a_key_may_keep_its_dollar_sign_but_not_come_both_ways)
{
    populate(c);
    assert_has(call(c, "query {'query':'ChildOf($v)','args':{'$v':'a'}}"),
               "{'rows':[{'name':'b'}]}");
    refused(c, "invalid_params", "query {'query':'ChildOf($v)','args':{'v':1,'$v':2}}");
}

ROOM_TEST(args, delete_takes_them)
{
    populate(c);
    refused(c, "bad_query", "delete {'query':'ChildOf($v)'}");
    refused(c, "invalid_params", "delete {'entity':'a','args':{'v':1}}");
    assert_has(call(c, "delete {'query':'Unit.hp < $v','args':{'v':2}}"), "{'deleted':2}");
    cr_assert_eq(count_of(c, ""), 1);
}

ROOM_TEST(args, delete_refuses_a_query_with_no_terms_however_it_is_bracketed)
{
    populate(c);
    refused(c, "invalid_params", "delete {'query':'()'}");
    refused(c, "invalid_params", "delete {'query':' ( (\\n) )'}");
    assert_has(call(c, "delete {'query':'(Unit)'}"), "{'deleted':2}");
}

ROOM_TEST(args, require_takes_them)
{
    static const char commands[] = "'commands':[{'method':'spawn'}]";
    populate(c);
    refused(c, "conflict", "transaction {'require':'Unit.hp > $v','args':{'v':2},%s}", commands);
    refused(c, "bad_query", "transaction {'require':'Unit.hp > $v',%s}", commands);
    refused(c, "invalid_params", "transaction {'args':{'v':2},%s}", commands);
    call(c, "transaction {'require':'Unit.hp > $v','args':{'v':1},%s}", commands);
    cr_assert_eq(count_of(c, ""), 4);
}

ROOM_TEST(args, one_can_be_what_the_transaction_has_spawned)
{
    populate(c);
    assert_has(
        call(c, "transaction {'commands':[{'method':'spawn','as':'box'},"
                "{'method':'relate','params':{'source':'b','relation':'ChildOf','target':'$box'}},"
                "{'method':'update','params':{'query':'ChildOf($v)','args':{'v':'$box','t':'$5'},"
                "'set':{'Unit.team':'$t'}}},"
                "{'method':'query','params':{'query':'ChildOf($v)','args':{'v':'$box'},"
                "'select':['$v','Unit.team']}},"
                "{'method':'delete','params':{'query':'$this == $v','args':{'v':'$box'}}}]}"),
        "{'results':[{'entity':4},{},{'updated':1},{'values':[[4,'$5']]},{'deleted':2}]}");
    refused(c, "not_found", "query {'query':'ChildOf($v)','args':{'v':'$box'}}");
}

ROOM_TEST(args, but_not_for_a_system_which_would_outlive_the_name)
{
    populate(c);
    refused(c, "invalid_params",
            "transaction {'commands':[{'method':'spawn','as':'box'},"
            "{'method':'system.define','params':{'name':'s','query':'ChildOf($v)',"
            "'args':{'v':'$box'},'set':{'Unit.hp':0}}}]}");
}
