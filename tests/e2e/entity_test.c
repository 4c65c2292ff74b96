/* Handles, names, rows, and the writes that spawn, set, remove and delete. */
#include "tests/e2e/harness/harness.h"

#define ONE_VERSION (1LL << 32)

static void define_components(client *c)
{
    call(c, "component.define {'name':'Position','fields':{'x':'f32','y':'f32'}}");
    call(c, "component.define {'name':'Goblin'}");
}

ROOM_TEST(entities, a_freed_index_comes_back_with_a_higher_version)
{
    cr_assert_eq(spawn_named(c, "first"), 1);
    call(c, "delete {'entity':1}");
    cr_assert_eq(spawn_named(c, "first"), 1 + ONE_VERSION);
    refused(c, "not_found", "get {'entity':1}");
}

ROOM_TEST(entities, a_handle_that_lived_within_one_tick_is_not_issued_again_after_a_crash)
{
    assert_has(BATCH(c, "spawn", "delete {'entity':1}"), "[{'result':{'entity':1}},{'result':{}}]");
    cr_assert_neq(spawn_named(restart_in_arena(SIGKILL), "next"), 1);
}

ROOM_TEST(entities, names_are_unique_case_sensitive_and_any_utf8)
{
    const char *const names[] = {"bob", "Bob", "red team", "Ünal 😀", "42", "a$#*", repeat("€", 85)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        long long entity = spawn_named(c, names[i]);
        refused(c, "conflict", "spawn {'name':'%s'}", names[i]);
        assert_has(call(c, "get {'entity':'%s'}", names[i]), "{'entity':%lld,'name':'%s'}", entity,
                   names[i]);
    }
}

ROOM_TEST(entities, a_name_cannot_be_empty_long_or_start_like_syntax)
{
    const char *const names[] = {"", "$a", "#1", "*", repeat("a", 256)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        refused(c, "invalid_params", "spawn {'name':'%s'}", names[i]);
}

ROOM_TEST(entities, every_ref_must_be_alive)
{
    define_components(c);
    call(c, "spawn {'entities':[{'name':'alive'},{'name':'dead'}]}");
    call(c, "delete {'entity':'dead'}");
    static const char *const refs[] = {"2", "'dead'", "0", "99", "4294967297", "9007199254740991"};
    static const char *const requests[][2] = {
        {"get {'entity':", "}"},
        {"set {'components':{},'entity':", "}"},
        {"set {'components':{'Goblin':{}},'entity':", "}"},
        {"remove {'components':[],'entity':", "}"},
        {"relate {'relation':'ChildOf','source':1,'target':", "}"},
        {"relate {'relation':'ChildOf','target':1,'data':{},'source':", "}"},
        {"unrelate {'relation':'ChildOf','source':1,'target':", "}"},
        {"unrelate {'relation':'ChildOf','source':", "}"},
        {"spawn {'relations':{'ChildOf':", "}}"},
        {"delete {'entities':[1,", "]}"},
        {"delete {'dry_run':true,'entity':", "}"},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        for (size_t j = 0; j < COUNT_OF(refs); j++)
            refused(c, "not_found", "%s%s%s", requests[i][0], refs[j], requests[i][1]);
    }
    refused(c, "invalid_params", "get {'entity':1.5}");
    refused(c, "invalid_params", "get {'entity':-1}");
    cr_assert_eq(count_of(c, ""), 1);
}

ROOM_TEST(entities, get_gives_the_whole_row_that_spawn_described)
{
    define_components(c);
    call(c, "relation.define {'name':'Likes','fields':{'amount':'i32'}}");
    assert_has(call(c, "spawn {'entities':[{'name':'ship'},{},{}]}"), "{'entities':[1,2,3]}");
    call(c, "spawn {'name':'bob','components':{'Position':{'x':1.5},'Goblin':{}},"
            "'relations':{'ChildOf':'ship','Likes':[2,{'target':3,'data':{'amount':5}}]}}");
    assert_has_unordered(
        call(c, "get {'entity':'bob'}"),
        "{'entity':4,'name':'bob','components':{'Position':{'x':1.5,'y':0},'Goblin':{}},"
        "'relations':{'ChildOf':[{'target':1}],"
        "'Likes':[{'target':2,'data':{'amount':0}},{'target':3,'data':{'amount':5}}]}}");
    assert_is(call(c, "get {'entity':2}"), "{'entity':2,'tick':5}");
}

ROOM_TEST(entities, spawn_with_a_count_makes_that_many_alike)
{
    define_components(c);
    spawn_named(c, "cave");
    assert_has(call(c, "spawn {'count':3,'components':{'Goblin':{}},'relations':{'ChildOf':1}}"),
               "{'entities':[2,3,4]}");
    assert_has(call(c, "spawn {'count':0}"), "{'entities':[]}");
    refused(c, "invalid_params", "spawn {'count':2,'name':'twin'}");
    refused(c, "invalid_params", "spawn {'count':2,'entities':[]}");
    cr_assert_eq(count_of(c, "Goblin, ChildOf(cave)"), 3);
}

ROOM_TEST(entities, listed_entities_may_name_each_other_in_any_order)
{
    call(c, "spawn {'entities':[{'name':'pilot','relations':{'ChildOf':'ship'}},{'name':'ship'}]}");
    cr_assert_eq(count_of(c, "ChildOf(ship)"), 1);
    assert_mentions(refused(c, "invalid_params", "spawn {'entities':[{},{'nme':'a'}]}"),
                    "entities[1]");
    refused(c, "invalid_params", "spawn {'relations':{'ChildOf':[1,2]}}");
    cr_assert_eq(count_of(c, ""), 2);
}

ROOM_TEST(entities, set_adds_what_is_missing_and_overwrites_only_the_fields_given)
{
    define_components(c);
    call(c, "spawn {'components':{'Position':{'x':1,'y':2}}}");
    call(c, "set {'entity':1,'components':{'Position':{'y':3},'Goblin':{}}}");
    refused(c, "not_found", "set {'entity':1,'components':{'Position':{'x':9},'Elf':{}}}");
    assert_is(at(call(c, "get {'entity':1}"), "components"),
              "{'Position':{'x':1,'y':3},'Goblin':{}}");
}

ROOM_TEST(entities, remove_does_not_mind_absent_components_but_does_unknown_ones)
{
    define_components(c);
    call(c, "spawn {'components':{'Position':{}}}");
    refused(c, "not_found", "remove {'entity':1,'components':['Position','Elf']}");
    cr_assert_eq(count_of(c, "Position"), 1);
    call(c, "remove {'entity':1,'components':['Goblin','Position','Position']}");
    cr_assert_null(find(call(c, "get {'entity':1}"), "components"));
}

ROOM_TEST(entities, delete_takes_one_entity_a_list_or_a_query)
{
    define_components(c);
    call(c, "spawn {'count':4}");
    call(c, "spawn {'count':3,'components':{'Goblin':{}}}");
    assert_has(call(c, "delete {'entity':1}"), "{'deleted':1}");
    assert_has(call(c, "delete {'entities':[2,3,2]}"), "{'deleted':2}");
    assert_has(call(c, "delete {'query':'Goblin'}"), "{'deleted':3}");
    assert_has(call(c, "delete {'query':'Goblin'}"), "{'deleted':0}");
    refused(c, "invalid_params", "delete {'query':' '}");
    refused(c, "invalid_params", "delete {'entity':4,'query':'Goblin'}");
    refused(c, "invalid_params", "delete");
    cr_assert_eq(count_of(c, ""), 1);
}

ROOM_TEST(entities, a_dry_run_lists_the_whole_cascade_and_deletes_nothing)
{
    call(c, "spawn {'entities':[{},{'relations':{'ChildOf':1}},{'relations':{'ChildOf':2}},{}]}");
    assert_has_unordered(call(c, "delete {'entity':1,'dry_run':true}"),
                         "{'deleted':3,'entities':[1,2,3]}");
    cr_assert_eq(count_of(c, ""), 4);
}
