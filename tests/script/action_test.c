/* `call`, through scripts/actions.lua. */
#include "tests/script/support/scripted.h"

static const char *digest_of(client *c)
{
    return text_at(call(c, "room.info {'digest':true}"), "digest");
}

SCRIPT_TEST(action, gets_its_seat_and_arguments_and_gives_its_value, "actions")
{
    spawn_named(c, "bob");
    assert_is(at(call(c, "call {'action':'echo','seat':'bob',"
                         "'args':{'small':255,'text':null,'any':[1,{'a':[]}],'whom':1}}"),
                 "value"),
              "{'seat':1,'args':{'small':255,'any':[1,{'a':[]}],'whom':1}}");
    assert_is(at(call(c, "call {'action':'echo','args':{'small':0}}"), "value"),
              "{'args':{'small':0}}");
    cr_assert_null(act(c, "nothing"));
    assert_is(act(c, "empties"), "{'list':[],'table':{},'no':false}");
    assert_has(call(c, "schema"), "{'actions':{'echo':{'args':{'small':'u8','whom':'entity?'}}}}");
}

SCRIPT_TEST(action, has_its_arguments_checked_first, "actions")
{
    static const char *const cases[][3] = {
        {"{}", "invalid_params", "needs \"small\""},
        {"{'small':1,'txet':''}", "invalid_params", "did you mean \"text\""},
        {"{'small':256}", "invalid_value", "echo.small"},
        {"{'small':0.5}", "invalid_value", "echo.small"},
        {"{'small':null}", "invalid_value", "echo.small"},
        {"{'small':1,'text':1}", "invalid_value", "echo.text"},
        {"{'small':1,'whom':'bob'}", "invalid_value", "an entity's handle"},
        {"{'small':1,'whom':2}", "not_found", "echo.whom is not alive"},
    };
    spawn_named(c, "bob");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_mentions(refused(c, cases[i][1], "call {'action':'echo','args':%s}", cases[i][0]),
                        cases[i][2]);
    assert_mentions(refused(c, "not_found", "call {'action':'ecko'}"), "did you mean \"echo\"");
    refused(c, "not_found", "call {'action':'nothing','seat':2}");
    assert_has(call(c, "room.info"), "{'script_failures':[]}");
}

ROOM_TEST(action, needs_a_script)
{
    refused(c, "not_found", "call {'action':'echo'}");
    refused(c, "conflict", "room.reload");
}

SCRIPT_TEST(action, that_fails_changes_nothing, "actions")
{
    static const char *const cases[][2] = {
        {"raise", "action \"raise\": actions.lua:21: boom"},
        {"return badly", "actions.lua:23: a function cannot be stored or sent"},
        {"lend badly", "actions.lua:24: a function cannot be stored or sent"},
        {"raise a table", "actions.lua:33: it raised a table"},
    };
    const char *before = digest_of(c);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_mentions(refused(c, "script", "call {'action':'%s'}", cases[i][0]), cases[i][1]);
        assert_mentions(warning_of(c, "script"), cases[i][1]);
        assert_is(act(c, "read"), "{}");
        cr_assert_str_eq(digest_of(c), before);
    }
    assert_has(call(c, "room.info"), "{'locked':false}");
    assert_quiet(c);
}

SCRIPT_TEST(action, that_refuses_changes_nothing_and_is_no_fault, "actions")
{
    const char *before = digest_of(c);
    cr_assert_str_eq(refused(c, "conflict", "call {'action':'refuse'}"), "not your turn");
    cr_assert_str_eq(refused(c, "conflict", "call {'action':'refuse under pcall'}"),
                     "not your turn");
    cr_assert_str_eq(digest_of(c), before);
    assert_has(call(c, "room.info"), "{'script_failures':[]}");
    assert_quiet(c);
}

SCRIPT_TEST(action, a_refusal_with_nobody_to_hear_it_is_a_fault, "actions")
{
    call(c, "context.set {'values':{'refuses':true}}");
    call(c, "room.step");
    assert_mentions(warning_of(c, "script"), "actions.lua:42: whom?");
}

SCRIPT_TEST(action, succeeds_or_fails_alone_in_a_batch, "actions")
{
    const cJSON *replies = BATCH(c, "call {'action':'spawn'}", "call {'action':'lend badly'}",
                                 "call {'action':'spawn'}", "query {'query':'','return':'count'}");
    assert_has(replies,
               "[{'result':{'value':1}},{'error':{}},{'result':{'tick':%lld}},"
               "{'result':{'count':2}}]",
               number_at(replies, "0.result.tick"));
    refused(c, "invalid_params",
            "transaction {'commands':[{'method':'call','params':{'action':'spawn'}}]}");
}

SCRIPT_TEST(action, stores_only_the_tables_that_it_changed, "actions")
{
    call(c, "context.set {'values':{'kept':{'z':null,'a':[null]},'list':[1,2]}}");
    act(c, "read");
    act(c, "append");
    const cJSON *context = context_of(restart_in_arena(SIGKILL));
    cr_assert_str_eq(printed(at(context, "kept")), requote("{'z':null,'a':[null]}"));
    assert_is(at(context, "list"), "[1,2,3]");
}

SCRIPT_TEST(action, texts_stay_text_in_replies_and_the_log, "actions")
{
    assert_mentions(refused(c, "script", "call {'action':'raise bytes'}"), "actions.lua:34: caf");
    assert_mentions(text_at(call(c, "room.info"), "script_failures.0.error"), "éé");
    act(c, "print");
    assert_mentions(daemon_log(), "room \"arena\" says: one\\x0atwo 3 nil\n");
    assert_lacks(daemon_log(), "\033");
}

SCRIPT_TEST(action, a_variable_that_changes_is_reported, "actions")
{
    act(c, "nothing");
    assert_lacks(daemon_log(), "not saved");
    for (int i = 0; i < 4; i++)
        act(c, "count");
    assert_mentions(daemon_log(), "variable calls has changed, but is not saved");
}

SCRIPT_TEST(action, a_library_that_changes_is_reported, "actions")
{
    for (int i = 0; i < 4; i++)
        act(c, "patch");
    assert_mentions(daemon_log(), "variable math has changed, but is not saved");
}

SCRIPT_TEST(action, habits_from_other_engines_are_explained, "actions")
{
    static const char request[] = "call {'action':'%s'}";
    assert_mentions(refused(c, "script", request, "colon"),
                    "actions.lua:45: write room.spawn with a dot");
    assert_mentions(refused(c, "script", request, "method"), "bad argument #1 to");
    assert_mentions(refused(c, "script", request, "closure"), "declare it with room.timer");
}

E2E_TEST(action, a_table_is_sent_in_order_of_key)
{
    start_with_scripts("");
    script_write("keys.lua", "room.action('keys', { count = 'u8' }, function(_, args)\n"
                             "  local keys = {}\n"
                             "  for i = 1, args.count do keys['k' .. i * 37 % 101] = i end\n"
                             "  return keys\n"
                             "end)");
    client *c = open_room("arena", "keys", "");
    for (size_t count = 1; count <= 40; count++) {
        const cJSON *keys =
            at(call(c, "call {'action':'keys','args':{'count':%zu}}", count), "value");
        cr_assert_eq((size_t)cJSON_GetArraySize(keys), count);
        for (const cJSON *key = keys->child; key->next; key = key->next)
            cr_assert_lt(strcmp(key->string, key->next->string), 0);
    }
}

/* Between two calls, and after a command, a column that was saved whole must be saved again. */
E2E_TEST(action, a_loop_over_a_whole_column_is_undone_alone)
{
    start_with_scripts("");
    script_write("crowd.lua",
                 "require('kit')\n"
                 "local function heal()\n"
                 "  for _, health in room.each('Health') do health.hp = health.hp + 1 end\n"
                 "end\n"
                 "room.action('heal', heal)\n"
                 "room.action('fail', function()\n"
                 "  heal()\n"
                 "  room.spawn { Health = { hp = 1 } }\n"
                 "  heal()\n"
                 "  room.refuse('no')\n"
                 "end)");
    client *c = open_room("arena", "crowd", "");
    call(c, "spawn {'count':200,'components':{'Health':{}}}");
    BATCH(c, "call {'action':'heal'}", "call {'action':'fail'}", "call {'action':'heal'}");
    const cJSON *counted = call(c, "query {'query':'Health.hp == 2','return':'count'}");
    cr_assert_eq(at(counted, "count")->valuedouble, 200);
}
