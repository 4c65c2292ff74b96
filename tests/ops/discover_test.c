/* rpc.discover: OpenRPC's structure, and its agreement with what the daemon does. */
#include "protocol/method.h"
#include "tests/ops/scrape.h"

static const cJSON *named(const cJSON *list, const char *name)
{
    const cJSON *item = list->child;
    while (item && strcmp(text_at(item, "name"), name) != 0)
        item = item->next;
    cr_assert_not_null(item, "%s is missing", name);
    return item;
}

static bool lists_error(const cJSON *method, const char *kind)
{
    return strstr(printed(at(method, "errors")), format("\"#/components/errors/%s\"", kind));
}

ROOM_TEST(discover, the_result_is_the_document_alone_in_a_room_or_out)
{
    const cJSON *document = call(c, "rpc.discover");
    assert_has(document, "{'openrpc':'1.3.2','info':{'title':'ecsd','version':'%s'}}",
               ECSD_VERSION);
    cr_assert_eq(json_length(document), 4, "openrpc, info, methods and components");
    client *reader = connect_with(token_for("reader", "arena"));
    cr_assert_str_eq(printed(call(reader, "rpc.discover")), printed(document));
    refused(connect_tcp(), "unauthorized", "rpc.discover");
    refused(connect_with(token_for("player", "*")), "forbidden", "rpc.discover");
}

static void assert_params(const cJSON *listed, const rpc_param *params)
{
    size_t count = 0;
    for (; params[count].name; count++) {
        const cJSON *param = named(listed, params[count].name);
        cr_assert_str_eq(text_at(param, "summary"), params[count].summary);
        assert_has(param, "{'required':%s,'schema':{}}", params[count].required ? "true" : "false");
    }
    cr_assert_eq(json_length(listed), count);
    for (const cJSON *param = listed->child; param && param->next; param = param->next)
        cr_assert_geq(cJSON_IsTrue(at(param, "required")),
                      cJSON_IsTrue(at(param->next, "required")), "the required ones come first");
}

ROOM_TEST(discover, it_has_the_whole_table_and_every_reference_resolves)
{
    const cJSON *document = call(c, "rpc.discover");
    const cJSON *methods = at(document, "methods");
    cr_assert_eq(json_length(methods), rpc_method_number(NULL));
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        const cJSON *entry = named(methods, (*method)->name);
        assert_has(entry, "{'paramStructure':'by-name','result':{'name':'result',"
                          "'schema':{'type':'object'}}}");
        assert_params(at(entry, "params"), (*method)->params);
        for (const cJSON *error = at(entry, "errors")->child; error; error = error->next) {
            const char *kind = strrchr(text_at(error, "$ref"), '/') + 1;
            cr_assert_lt(number_at(document, format("components.errors.%s.code", kind)), 0);
        }
    }
}

ROOM_TEST(discover, choices_unions_and_roles_are_given)
{
    const cJSON *methods = at(call(c, "rpc.discover"), "methods");
    const cJSON *query = named(methods, "query");
    assert_has(query, "{'x-role':'reader','x-effect':'read','x-needs-room':true}");
    assert_has(named(methods, "ping"), "{'x-role':'none','x-needs-room':false}");
    assert_is(at(named(at(query, "params"), "return"), "schema"),
              "{'type':'string','enum':['rows','ids','count']}");
    assert_is(at(named(at(query, "params"), "select"), "schema"),
              "{'oneOf':[{'type':'string'},{'type':'array','items':{'type':'string'}}]}");
    assert_is(at(named(at(named(methods, "emit"), "params"), "data"), "schema"), "{}");
}

static void assert_described(const cJSON *document, const cJSON *method, const cJSON *response)
{
    const char *name = text_at(method, "name");
    const cJSON *error = find(response, "error");
    if (error) {
        const char *kind = text_at(error, "data.kind");
        cr_assert(lists_error(method, kind), "%s: %s", name, kind);
        cr_assert_eq(number_at(error, "code"),
                     number_at(document, format("components.errors.%s.code", kind)));
    } else if (find(method, "result.schema.required")) {
        cr_assert_not_null(find(response, "result.tick"), "%s", name);
    }
}

ROOM_TEST(discover, what_each_method_answers_is_as_described)
{
    const cJSON *document = call(c, "rpc.discover");
    client *stranger = connect_tcp();
    client *outsider = connect_with(token_for("reader", "*"));
    for (const cJSON *method = at(document, "methods")->child; method; method = method->next) {
        call(c, "join {'room':'arena'}");
        client *const callers[] = {stranger, outsider, c};
        for (size_t i = 0; i < COUNT_OF(callers); i++) {
            post(callers[i], "%s", text_at(method, "name"));
            assert_described(document, method, reply(callers[i]));
        }
    }
}
