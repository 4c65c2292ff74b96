/* Errors as they are sent, and taking results back when the disk fails. */
#include "protocol/reply.h"
#include "tests/protocol/support/pattern.h"

#define STORAGE_ERROR "'error':{'code':-32010,'message':'no disk','data':{'kind':'storage'}}"

TestSuite(reply, .init = json_init);

static const cJSON *written(rpc_error error)
{
    ecs_buffer out = {0};
    rpc_error_write(&out, &error);
    const char *text = text_take(&out);
    return parsed(text, strlen(text));
}

static void assert_revoked(const char *lines, const char *expected)
{
    arena memory = {0};
    rpc_error error = {.memory = &memory};
    rpc_set_error(&error, RPC_STORAGE, "no disk");
    ecs_buffer out = {0};
    rpc_replies_revoke(&out, requote(lines), strlen(lines), &error);
    arena_clear(&memory);
    cr_assert_str_eq(text_take(&out), requote(expected));
}

Test(reply, the_four_standard_errors_have_the_standard_codes)
{
    assert_has(written((rpc_error){.kind = RPC_PARSE_ERROR, .message = ""}), "{'code':-32700}");
    assert_has(written((rpc_error){.kind = RPC_INVALID_REQUEST, .message = ""}), "{'code':-32600}");
    assert_has(written((rpc_error){.kind = RPC_UNKNOWN_METHOD, .message = ""}), "{'code':-32601}");
    assert_has(written((rpc_error){.kind = RPC_INVALID_PARAMS, .message = ""}), "{'code':-32602}");
}

Test(reply, an_error_carries_its_suggestion_offset_and_index)
{
    rpc_error error = {.kind = RPC_BAD_QUERY, .message = "no Hp", .suggestion = "HP"};
    assert_has(written(error), "{'message':'no Hp; did you mean \\'HP\\'?'}");
    assert_is(at(written(error), "data"), "{'kind':'bad_query','offset':0}");
    error = (rpc_error){.kind = RPC_CYCLE, .message = "", .position = 1};
    assert_is(at(written(error), "data"), "{'kind':'cycle','index':0}");
}

Test(reply, a_message_cut_inside_a_character_is_still_valid_utf8)
{
    for (size_t lead = 0; lead < strlen("€"); lead++) {
        rpc_error error = {.memory = test_memory()};
        rpc_set_error(&error, RPC_NOT_FOUND, "%s%s", repeat("x", lead), repeat("€", 2000));
        assert_mentions(text_at(written(error), "message"), "€€€");
    }
}

Test(reply, revoking_replaces_each_result_and_keeps_its_id)
{
    assert_revoked("{'jsonrpc':'2.0','id':'a\\nb','result':{'tick':1}}\n"
                   "{'jsonrpc':'2.0','id':12345678901234567890,'result':{'id':2}}\n",
                   "{'jsonrpc':'2.0','id':'a\\nb'," STORAGE_ERROR "}\n"
                   "{'jsonrpc':'2.0','id':12345678901234567890," STORAGE_ERROR "}\n");
}

Test(reply, revoking_keeps_a_batch_together_and_its_errors_as_they_are)
{
    assert_revoked("[{'jsonrpc':'2.0','id':1,'result':{}},{'id':2,'error':{'code':1}}]\n",
                   "[{'jsonrpc':'2.0','id':1," STORAGE_ERROR "},{'id':2,'error':{'code':1}}]\n");
}

Test(reply, revoking_nothing_writes_nothing)
{
    assert_revoked("", "");
}
