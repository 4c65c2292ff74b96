/* Defining and deleting components and relations, and the values that their fields hold. */
#include "tests/e2e/harness/harness.h"

static void define_every_type(client *c)
{
    call(c, "component.define {'name':'All','fields':{'bool':'bool','i8':'i8','i16':'i16',"
            "'i32':'i32','i64':'i64','u8':'u8','u16':'u16','u32':'u32','f32':'f32','f64':'f64',"
            "'string':'string','json':'json'}}");
}

static const cJSON *value_of(client *c, size_t entity)
{
    return at(call(c, "get {'entity':%zu}", entity), "components.All");
}

ROOM_TEST(definitions, fields_start_at_zero_false_empty_or_null)
{
    define_every_type(c);
    call(c, "spawn {'components':{'All':{}}}");
    assert_is(value_of(c, 1), "{'bool':false,'i8':0,'i16':0,'i32':0,'i64':0,'u8':0,'u16':0,"
                              "'u32':0,'f32':0,'f64':0,'string':'','json':null}");
}

ROOM_TEST(definitions, values_come_back_exactly_also_after_a_restart)
{
    static const char *const values[] = {
        "{'i8':-128,'i16':-32768,'i32':-2147483648,'i64':-9007199254740991}",
        "{'i8':127,'i16':32767,'i32':2147483647,'i64':9007199254740991}",
        "{'u8':255,'u16':65535,'u32':4294967295,'bool':true}",
        "{'f32':0.1,'f64':0.30000000000000004}",
        "{'f32':3.4028235e38,'f64':5e-324}",
        "{'string':'a\\n\\'\\\\\\u0001😀','json':{'a':[1,null,{'':false}],'b':'\\n'}}",
        "{'json':''}",
    };
    define_every_type(c);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        call(c, "spawn {'components':{'All':%s}}", values[i]);
        assert_has(value_of(c, i + 1), "%s", values[i]);
    }
    c = restart_in_arena(SIGKILL);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_has(value_of(c, i + 1), "%s", values[i]);
}

ROOM_TEST(definitions, a_value_that_does_not_fit_is_refused)
{
    static const char *const fields[] = {
        "'i8':128",
        "'i8':-129",
        "'i16':32768",
        "'i16':-32769",
        "'i32':2147483648",
        "'i32':-2147483649",
        "'i64':9007199254740992",
        "'i64':-9007199254740992",
        "'u8':256",
        "'u8':-1",
        "'u16':65536",
        "'u32':4294967296",
        "'i32':1.5",
        "'i32':'1'",
        "'i32':null",
        "'f32':1e39",
        "'f64':1e999",
        "'f64':true",
        "'bool':1",
        "'string':1",
        "'string':null",
        "'json':[1e999]",
        "'unknown':1",
    };
    define_every_type(c);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        refused(c, "invalid_value", "spawn {'components':{'All':{%s}}}", fields[i]);
    refused(c, "invalid_value", "spawn {'components':{'All':true}}");
    cr_assert_eq(count_of(c, ""), 0);
}

ROOM_TEST(definitions, defining_again_adds_new_fields_and_drops_none)
{
    call(c, "component.define {'name':'Position','fields':{'x':'f32'}}");
    call(c, "relation.define {'name':'Likes'}");
    call(c, "spawn {'name':'a','components':{'Position':{'x':1}},'relations':{'Likes':'a'}}");
    call(c, "component.define {'name':'Position','fields':{'y':'f64','x':'f32'}}");
    call(c, "component.define {'name':'Position'}");
    call(c, "relation.define {'name':'Likes','fields':{'why':'string'}}");
    assert_has(call(restart_in_arena(SIGKILL), "get {'entity':1}"),
               "{'components':{'Position':{'x':1,'y':0}},"
               "'relations':{'Likes':[{'data':{'why':''}}]}}");
}

ROOM_TEST(definitions, any_other_difference_is_a_conflict)
{
    call(c, "component.define {'name':'Position','fields':{'x':'f32'}}");
    call(c, "relation.define {'name':'Before','inverse':'After'}");
    refused(c, "conflict", "component.define {'name':'Position','fields':{'x':'f64'}}");
    refused(c, "conflict", "component.define {'name':'Position','on_delete':'delete'}");
    refused(c, "conflict", "relation.define {'name':'Position'}");
    refused(c, "conflict", "relation.define {'name':'Before'}");
    refused(c, "conflict", "relation.define {'name':'Before','inverse':'After','acyclic':true}");
    refused(c, "conflict", "relation.define {'name':'Other','inverse':'Position'}");
    refused(c, "conflict", "component.define {'name':'After'}");
    spawn_named(c, "Position");
}

ROOM_TEST(definitions, a_malformed_definition_is_refused)
{
    refused(c, "invalid_params", "component.define {'name':'two words'}");
    refused(c, "invalid_params", "component.define {'name':'A','fields':{'a\\'b':'i8'}}");
    refused(c, "invalid_params", "component.define {'name':'A','fields':{'x':'float'}}");
    refused(c, "invalid_params", "component.define {'name':'A','fields':{'x':1}}");
    refused(c, "invalid_params", "component.define {'name':'A','on_delete':'restrict'}");
    refused(c, "invalid_params", "relation.define {'name':'A','symmetric':true,'acyclic':true}");
    refused(c, "invalid_params", "relation.define {'name':'A','symmetric':true,'inverse':'B'}");
}

ROOM_TEST(definitions, the_schema_can_define_another_room_alike)
{
    define_every_type(c);
    call(c, "relation.define {'name':'Owns','fields':{'n':'u8'},'inverse':'OwnedBy',"
            "'acyclic':true,'on_delete':'delete','on_delete_target':'restrict'}");
    const cJSON *schema = call(c, "schema");
    assert_has(at(schema, "relations"),
               "{'ChildOf':{'exclusive':true,'acyclic':true,'on_delete_target':'delete'},"
               "'Owns':{'fields':{'n':'u8'},'inverse':'OwnedBy','on_delete':'delete'}}");

    client *other = connect_room("other");
    call(other, "component.define %s", printed(at(schema, "components.All")));
    for (const cJSON *relation = at(schema, "relations")->child; relation;
         relation = relation->next)
        call(other, "relation.define %s", printed(relation));
    assert_has(call(other, "schema"), "{'components':%s,'relations':%s}",
               printed(at(schema, "components")), printed(at(schema, "relations")));
}

ROOM_TEST(definitions, deleting_a_component_strips_or_deletes_its_holders)
{
    call(c, "component.define {'name':'Paint'}");
    call(c, "component.define {'name':'Soul','on_delete':'delete'}");
    call(c, "spawn {'entities':[{'components':{'Paint':{}}},{'components':{'Soul':{}}},"
            "{'relations':{'ChildOf':2}}]}");
    assert_has(call(c, "component.delete {'name':'Paint'}"), "{'deleted':0}");
    assert_has(call(c, "component.delete {'name':'Soul'}"), "{'deleted':2}");
    refused(c, "not_found", "component.delete {'name':'Paint'}");
    call(c, "component.define {'name':'Paint'}");
    assert_is(at(call(c, "query {'query':'?Paint'}"), "rows"), "[{'entity':1}]");
}

ROOM_TEST(definitions, deleting_either_name_of_a_relation_deletes_both)
{
    call(c, "relation.define {'name':'Before','inverse':'After','on_delete':'delete'}");
    call(c, "spawn {'entities':[{'name':'target'},{'relations':{'Before':1}}]}");
    assert_has(call(c, "relation.delete {'name':'After'}"), "{'deleted':1}");
    refused(c, "not_found", "relation.delete {'name':'Before'}");
    cr_assert_null(find(call(c, "get {'entity':'target'}"), "relations"));
}

ROOM_TEST(definitions, a_built_in_one_cannot_be_deleted)
{
    refused(c, "conflict", "relation.delete {'name':'ChildOf'}");
    refused(c, "not_found", "component.delete {'name':'ChildOf'}");
}
