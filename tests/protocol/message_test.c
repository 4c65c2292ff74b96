/* Reading a message: its envelope, who may send it, and what a batch may hold. */
#include "protocol/message.h"
#include "tests/protocol/support/pattern.h"

TestSuite(message, .init = json_init);

static const rpc_message *read_as(rpc_role role, bool has_room, const char *text)
{
    rpc_caller caller = {.role = role, .has_room = has_room, .max_nesting = 64};
    return rpc_message_read(test_memory(), requote(text), strlen(text), &caller);
}

static const rpc_message *read_message(const char *text)
{
    return read_as(RPC_ADMIN, true, text);
}

static rpc_error_kind fault_of(const rpc_message *message)
{
    return message->requests[0].fault ? message->requests[0].fault->kind : RPC_NO_ERROR;
}

Test(message, a_faulty_request_keeps_its_id_where_that_can_be_read)
{
    static const struct {
        const char *text;
        rpc_error_kind kind;
        const char *id;
    } cases[] = {
        {"{'id':1,'method':'ping'", RPC_PARSE_ERROR, "nothing"},
        {"{'id':1,'method':'a\\u0000'}", RPC_PARSE_ERROR, "1"},
        {"{'id':1,'method':'\xff'}", RPC_PARSE_ERROR, "1"},
        {"{'id':'\xff','method':'ping'}", RPC_PARSE_ERROR, "nothing"},
        {"7", RPC_INVALID_REQUEST, "nothing"},
        {"[]", RPC_INVALID_REQUEST, "nothing"},
        {"{}", RPC_INVALID_REQUEST, "nothing"},
        {"{'id':1}", RPC_INVALID_REQUEST, "1"},
        {"{'id':1,'method':2}", RPC_INVALID_REQUEST, "1"},
        {"{'id':1,'method':'ping','jsonrpc':'1.0'}", RPC_INVALID_REQUEST, "1"},
        {"{'id':1,'method':'ping','parms':{}}", RPC_INVALID_REQUEST, "1"},
        {"{'id':1,'method':'ping','method':'ping'}", RPC_INVALID_REQUEST, "1"},
        {"{'id':{},'method':'ping'}", RPC_INVALID_REQUEST, "nothing"},
        {"{'id':1e999,'method':'ping'}", RPC_INVALID_REQUEST, "nothing"},
        {"{'id':1,'method':'PING'}", RPC_UNKNOWN_METHOD, "1"},
        {"{'id':1,'method':'ping','params':[1]}", RPC_INVALID_PARAMS, "1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rpc_message *message = read_message(cases[i].text);
        cr_assert_eq(fault_of(message), cases[i].kind, "case %zu", i);
        cr_assert_str_eq(printed(message->requests[0].id), cases[i].id, "case %zu", i);
        cr_assert(message->is_awaited && !message->is_batch, "case %zu", i);
    }
}

Test(message, no_params_may_be_said_in_several_ways)
{
    static const char *const ways[] = {"", ",'params':{}", ",'params':[]", ",'params':null"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        cr_assert_not(fault_of(read_message(format("{'method':'ping'%s}", ways[i]))));
}

Test(message, only_a_request_with_an_id_is_awaited)
{
    cr_assert(read_message("{'id':null,'method':'ping'}")->is_awaited);
    cr_assert_not(read_message("{'method':'ping'}")->is_awaited);
    cr_assert_not(read_message("{'method':'unknown'}")->is_awaited);
    cr_assert(read_message("[{'method':'ping'},{'id':1,'method':'ping'}]")->is_awaited);
}

Test(message, a_role_may_call_what_the_table_allows_it)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        for (rpc_role role = RPC_STRANGER; role <= RPC_ADMIN; role++) {
            rpc_error_kind denial = role == RPC_STRANGER ? RPC_UNAUTHORIZED : RPC_FORBIDDEN;
            const char *text = format("{'method':'%s'}", (*method)->name);
            bool is_denied = role < (*method)->role ||
                             (role == RPC_READER && strcmp((*method)->name, "call") == 0);
            cr_assert_eq(fault_of(read_as(role, true, text)) == denial, is_denied, "role %d, %s",
                         role, text);
        }
    }
}

Test(message, a_method_that_works_on_a_world_needs_a_room)
{
    cr_assert_eq(fault_of(read_as(RPC_ADMIN, false, "{'method':'spawn'}")), RPC_NO_ROOM);
    cr_assert_not(fault_of(read_as(RPC_ADMIN, false, "{'method':'room.list'}")));
}

Test(message, a_batch_holds_nothing_about_connections_or_rooms)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        const char *name = (*method)->name;
        bool is_about_the_world = (*method)->handler || strcmp(name, "call") == 0;
        bool stands_alone = !is_about_the_world || strncmp(name, "room.", strlen("room.")) == 0;
        const rpc_message *batch = read_message(format("[{'method':'%s'}]", name));
        cr_assert_eq(fault_of(batch) == RPC_INVALID_REQUEST, stands_alone, "%s", name);
    }
}

Test(message, a_batch_has_the_effect_of_its_strongest_sound_request)
{
    cr_assert_eq(read_message("[{'method':'spawn'},{'method':'schema'}]")->effect, RPC_WRITE);
    cr_assert_eq(read_message("[{'method':'set'},{'method':'leave'},1]")->effect, RPC_READ);
}

Test(message, a_batch_has_a_largest_size)
{
    const char *items = repeat("1,", RPC_LARGEST_BATCH - 1);
    cr_assert_eq(read_message(format("[%s1]", items))->count, RPC_LARGEST_BATCH);
    cr_assert_eq(fault_of(read_message(format("[%s1,1]", items))), RPC_LIMIT);
}
