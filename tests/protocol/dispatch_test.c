/* Dispatch against a world in memory: atomic writes, limits, refusals and failing allocations. */
#include "protocol/dispatch.h"
#include "protocol/query.h"
#include "tests/protocol/support/pattern.h"
#include "tests/support/heap.h"
#include "tests/support/inspect.h"

enum {
    ROOMY = 1 << 20,
};

/* What a server would hold for one room and one connection. */
static struct {
    test_heap *heap; /* behind the messages, and behind the world when a test asks */
    memory_budget budget;
    rpc_queries queries;
    uint64_t tick;
    arena memory;
    ecs_buffer replies;
    ecs_buffer warnings;
    rpc_context context;
} host;

static void host_world(const ecs_allocator *allocator)
{
    ASSERT_OK(ecs_world_create(&(ecs_world_options){.allocator = allocator}, &host.context.world));
}

static void set_up(void)
{
    json_init();
    host.heap = heap_create();
    host.memory.allocator = &host.heap->allocator;
    host.tick = 7;
    budget_init(&host.budget, ROOMY);
    rpc_queries_init(&host.queries);
    host.context = (rpc_context){
        .memory = &host.memory,
        .replies = &host.replies,
        .warnings = &host.warnings,
        .max_reply = ROOMY,
        .budget = &host.budget,
        .queries = &host.queries,
        .tick = &host.tick,
    };
    host_world(&host.budget.allocator);
}

static void tear_down(void)
{
    assert_valid(host.context.world);
    rpc_queries_clear(&host.queries);
    ecs_world_destroy(host.context.world);
    cr_assert_eq(host.budget.used, 0);
    heap_destroy(host.heap);
}

/* Criterion only warns of an assertion that fails in a .fini. */
#define DISPATCH_TEST(name)                                                                        \
    static void name##_body(void);                                                                 \
    Test(dispatch, name)                                                                           \
    {                                                                                              \
        set_up();                                                                                  \
        name##_body();                                                                             \
        tear_down();                                                                               \
    }                                                                                              \
    static void name##_body(void)

/* What is sent back, which is empty if there was no memory even to read the message. */
static const char *answer_text(const char *text)
{
    rpc_caller caller = {.role = RPC_ADMIN, .has_room = true, .max_nesting = 64};
    const rpc_message *message =
        rpc_message_read(&host.memory, requote(text), strlen(text), &caller);
    if (message)
        rpc_dispatch(&host.context, message);
    arena_clear(&host.memory);
    return text_take(&host.replies);
}

static const cJSON *tree_of(const char *line)
{
    return parsed(line, strlen(line));
}

static const char *request(const char *method, const char *params)
{
    return format("{'id':1,'method':'%s','params':%s}", method, params);
}

static const cJSON *result_of(const char *method, const char *params)
{
    return at(tree_of(answer_text(request(method, params))), "result");
}

/* Gives the error's message. */
static const char *assert_fails_cleanly(const char *kind, const char *method, const char *params)
{
    fingerprint before = fingerprint_of(host.context.world);
    const cJSON *response = tree_of(answer_text(request(method, params)));
    assert_has(response, "{'id':1,'error':{'data':{'kind':'%s'}}}", kind);
    assert_fingerprint(host.context.world, before);
    return text_at(response, "error.message");
}

DISPATCH_TEST(a_reply_is_one_line_with_the_tick_unless_the_method_has_no_room)
{
    cr_assert_str_eq(answer_text("{'id':'a','method':'spawn'}"),
                     requote("{'jsonrpc':'2.0','id':'a','result':{'entity':1,'tick':7}}\n"));
    cr_assert_str_eq(answer_text("{'id':null,'method':'ping'}"),
                     requote("{'jsonrpc':'2.0','id':null,'result':{}}\n"));
}

DISPATCH_TEST(a_request_with_no_id_runs_silently_or_warns)
{
    const char *spawn = "{'method':'spawn','params':{'name':'ship'}}";
    cr_assert_str_empty(answer_text(spawn));
    cr_assert_str_empty(text_take(&host.warnings));
    cr_assert_str_empty(answer_text(format("[%s]", spawn)));
    assert_has(tree_of(text_take(&host.warnings)),
               "{'method':'warning','params':{'data':{'kind':'conflict'}}}");
}

DISPATCH_TEST(a_batch_answers_only_its_members_with_ids)
{
    const char *silent = "{'method':'spawn'}";
    const char *batch = format("[%s,%s,%s,7,%s]", silent, request("spawn", "{}"), silent, silent);
    assert_has(tree_of(answer_text(batch)),
               "[{'id':1,'result':{'entity':2}},{'id':null,'error':{'code':-32600}}]");
    cr_assert_eq(ecs_entity_count(host.context.world), 4);
}

DISPATCH_TEST(a_write_that_fails_part_way_is_rolled_back)
{
    result_of("spawn", "{'entities':[{'name':'a'},{'name':'b'}]}");
    assert_fails_cleanly("conflict", "spawn", "{'entities':[{'name':'c'},{'name':'a'}]}");
    assert_fails_cleanly("not_found", "spawn", "{'relations':{'ChildOf':'nobody'}}");
    assert_fails_cleanly("cycle", "relate", "{'relation':'ChildOf','edges':[[1,2],[2,1]]}");
}

DISPATCH_TEST(a_write_whose_reply_is_one_byte_too_long_is_rolled_back)
{
    size_t length = strlen("{'jsonrpc':'2.0','id':1,'result':{'entities':[1,2,3],'tick':7}}");
    host.context.max_reply = length - 1;
    assert_mentions(assert_fails_cleanly("limit", "spawn", "{'count':3}"), "--max-reply");
    host.context.max_reply = length;
    assert_has(result_of("spawn", "{'count':3}"), "{'entities':[1,2,3]}");
}

DISPATCH_TEST(each_request_with_no_id_has_the_reply_limit_to_itself)
{
    const char *spawn = "{'method':'spawn','params':{'count':30}}";
    host.context.max_reply = 200;
    answer_text(format("[%s,%s,%s]", request("spawn", "{'count':30}"), spawn, spawn));
    answer_text("{'method':'spawn','params':{'count':100}}");
    assert_mentions(text_take(&host.warnings), "--max-reply");
    cr_assert_eq(ecs_entity_count(host.context.world), 90);
}

DISPATCH_TEST(a_full_room_can_be_read_and_emptied_but_not_filled_further)
{
    result_of("spawn", "{'count':1000}");
    host.budget.limit = 1;
    assert_mentions(assert_fails_cleanly("limit", "spawn", "{'count':5000}"), "--max-room-memory");
    assert_has(result_of("query", "{'query':'','return':'count'}"), "{'count':1000}");
    assert_has(result_of("delete", "{'query':'!ChildOf'}"), "{'deleted':1000}");
}

DISPATCH_TEST(a_refusal_answers_writes_without_running_them)
{
    host.context.refusals[RPC_WRITE] = &(rpc_error){.kind = RPC_STORAGE, .message = "no disk"};
    assert_fails_cleanly("storage", "spawn", "{}");
    assert_has(result_of("query", "{'query':''}"), "{'rows':[]}");
}

static bool step_the_tick(rpc_call *call)
{
    *(uint64_t *)call->host += rpc_arg_count(call, "frames", 1);
    json_bool_member(call->out, "stepped", true);
    return true;
}

DISPATCH_TEST(a_hosted_method_goes_to_the_host)
{
    host.context.hosted = (rpc_handler[RPC_HOSTED_COUNT]){[RPC_HOST_ROOM_STEP] = step_the_tick};
    host.context.host = &host.tick;
    assert_is(result_of("room.step", "{'frames':3}"), "{'stepped':true,'tick':10}");
}

/* Entities with every type of field, of which some lack each component and some have names. */
static void spawn_variety(int count)
{
    result_of("component.define", "{'name':'Place','fields':{'x':'f32','y':'f32'}}");
    result_of("component.define", "{'name':'Tag'}");
    result_of("component.define",
              format("{'name':'%s','fields':{'%s':'f32','b':'bool','s':'string','i':'i64',"
                     "'j':'json','d':'f64','u':'u8'}}",
                     repeat("L", ECS_MAX_NAME), repeat("f", ECS_MAX_NAME)));
    for (int i = 0; i < count; i++) {
        const char *place = format("'Place':{'x':%g,'y':%g},", i / 8.0, -1e-6 * i * i);
        const char *every =
            format("'%s':{'b':true,'s':'%s','i':%d,'j':[%d],'d':0.%d,'u':%d},",
                   repeat("L", ECS_MAX_NAME), repeat("\\n", (size_t)i * 9), -i, i, i, i % 256);
        char *components =
            format("%s%s%s", i % 7 ? place : "", i % 3 ? "" : every, i % 2 ? "'Tag':{}," : "");
        result_of("spawn",
                  format("{%s'components':{%.*s}}", i % 5 ? "" : format("'name':'e%d',", i),
                         (int)size_max(strlen(components), 1) - 1, components));
    }
}

/* The text of a query's rows, from one of them on. */
static const char *rows_of(const char *params, size_t offset, size_t limit)
{
    const char *line = answer_text(
        request("query", format("{%s,'offset':%zu,'limit':%zu}", params, offset, limit)));
    const char *first = strchr(line, '[') + 1;
    return format("%.*s", (int)(strrchr(line, ']') - first), first);
}

DISPATCH_TEST(many_rows_have_the_text_that_each_has_alone)
{
    spawn_variety(140);
    const char *queries[] = {
        "'query':''",
        "'query':'Place'",
        "'query':'Tag || Place','order_by':'Place.y'",
        format("'query':'?Tag, ?Place, ?%s'", repeat("L", ECS_MAX_NAME)),
        "'query':'Place, ?ChildOf'",
    };
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        const char *rest = format("%s,", rows_of(queries[i], 0, 1000));
        cr_assert_gt(strlen(rest), 1000);
        for (size_t offset = 0; *rest; offset++) {
            const char *alone = format("%s,", rows_of(queries[i], offset, 1));
            cr_assert_eq(strncmp(rest, alone, strlen(alone)), 0, "%s: %.200s", alone, rest);
            rest += strlen(alone);
        }
    }
}

DISPATCH_TEST(many_rows_are_held_to_the_reply_limit_to_the_byte)
{
    spawn_variety(64);
    const char *params = format("{'query':'?Place, ?%s'}", repeat("L", ECS_MAX_NAME));
    size_t length = strlen(answer_text(request("query", params))) - strlen("\n");
    for (size_t lacking = 1; lacking < length; lacking = lacking * 3 / 2 + 1) {
        host.context.max_reply = length - lacking;
        assert_mentions(assert_fails_cleanly("limit", "query", params), "--max-reply");
    }
    host.context.max_reply = length;
    cr_assert_eq(json_length(at(result_of("query", params), "rows")), 64);
}

DISPATCH_TEST(each_value_of_many_rows_counts_as_a_step)
{
    ecs_world_destroy(host.context.world);
    ecs_world_options options = {.allocator = &host.budget.allocator, .max_query_steps = 1500};
    ASSERT_OK(ecs_world_create(&options, &host.context.world));
    result_of("component.define", "{'name':'Tag'}");
    result_of("spawn", "{'count':1000,'components':{'Tag':{}}}");
    result_of("query", "{'query':'Tag','return':'ids'}");
    result_of("query", "{'query':'Tag','limit':400}");
    assert_mentions(assert_fails_cleanly("limit", "query", "{'query':'Tag'}"), "--max-query-steps");
}

DISPATCH_TEST(many_rows_are_the_same_without_the_memory_to_write_them_by_columns)
{
    spawn_variety(20);
    result_of("component.define", "{'name':'Wide','fields':{'a':'f32','b':'f32','c':'f32'}}");
    result_of("spawn", "{'count':20,'components':{'Wide':{'b':0.5}}}");
    const char *asked = request("query", "{'query':'Wide || Place'}");
    const char *whole = answer_text(asked);
    size_t spared = 0;
    for (size_t allowed = 0;; allowed++) {
        heap_fail_after(host.heap, allowed);
        const char *line = answer_text(asked);
        if (!heap_recover(host.heap))
            break;
        if (strstr(line, "result")) {
            cr_assert_str_eq(line, whole);
            spared++;
        }
    }
    cr_assert_gt(spared, 0);
}

static void fail_each_allocation(const char *method, const char *params)
{
    for (size_t allowed = 0;; allowed++) {
        fingerprint before = fingerprint_of(host.context.world);
        heap_fail_after(host.heap, allowed);
        const char *line = answer_text(request(method, params));
        bool was_refused = heap_recover(host.heap);
        if (*line && find(tree_of(line), "result")) {
            cr_assert_gt(allowed, 0, "%s made no allocation", method);
            return;
        }
        cr_assert(was_refused, "%s gave %s", method, line);
        if (*line)
            assert_has(tree_of(line), "{'error':{'data':{'kind':'limit'}}}");
        assert_fingerprint(host.context.world, before);
    }
}

DISPATCH_TEST(running_out_of_memory_at_any_point_is_a_limit_and_changes_nothing)
{
    ecs_world_destroy(host.context.world);
    host_world(&host.heap->allocator);
    fail_each_allocation("component.define", "{'name':'Note','fields':{'a':'string','b':'json'}}");
    fail_each_allocation("relation.define", "{'name':'Likes','fields':{'why':'string'}}");
    fail_each_allocation("context.set", "{'values':{'a':1,'b':[2]}}");
    fail_each_allocation("spawn", "{'name':'root','components':{'Note':{'a':'x','b':{}}}}");
    fail_each_allocation("spawn", "{'count':20,'relations':{'ChildOf':'root'}}");
    fail_each_allocation("set", "{'entity':2,'components':{'Note':{'a':'y'}}}");
    fail_each_allocation("relate", "{'relation':'Likes','edges':[[2,3,{'why':'z'}],[2,4]]}");
    fail_each_allocation("spawn", "{'from':2,'without':['ChildOf'],'components':{'Note':{'b':1}}}");
    fail_each_allocation("transaction", "{'require':'Note','commands':[{'method':'spawn','as':'a'},"
                                        "{'method':'delete','params':{'entity':'$a'}}]}");
    fail_each_allocation("query", "{'query':'ChildOf(root), ?Note, ?Likes'}");
    fail_each_allocation("unrelate", "{'source':2,'relation':'Likes','target':'*'}");
    fail_each_allocation("remove", "{'entity':2,'components':['Note']}");
    fail_each_allocation("delete", "{'query':'Note'}");
    fail_each_allocation("relation.delete", "{'name':'Likes'}");
}
