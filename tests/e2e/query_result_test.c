/* How a query's rows, values, plan and errors are written as JSON. */
#include "tests/e2e/harness/harness.h"

static void populate(client *c)
{
    call(c, "component.define {'name':'Thing','fields':"
            "{'f':'f32','d':'f64','big':'i64','on':'bool','text':'string','any':'json'}}");
    call(c, "component.define {'name':'Theme','fields':{'hue':'u8'}}");
    call(c, "relation.define {'name':'Likes','fields':{'n':'i32'}}");
    call(c,
         "spawn {'entities':[{'name':'root','components':{'Theme':{'hue':7},'Thing':{'f':0.1,"
         "'d':0.1,'big':-9007199254740991,'on':true,'text':'é\\n','any':{'k':[1,null]}}}},"
         "{'name':'mid','relations':{'ChildOf':'root','Likes':['leaf']}},"
         "{'name':'leaf','relations':{'ChildOf':'mid','Likes':[{'target':1,'data':{'n':4}}]}}]}");
}

/* Compares the bytes on the wire, where a number's form shows. */
static void assert_selected(client *c, const char *query, const char *select, const char *values)
{
    send_line(c, "{'id':0,'method':'query','params':{'query':'%s','select':%s}}", query, select);
    assert_mentions(receive_text(c), requote(format("'values':%s,", values)));
}

ROOM_TEST(query_results, each_type_of_field_is_selected_as_get_gives_it)
{
    populate(c);
    assert_selected(c, "Thing", "['Thing.f','Thing.d','Thing.big','Thing.on']",
                    "[[0.1,0.1,-9007199254740991,true]]");
    assert_selected(c, "Thing", "['Thing.text','Thing.any','$this']",
                    "[['é\\n',{'k':[1,null]},1]]");
    assert_selected(c, "Thing.f == 0.1", "['max(Thing.f)','sum(Thing.f)']",
                    "[[0.1,0.10000000149011612]]");
}

ROOM_TEST(query_results, what_is_missing_or_infinite_is_null)
{
    populate(c);
    assert_selected(c, "ChildOf(mid)", "['Thing.f','Thing.on','Thing.text','Thing.any']",
                    "[[null,null,null,null]]");
    assert_selected(c, "Thing", "['target(ChildOf)','0 / 0','1 / 0']", "[[null,null,null]]");
    assert_selected(c, "Thing, ?Likes($x)", "'$x'", "[[null]]");
    assert_selected(c, "Thing, !Theme", "['count()','avg(Thing.f)']", "[[0,null]]");
}

ROOM_TEST(query_results, the_context_is_read_by_path_on_each_run)
{
    populate(c);
    assert_selected(c, "Thing", "'context.a.b'", "[[null]]");
    call(c, "context.set {'values':{'a':{'b':2,'c':{'d':'x'}},'list':[1],'on':false}}");
    assert_selected(c, "Thing", "'context.a.b'", "[[2]]");
    assert_selected(c, "Thing", "['context.a.c.d','context.a.c','context.list','context.on']",
                    "[['x',{'d':'x'},[1],false]]");
    assert_selected(c, "Thing", "['context.a.b.c','context.list.x','context.a.z.z']",
                    "[[null,null,null]]");
    cr_assert_eq(count_of(c, "Theme.hue > context.a.b"), 1);
}

ROOM_TEST(query_results, select_needs_an_expression_and_excludes_return)
{
    refused(c, "invalid_params", "query {'query':'','select':[]}");
    refused(c, "invalid_params", "query {'query':'','select':[1]}");
    refused(c, "invalid_params", "query {'query':'','select':'1','return':'ids'}");
}

ROOM_TEST(query_results, a_match_is_a_whole_row_at_any_depth)
{
    populate(c);
    assert_is(at(call(c, "query {'query':'Likes -> (up(ChildOf, Theme), Likes -> (Theme)), "
                         "up(ChildOf, Theme), ChildOf'}"),
                 "rows"),
              "[{'entity':2,'name':'mid','up':{'Theme':{'entity':1,'value':{'hue':7}}},"
              "'relations':{'ChildOf':[{'target':1}],'Likes':[{'target':3,'data':{'n':0},'match':"
              "{'entity':3,'name':'leaf','up':{'Theme':{'entity':1,'value':{'hue':7}}},"
              "'relations':{'Likes':[{'target':1,'data':{'n':4},'match':"
              "{'entity':1,'name':'root','components':{'Theme':{'hue':7}}}}]}}}]}}]");
}

ROOM_TEST(query_results, up_holds_each_component_from_its_own_nearest_ancestor)
{
    populate(c);
    call(c, "set {'entity':'mid','components':{'Theme':{'hue':9}}}");
    const cJSON *found = call(c, "query {'query':'?up(ChildOf, Theme), ?up(ChildOf, Thing)',"
                                 "'order_by':'$this'}");
    assert_is(at(found, "rows.0"), "{'entity':1,'name':'root'}");
    assert_has(at(found, "rows.2.up"),
               "{'Theme':{'entity':2,'value':{'hue':9}},'Thing':{'entity':1,'value':{'f':0.1}}}");
}

ROOM_TEST(query_results, explain_adds_a_plan_to_every_shape_of_result)
{
    static const char *const shapes[][2] = {
        {"'return':'rows'", "{'rows':[{'entity':2}]}"},
        {"'return':'ids'", "{'entities':[2]}"},
        {"'return':'count'", "{'count':1}"},
        {"'select':'name()'", "{'values':[['mid']]}"},
    };
    populate(c);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const cJSON *found =
            call(c, "query {'query':'ChildOf(root)','explain':true,%s}", shapes[i][0]);
        assert_has(found, "%s", shapes[i][1]);
        assert_has(at(found, "plan"), "[{'depth':0,'estimate':1,'rows_in':1,'rows':1}]");
        assert_mentions(text_at(found, "plan.0.step"), "ChildOf");
    }
    cr_assert_null(find(call(c, "query {'query':'ChildOf(root)'}"), "plan"));
}

ROOM_TEST(query_results, a_bad_query_gives_a_byte_offset_and_the_nearest_name)
{
    static const struct {
        const char *request;
        int offset;
        const char *hint;
    } cases[] = {
        {"query {'query':'Theme, Likse'}", 7, "did you mean 'Likes'"},
        {"query {'query':'Thing.text == \\'é\\', Thign'}", 20, "did you mean 'Thing'"},
        {"query {'query':'Thing.txet == 1'}", 6, "did you mean 'text'"},
        {"query {'query':'Theme.hue = 1'}", 10, "expected '=='"},
        {"query {'query':'','select':['1','1 + sqrtt(2)']}", 4, "did you mean 'sqrt'"},
        {"query {'query':'','select':['1','1 +']}", 3, "select[1]"},
        {"query {'query':'','order_by':'Theme.hue down'}", 10, "order_by[0]"},
        {"update {'query':'','set':{'Theme.hue':'2 * Thme.hue'}}", 4, "did you mean 'Theme'"},
        {"delete {'query':'!Thme'}", 1, "did you mean 'Theme'"},
        {"transaction {'require':'?Thme','commands':[]}", 1, "did you mean 'Theme'"},
        {"transaction {'commands':[{'method':'query','params':{'query':' Thme'}}]}", 1,
         "did you mean 'Theme'"},
    };
    populate(c);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        post(c, "%s", cases[i].request);
        const cJSON *error = at(reply(c), "error");
        assert_has(error, "{'data':{'kind':'bad_query','offset':%d}}", cases[i].offset);
        assert_mentions(text_at(error, "message"), requote(cases[i].hint));
    }
}
