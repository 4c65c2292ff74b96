/* get and query. */
#include "protocol/methods/methods.h"
#include "protocol/row.h"

static bool handle_get(rpc_call *call)
{
    ecs_entity entity;
    if (!rpc_resolve(call, rpc_arg(call, "entity"), &entity))
        return false;
    row_writer row;
    row_begin(&row, call->out, call->world, entity);
    ecs_status status = ecs_entity_row(call->world, entity, &row.visitor);
    row_end(&row);
    return rpc_ok(call, status);
}

const rpc_method rpc_get = {
    .name = "get",
    .summary = "Read an entity's whole row.",
    .params = RPC_PARAMS({"entity", RPC_REF, "The entity.", .required = true}),
    .role = RPC_READER,
    .effect = RPC_READ,
    .handler = handle_get,
};

bool rpc_run_query(rpc_call *call, const char *text, ecs_query **query, ecs_entities_visitor visit,
                   void *context)
{
    ecs_query *created;
    if (!rpc_ok(call, ecs_query_create(call->world, text, &created)))
        return false;
    if (query)
        *query = created;
    bool succeeded = rpc_ok(call, ecs_query_each(created, visit, context));
    ecs_query_destroy(created);
    return succeeded;
}

typedef enum {
    RETURN_ROWS,
    RETURN_IDS,
    RETURN_COUNT,
} result_shape;

static const char *const result_shapes[] = {"rows", "ids", "count", NULL};

typedef struct {
    const rpc_call *call;
    ecs_query *query;
    result_shape shape;
    uint64_t to_skip;
    uint64_t limit;
    uint64_t count;
} result_page;

static void write_row(const result_page *page, ecs_entity entity)
{
    row_writer row;
    json_open_item(page->call->out, '{');
    row_begin(&row, page->call->out, page->call->world, entity);
    ecs_query_row(page->query, entity, &row.visitor);
    row_end(&row);
    json_close(page->call->out, '}');
}

static bool add_to_page(void *context, const ecs_entity *entities, size_t count)
{
    result_page *page = context;
    size_t skipped = size_min(count, page->to_skip);
    page->to_skip -= skipped;
    entities += skipped;
    count = size_min(count - skipped, page->limit - page->count);
    page->count += count;

    ecs_buffer *out = page->call->out;
    if (page->shape == RETURN_IDS)
        json_entity_items(out, entities, count);
    for (size_t i = 0; page->shape == RETURN_ROWS && i < count && !out->failed; i++)
        write_row(page, entities[i]);
    return page->count < page->limit && !out->failed;
}

static bool handle_query(rpc_call *call)
{
    result_page page = {
        .call = call,
        .shape = (result_shape)rpc_arg_choice(call, "return", result_shapes),
        .to_skip = rpc_arg_count(call, "offset", 0),
        .limit = rpc_arg_count(call, "limit", UINT64_MAX),
    };
    if (page.shape != RETURN_COUNT)
        json_open_member(call->out, page.shape == RETURN_ROWS ? "rows" : "entities", '[');
    if (!rpc_run_query(call, rpc_arg_text(call, "query"), &page.query, add_to_page, &page))
        return false;
    if (page.shape == RETURN_COUNT)
        json_count_member(call->out, "count", page.count);
    else
        json_close(call->out, ']');
    return true;
}

const rpc_method rpc_query = {
    .name = "query",
    .summary = "Find the entities that match a query.",
    .params = RPC_PARAMS(
        {"query", RPC_STRING, "Terms joined by commas. Empty matches all.", .required = true},
        {"return", RPC_CHOICE, "What to give for the matches.", .choices = result_shapes},
        {"limit", RPC_COUNT, "Give at most this many."},
        {"offset", RPC_COUNT, "Skip this many first."}),
    .role = RPC_READER,
    .effect = RPC_READ,
    .handler = handle_query,
};
