/* How a word is read, by its param's type. */
#include "tests/ecsctl/run.h"

ROOM_TEST(value, digits_are_a_handle_unless_quoted)
{
    cr_assert_eq(spawn_named(c, "ship"), 1);
    printed_result(IN_ARENA("spawn", "1"));
    printed_result(IN_ARENA("spawn", "001"));
    assert_has(printed_result(IN_ARENA("get", "1")), "{'name':'ship'}");
    assert_has(printed_result(IN_ARENA("get", "#1")), "{'name':'ship'}");
    assert_has(printed_result(IN_ARENA("get", "\"1\"")), "{'name':'1'}");
    assert_has(printed_result(IN_ARENA("get", "001")), "{'name':'001'}");
}

ROOM_TEST(value, lists_take_commas_or_json)
{
    call(c, "spawn {'entities':[{},{'name':'ship'},{'name':'9'},{'name':'a,b'}]}");
    assert_has(printed_result(IN_ARENA("delete", "--entities", "1, ship,\"9\"")), "{'deleted':3}");

    call(c, "component.define {'name':'A'}");
    call(c, "component.define {'name':'B'}");
    call(c, "set {'entity':'a,b','components':{'A':{},'B':{}}}");
    printed_result(IN_ARENA("remove", "a,b", "A,B"));
    cr_assert_eq(count_of(c, "!A, !B"), 1);
    assert_has(printed_result(IN_ARENA("delete", "--entities", "[\"a,b\"]")), "{'deleted':1}");
}

ROOM_TEST(value, json_may_span_lines_and_loses_nothing)
{
    (void)c;
    printed_result(IN_ARENA("context.set", "{\n  \"a\": [0.1, 12345678901234567890, null]\n}\n"));
    assert_mentions(printed_text(IN_ARENA("context.get")), "[0.1,12345678901234567890,null]");
}

E2E_TEST(value, a_word_that_does_not_fit_is_refused)
{
    assert_fails(IN_ARENA("query", "", "--limit", "ten"), MISUSED, "must be a whole number");
    assert_fails(IN_ARENA("query", "", "--limit", "-1"), MISUSED, "must be a whole number");
    assert_fails(IN_ARENA("query", "", "names"), MISUSED, "one of rows, ids, count");
    assert_fails(IN_ARENA("room.configure", "1e999"), MISUSED, "must be a number");
    assert_fails(IN_ARENA("delete", "a", "--dry-run=yes"), MISUSED, "must be true or false");
    assert_fails(IN_ARENA("set", "a", "{x:1}"), MISUSED, "not valid JSON");
    assert_fails(IN_ARENA("set", "a", "{\"A\":{},\"A\":{}}"), MISUSED, "is repeated");
    assert_fails(IN_ARENA("set", "a", "[]"), MISUSED, "must be an object");
    assert_fails(IN_ARENA("get", "\"a\\u0000b\""), MISUSED, "U+0000");
    assert_fails(IN_ARENA("get", "9007199254740993"), MISUSED, "too large for a handle");
    assert_fails(IN_ARENA("remove", "a", "A,,B"), MISUSED, "empty item");
    assert_fails(IN_ARENA("spawn", "\xff"), MISUSED, "not valid UTF-8");
}
