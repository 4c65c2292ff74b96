/* Options, help, and which word goes to which param. */
#include "protocol/method.h"
#include "tests/ecsctl/run.h"

E2E_TEST(command_line, reaches_a_cascade_delete_with_no_set_up)
{
    daemon_start_bare("--listen 127.0.0.1:0");
    printed_result(CTL("room.create", "arena"));
    printed_result(IN_ARENA("spawn", "ship"));
    printed_result(IN_ARENA("spawn", "pilot"));
    assert_has(printed_result(IN_ARENA("relate", "pilot", "ChildOf", "ship")), "{'changed':1}");
    assert_has(printed_result(IN_ARENA("query", "ChildOf(ship)")), "{'rows':[{'name':'pilot'}]}");
    assert_has(printed_result(IN_ARENA("delete", "ship")), "{'deleted':2}");
}

E2E_TEST(command_line, help_covers_every_method)
{
    const char *overview = printed_text(CTL("--help"));
    cr_assert_str_eq(printed_text(CTL("help")), overview);
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        assert_mentions(overview, format("\n  %s ", (*method)->name));
        assert_mentions(printed_text(CTL("help", (*method)->name)), (*method)->name);
    }
    assert_mentions(printed_text(CTL("query", "--help")), "--return rows|ids|count");
    cr_assert_str_eq(printed_text(CTL("--version")), "ecsctl " ECSD_VERSION "\n");
}

ROOM_TEST(command_line, bare_words_pass_over_named_params)
{
    long long ship = spawn_named(c, "ship");
    spawn_named(c, "pilot");
    printed_result(IN_ARENA("relate", "pilot", "ship", "--relation", "ChildOf"));
    assert_has(call(c, "get {'entity':'pilot'}"), "{'relations':{'ChildOf':[{'target':%lld}]}}",
               ship);
    assert_has(printed_result(IN_ARENA("query", "--return=count", "")), "{'count':2}");
}

ROOM_TEST(command_line, any_text_can_be_a_value)
{
    const char *names[] = {"a==b", "name=x", "--count", "-r", "--", "{}", "true", "\"a\" b"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        long long entity = number_at(printed_result(IN_ARENA("spawn", "--", names[i])), "entity");
        cr_assert_str_eq(text_at(call(c, "get {'entity':%lld}", entity), "name"), names[i]);
    }
    assert_has(printed_result(IN_ARENA("get", "--entity=name=x")), "{'name':'name=x'}");
}

ROOM_TEST(command_line, a_boolean_needs_no_value)
{
    spawn_named(c, "ship");
    printed_result(IN_ARENA("delete", "--dry-run", "ship"));
    printed_result(IN_ARENA("delete", "ship", "--dry_run", "true"));
    cr_assert_eq(count_of(c, ""), 1);
    printed_result(IN_ARENA("delete", "--dry-run", "false", "ship"));
    cr_assert_eq(count_of(c, ""), 0);
}

E2E_TEST(command_line, mistakes_are_found_without_a_daemon)
{
    assert_fails(CTL("-r", "arena"), MISUSED, "give a method");
    assert_fails(CTL("--rom", "arena", "ping"), MISUSED, "no option --rom");
    assert_fails(CTL("-r"), MISUSED, "-r needs a value");
    assert_fails(CTL("-r", "", "schema"), MISUSED, "-r needs a value");
    assert_fails(CTL("-d", "x", "-c", "127.0.0.1:0", "ping"), MISUSED, "not both");
    assert_fails(CTL("relat"), MISUSED, "did you mean \"relate\"?");
    assert_fails(CTL("schema"), MISUSED, "needs a room");
    assert_fails(CTL("get", "ship", "-r", "arena"), MISUSED, "options go before the method");
    assert_fails(IN_ARENA("get"), MISUSED, "get needs \"entity\"");
    assert_fails(IN_ARENA("get", "a", "b"), MISUSED, "no parameter left for \"b\"");
    assert_fails(IN_ARENA("query", "", "--limt", "1"), MISUSED, "did you mean \"limit\"?");
    assert_fails(IN_ARENA("query", "", "--limit"), MISUSED, "--limit needs a value");
    assert_fails(IN_ARENA("query", "", "--limit=1", "--limit=2"), MISUSED, "given twice");
}

ROOM_TEST(command_line, a_diff_takes_ticks_and_labels_alike)
{
    spawn_named(c, "ship");
    call(c, "room.snapshot {'label':'1st'}");
    spawn_named(c, "pilot");
    call(c, "room.snapshot {'label':'calm'}");
    spawn_named(c, "rock");
    assert_has(printed_result(IN_ARENA("room.diff", "calm")), "{'events':[{'name':'rock'}]}");
    const char *between = "{'from':{'tick':1},'to':{'tick':2}}";
    assert_has(printed_result(IN_ARENA("room.diff", "1st", "calm")), "%s", between);
    assert_has(printed_result(IN_ARENA("room.diff", "1", "calm")), "%s", between);
    assert_has(printed_result(IN_ARENA("room.diff", "--from-snapshot", "1", "2")), "%s", between);
    assert_fails(IN_ARENA("room.diff", "storm"), FAILED, "not_found");
}

E2E_TEST(command_line, a_method_is_suggested_by_its_last_word)
{
    assert_fails(CTL("fork", "copy"), MISUSED, "did you mean \"room.fork\"?");
    assert_fails(CTL("help", "snapshots"), MISUSED, "did you mean \"room.snapshots\"?");
}
