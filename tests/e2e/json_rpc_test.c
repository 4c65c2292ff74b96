/* Each kind of exchange that the JSON-RPC 2.0 specification illustrates, with our own methods. */
#include "tests/e2e/harness/harness.h"

#define V2 "'jsonrpc':'2.0'"
#define FAILURE(id, code) "{" V2 ",'id':" id ",'error':{'code':" #code "}}"
#define NOT_A_REQUEST FAILURE("null", -32600)

static void assert_answer(client *c, const char *message, const char *answer)
{
    send_line(c, "%s", message);
    assert_has(receive(c), "%s", answer);
}

/* Whatever the message brought would come before this. */
static void assert_no_answer(client *c, const char *message)
{
    send_line(c, "%s", message);
    assert_quiet(c);
}

static void assert_only_warning(client *c, const char *message, int code)
{
    send_line(c, "%s", message);
    assert_has(notification(c, "warning"), "{'code':%d}", code);
    assert_quiet(c);
}

ROOM_TEST(json_rpc, params_go_by_name_in_any_order)
{
    call(c, "spawn {'count':3}");
    assert_answer(c, "{" V2 ",'method':'query','params':{'query':'','return':'count'},'id':8}",
                  "{" V2 ",'id':8,'result':{'count':3}}");
    assert_answer(c, "{'id':'x','params':{'return':'count','query':''},'method':'query'," V2 "}",
                  "{" V2 ",'id':'x','result':{'count':3}}");
    assert_answer(c, "{" V2 ",'method':'get','params':{'Entity':1},'id':8}", FAILURE("8", -32602));
}

ROOM_TEST(json_rpc, params_by_position_make_a_request_that_no_method_takes)
{
    assert_answer(c, "{" V2 ",'method':'spawn','params':['ship'],'id':8}", FAILURE("8", -32602));
}

ROOM_TEST(json_rpc, a_notification_is_never_answered)
{
    assert_no_answer(c, "{" V2 ",'method':'spawn','params':{'name':'ship'}}");
    assert_only_warning(c, "{" V2 ",'method':'launch'}", -32601);
    assert_only_warning(c, "{" V2 ",'method':'spawn','params':['boat']}", -32602);
    assert_only_warning(c, "{" V2 ",'method':'spawn','params':{'name':'a\\u0000'}}", -32700);
    cr_assert_eq(count_of(c, ""), 1);
}

ROOM_TEST(json_rpc, an_unknown_method_is_told_so_under_its_id)
{
    assert_answer(c, "{" V2 ",'method':'launch','id':'8'}", FAILURE("'8'", -32601));
}

ROOM_TEST(json_rpc, broken_json_gets_one_error_even_in_a_batch)
{
    assert_answer(c, "{" V2 ",'id':8,'method':'spawn,'params':{]", FAILURE("null", -32700));
    assert_answer(c, "[{" V2 ",'id':8,'method':'spawn'},{" V2 ",'id']", FAILURE("null", -32700));
    cr_assert_eq(count_of(c, ""), 0);
}

ROOM_TEST(json_rpc, what_is_no_request_is_answered_though_it_has_no_id)
{
    assert_answer(c, "{" V2 ",'method':true,'params':{}}", NOT_A_REQUEST);
    assert_answer(c, "{" V2 ",'method':'spawn','params':'ship'}", NOT_A_REQUEST);
    assert_answer(c, "{" V2 ",'method':'spawn','params':0,'id':8}", FAILURE("8", -32600));
    assert_answer(c, "{" V2 ",'method':'spawn','params':false,'id':8}", FAILURE("8", -32600));
}

ROOM_TEST(json_rpc, an_id_that_is_in_doubt_comes_back_as_null)
{
    assert_answer(c, "{" V2 ",'id':8,'method':'spawn','id':9}", NOT_A_REQUEST);
    assert_answer(c, "[{" V2 ",'id':8,'method':'spawn','id':9}]", "[" NOT_A_REQUEST "]");
}

ROOM_TEST(json_rpc, an_empty_batch_gets_one_error_and_any_other_gets_a_list)
{
    assert_answer(c, "[]", NOT_A_REQUEST);
    assert_answer(c, "[true]", "[" NOT_A_REQUEST "]");
    assert_answer(c, "[0,'spawn',[]]", "[" NOT_A_REQUEST "," NOT_A_REQUEST "," NOT_A_REQUEST "]");
}

ROOM_TEST(json_rpc, each_member_of_a_batch_fares_alone)
{
    send_line(c, "[{" V2 ",'id':'a','method':'spawn'},"
                 "{" V2 ",'method':'spawn','params':{'name':'ship'}},"
                 "{'ship':2},"
                 "{" V2 ",'id':'b','method':'launch'},"
                 "{" V2 ",'id':'c','method':'spawn','params':{'name':'a\\u0000'}},"
                 "{" V2 ",'id':'d','method':'context.set','params':{'values':{'\\u0000':1}}},"
                 "{" V2 ",'id':'e','method':'get','params':{'entity':'ship'}}]");
    assert_has(receive(c), "[{'id':'a','result':{'entity':1}},%s,%s,%s,%s,%s]", NOT_A_REQUEST,
               FAILURE("'b'", -32601), FAILURE("'c'", -32700), FAILURE("'d'", -32700),
               "{'id':'e','result':{'entity':2}}");
}

ROOM_TEST(json_rpc, a_batch_of_notifications_gets_nothing)
{
    assert_no_answer(c, "[{" V2 ",'method':'spawn'},{" V2 ",'method':'spawn'}]");
    cr_assert_eq(count_of(c, ""), 2);
}
