/* The method table's consistency, and the checking of params against it. */
#include <ctype.h>

#include "protocol/method.h"
#include "tests/protocol/support/pattern.h"

static void assert_sentence(const char *summary, const char *owner)
{
    cr_assert(summary && isupper(summary[0]) && summary[strlen(summary) - 1] == '.',
              "the summary of %s is not a sentence", owner);
}

Test(method_table, each_name_finds_its_own_method)
{
    cr_assert_not_null(rpc_methods[0]);
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        rpc_error error = {.memory = test_memory()};
        cr_assert_eq(rpc_method_find((*method)->name, &error), *method, "%s", (*method)->name);
    }
}

Test(method_table, every_method_and_param_is_described_once)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        assert_sentence((*method)->summary, (*method)->name);
        for (const rpc_param *param = (*method)->params; param->name; param++) {
            const char *owner = format("%s of %s", param->name, (*method)->name);
            assert_sentence(param->summary, owner);
            cr_assert_eq(param->type == RPC_CHOICE, param->choices != NULL, "%s", owner);
            for (const rpc_param *earlier = (*method)->params; earlier < param; earlier++)
                cr_assert_str_neq(earlier->name, param->name, "%s is repeated", owner);
        }
    }
}

Test(method_table, each_method_has_a_handler_or_a_place_of_its_own_with_the_host)
{
    size_t uses[RPC_HOSTED_COUNT] = {0};
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        cr_assert_eq((*method)->handler != NULL, (*method)->hosted == RPC_NOT_HOSTED, "%s",
                     (*method)->name);
        uses[(*method)->hosted]++;
    }
    for (size_t hosted = RPC_NOT_HOSTED + 1; hosted < RPC_HOSTED_COUNT; hosted++)
        cr_assert_eq(uses[hosted], 1, "hosted method %zu", hosted);
}

Test(method_table, only_ping_and_auth_are_open_to_strangers)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        const char *name = (*method)->name;
        bool is_open = strcmp(name, "ping") == 0 || strcmp(name, "auth") == 0;
        cr_assert_eq((*method)->role == RPC_STRANGER, is_open, "%s", name);
    }
}

Test(method_table, writes_need_a_room_and_but_for_actions_a_writer)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        rpc_role least = strcmp((*method)->name, "call") == 0 ? RPC_PLAYER : RPC_WRITER;
        if ((*method)->effect == RPC_WRITE)
            cr_assert(!(*method)->is_roomless && (*method)->role >= least, "%s", (*method)->name);
        else
            cr_assert_not((*method)->frees_memory, "%s", (*method)->name);
    }
}

Test(method_table, an_unknown_method_suggests_a_near_one_only)
{
    rpc_error error = {.memory = test_memory()};
    cr_assert_null(rpc_method_find("relat", &error));
    cr_assert_eq(error.kind, RPC_UNKNOWN_METHOD);
    cr_assert_str_eq(error.suggestion, "relate");
    cr_assert_null(rpc_method_find("", &error));
    cr_assert_null(rpc_method_find("nothing like it", &error));
    cr_assert_null(error.suggestion);
}

static const char *const colours[] = {"red", "green", NULL};

static rpc_error check(const rpc_param *params, const char *given)
{
    rpc_error error = {.memory = test_memory()};
    const cJSON *tree = given ? parsed(requote(given), strlen(given)) : NULL;
    bool is_sound = rpc_check_params("paint", params, tree, &error);
    cr_assert_eq(error.kind, is_sound ? RPC_NO_ERROR : RPC_INVALID_PARAMS);
    return error;
}

Test(params, each_type_takes_its_own_values_and_no_others)
{
    static const struct {
        rpc_type type;
        const char *taken[3];
        const char *refused[5];
    } cases[] = {
        {RPC_BOOL, {"true", "false"}, {"0", "'true'", "null"}},
        {RPC_COUNT, {"0", "9007199254740991"}, {"-1", "1.5", "9007199254740992", "'1'"}},
        {RPC_NUMBER, {"-1.5", "1e300"}, {"'1'", "true", "null"}},
        {RPC_STRING, {"''", "'a'"}, {"1", "['a']", "null"}},
        {RPC_CHOICE, {"'red'", "'green'"}, {"'Red'", "''", "0"}},
        {RPC_REF, {"1", "'ship'"}, {"true", "[1]", "{}", "null"}},
        {RPC_SEED,
         {"7", "'0123456789abcdef0123456789abcdef'"},
         {"-1", "'7'", "'0123456789abcdef0123456789abcdeF'",
          "'0123456789abcdef0123456789abcdef0'"}},
        {RPC_OBJECT, {"{}", "{'a':1}"}, {"[]", "'a'", "null"}},
        {RPC_ARRAY, {"[]", "[1,{}]"}, {"{}", "'a'", "null"}},
        {RPC_STRINGS, {"[]", "['a','b']"}, {"['a',1]", "{'a':'b'}", "'a'"}},
        {RPC_EXPRESSIONS, {"'a'", "['a','b']"}, {"['a',1]", "{'a':'b'}", "1"}},
        {RPC_REFS, {"[]", "[1,'b']"}, {"[1,null]", "{'a':1}", "1"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rpc_param *params = RPC_PARAMS({"it", cases[i].type, .choices = colours});
        for (const char *const *value = cases[i].taken; *value; value++)
            cr_assert_not(check(params, format("{'it':%s}", *value)).kind, "%zu: %s", i, *value);
        for (const char *const *value = cases[i].refused; *value; value++)
            cr_assert(check(params, format("{'it':%s}", *value)).kind, "%zu: %s", i, *value);
    }
}

static const rpc_param *const paint =
    RPC_PARAMS({"colour", RPC_CHOICE, .required = true, .choices = colours}, {"coats", RPC_COUNT});

Test(params, only_the_required_ones_must_be_given)
{
    cr_assert_not(check(paint, "{'colour':'red'}").kind);
    cr_assert_not(check(RPC_NO_PARAMS, NULL).kind);
    assert_mentions(check(paint, "{'coats':2}").message, "paint needs \"colour\"");
    assert_mentions(check(paint, NULL).message, "paint needs \"colour\"");
}

Test(params, an_unknown_one_suggests_the_nearest_or_lists_them_all)
{
    cr_assert_str_eq(check(paint, "{'color':'red'}").suggestion, "colour");
    assert_mentions(check(paint, "{'thickness':1}").message, "it takes colour, coats");
    assert_mentions(check(RPC_NO_PARAMS, "{'thickness':1}").message, "it takes none");
}

Test(params, a_wrong_choice_lists_the_right_ones)
{
    assert_mentions(check(paint, "{'colour':'blue'}").message, "red, green");
}

Test(params, they_go_by_name)
{
    assert_mentions(check(paint, "['red']").message, "not an array");
}
