/* get and query. */
#include "protocol/methods/methods.h"
#include "protocol/query.h"
#include "protocol/row.h"
#include "protocol/row_block.h"
#include "protocol/value.h"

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
    .result = "`entity`, and whichever it has of `name`, `components` and `relations`.",
    .role = RPC_READER,
    .effect = RPC_READ,
    .handler = handle_get,
};

typedef enum {
    RETURN_ROWS,
    RETURN_IDS,
    RETURN_COUNT,
} result_shape;

static const char *const result_shapes[] = {"rows", "ids", "count", NULL};

typedef struct {
    rpc_call *call;
    rpc_prepared prepared;
    uint64_t count;
    ecs_buffer plan;
} query_answer;

static bool count_entities(void *context, const ecs_entity *entities, size_t count)
{
    (void)entities;
    ((query_answer *)context)->count += count;
    return true;
}

HOT_PATH static bool write_values(void *context, const ecs_scalar *values, size_t count)
{
    ecs_buffer *out = context;
    json_open_item(out, '[');
    for (size_t i = 0; i < count; i++) {
        json_item(out);
        rpc_scalar_write(out, values[i]);
    }
    json_close(out, ']');
    return !out->failed;
}

static ecs_status write_results(query_answer *answer)
{
    rpc_call *call = answer->call;
    ecs_query *query = answer->prepared.query;
    const ecs_query_options *options = &answer->prepared.options;
    result_shape shape = (result_shape)rpc_arg_choice(call, "return", result_shapes);
    ecs_status status;
    if (shape == RETURN_COUNT) {
        status = ecs_query_each(query, options, count_entities, answer);
        json_count_member(call->out, "count", answer->count);
        return status;
    }
    if (rpc_arg(call, "select")) {
        json_open_member(call->out, "values", '[');
        status = ecs_query_select(query, options, write_values, call->out);
    } else if (shape == RETURN_IDS) {
        json_open_member(call->out, "entities", '[');
        status = ecs_query_each(query, options, json_entity_items, call->out);
    } else {
        json_open_member(call->out, "rows", '[');
        row_block_writer rows = {query, call->world, call->out, call->error.memory};
        status = ecs_query_each(query, options, row_block_write, &rows);
    }
    json_close(call->out, ']');
    return status;
}

/* The plan is told while the results are still open, so it is written aside. */
static void write_step(void *context, const ecs_plan_step *step)
{
    ecs_buffer *plan = context;
    json_open_item(plan, '{');
    json_text_member(plan, "step", step->text);
    json_count_member(plan, "depth", step->depth);
    json_key(plan, "estimate");
    json_float(plan, (float)step->estimate);
    json_count_member(plan, "rows_in", step->rows_in);
    json_count_member(plan, "rows", step->rows_out);
    json_close(plan, '}');
}

static bool handle_query(rpc_call *call)
{
    const cJSON *select = rpc_arg(call, "select");
    if (select && select->type == cJSON_Array && !select->child)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "\"select\" needs at least one expression");
    query_answer answer = {.call = call};
    if (!rpc_args_exclude(call, "select", "return") ||
        !rpc_query_prepare(call, "query", &answer.prepared))
        return false;

    ecs_query_options *options = &answer.prepared.options;
    uint64_t limit = rpc_arg_count(call, "limit", UINT64_MAX);
    options->limit = &limit;
    options->offset = rpc_arg_count(call, "offset", 0);
    options->explain = rpc_arg_bool(call, "explain", false) ? write_step : NULL;
    options->explain_context = &answer.plan;
    bool succeeded = rpc_ok(call, write_results(&answer));
    if (options->explain) {
        json_open_member(call->out, "plan", '[');
        buffer_append(call->out, answer.plan.data, answer.plan.size);
        json_close(call->out, ']');
        call->out->failed |= answer.plan.failed;
    }
    ecs_buffer_clear(&answer.plan);
    return succeeded;
}

const rpc_method rpc_query = {
    .name = "query",
    .summary = "Find the entities that match a query, or compute values from them.",
    .params = RPC_PARAMS(
        {"query", RPC_STRING, "Terms joined by commas. Empty matches all.", .required = true},
        {"return", RPC_CHOICE, "What to give for the matches; rows by default.",
         .choices = result_shapes},
        {"select", RPC_EXPRESSIONS, "Give these values, or aggregates, instead."},
        {"order_by", RPC_EXPRESSIONS, "Sort by these, each optionally followed by desc."},
        {"limit", RPC_COUNT, "Give at most this many."},
        {"offset", RPC_COUNT, "Skip this many first."}, RPC_ARGS_PARAM,
        {"explain", RPC_BOOL, "Also give the plan, with its row counts."}),
    .result = "One of `rows`, `entities`, `count` and `values`; and `plan`, if asked for.",
    .role = RPC_READER,
    .effect = RPC_READ,
    .handler = handle_query,
};
