/* Transactions: all or nothing, with names for what they spawn. */
#include "tests/e2e/harness/harness.h"

#define SPAWN_SWORD "{'method':'spawn','params':{'name':'sword'},'as':'it'}"

ROOM_TEST(transactions, later_commands_can_name_what_earlier_ones_spawned)
{
    assert_is(call(c, "transaction {'commands':[" SPAWN_SWORD ","
                      "{'method':'spawn','params':{'relations':{'ChildOf':'$it'}},'as':'gem'},"
                      "{'method':'get','params':{'entity':'$gem'}}]}"),
              "{'tick':1,'results':[{'entity':1},{'entity':2},"
              "{'entity':2,'relations':{'ChildOf':[{'target':1}]}}]}");
    refused(c, "not_found", "get {'entity':'$it'}");
}

ROOM_TEST(transactions, a_failure_gives_its_kind_and_index_and_undoes_everything)
{
    static const char *const cases[][2] = {
        {"{'method':'spawn','params':{'name':'sword'}}", "conflict"},
        {"{'method':'relate','params':{'relation':'ChildOf','edges':[['$it','$it']]}}", "cycle"},
        {"{'method':'get','params':{'entity':'$other'}}", "not_found"},
        {"{'method':'query','params':{'query':'('}}", "bad_query"},
        {"{'method':'forge'}", "unknown_method"},
        {"{'method':'spawn','as':'it'}", "invalid_params"},
        {"{'method':'schema','as':'other'}", "invalid_params"},
        {"{'method':'leave'}", "invalid_params"},
        {"{'method':'room.reset'}", "invalid_params"},
        {"{'method':'transaction','params':{'commands':[]}}", "invalid_params"},
        {"7", "invalid_params"},
    };
    spawn_named(c, "victim");
    call(c, "observe");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        post(c,
             "transaction {'commands':[" SPAWN_SWORD ","
             "{'method':'delete','params':{'entity':'victim'}},"
             "{'method':'component.define','params':{'name':'Sharp'}},"
             "{'method':'context.set','params':{'values':{'forged':true}}},%s]}",
             cases[i][0]);
        assert_has(reply(c), "{'error':{'data':{'kind':'%s','index':4}}}", cases[i][1]);
    }
    assert_quiet(c);
    assert_is(at(call(c, "query {'query':''}"), "rows"), "[{'entity':1,'name':'victim'}]");
    assert_is(at(call(c, "schema"), "components"), "{}");
    assert_is(at(call(c, "context.get"), "values"), "{}");
}

ROOM_TEST(transactions, require_must_match_first)
{
    const char *request = "transaction {'require':'ChildOf(smith)','commands':[" SPAWN_SWORD "]}";
    refused(c, "not_found", "%s", request);
    spawn_named(c, "smith");
    refused(c, "conflict", "%s", request);
    call(c, "spawn {'relations':{'ChildOf':'smith'}}");
    assert_has(call(c, "%s", request), "{'results':[{'entity':3}]}");
}

ROOM_TEST(transactions, of_two_that_race_for_one_thing_only_one_wins)
{
    call(c, "spawn {'entities':[{'name':'chest'},{'name':'gold','relations':{'ChildOf':1}}]}");
    client *rivals[] = {c, connect_room("arena")};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        post(rivals[i], "transaction {'require':'ChildOf(chest)','commands':[{'method':'unrelate',"
                        "'params':{'source':'gold','relation':'ChildOf'}}]}");
        flush(rivals[i]);
    }
    cr_assert_neq(!find(reply(rivals[0]), "result"), !find(reply(rivals[1]), "result"));
}
