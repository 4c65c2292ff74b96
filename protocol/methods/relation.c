/* relate and unrelate. */
#include "protocol/edge_hints.h"
#include "protocol/methods/methods.h"
#include "protocol/value.h"

/* An edge as a request gives it. `target` and `data` may be NULL. */
typedef struct {
    const cJSON *source;
    const cJSON *target;
    const cJSON *data;
} edge_args;

/* Adds to `changed` the edges that it adds, alters or removes. */
typedef bool (*edge_action)(rpc_call *call, const ecs_definition *relation, edge_args edge,
                            size_t *changed);

bool rpc_relate_edge(rpc_call *call, ecs_entity source, const ecs_definition *relation,
                     ecs_entity target, const cJSON *data)
{
    size_t mark = call->error.memory->used;
    const void *value = NULL;
    if (data) {
        const void *held = ecs_edge_get(call->world, source, relation->id, target);
        value = rpc_value_read(call, relation, held, data);
        if (!value)
            return false;
    }
    if (!rpc_ok(call, ecs_relate(call->world, source, relation->id, target, value)))
        return false;
    arena_rewind(call->error.memory, mark);
    return true;
}

/* Ends a transaction that was opened only to learn whether one call changed anything. */
static bool count_write(rpc_call *call, ecs_transaction write, size_t *changed)
{
    *changed += ecs_has_written(call->world, write);
    return rpc_ok(call, ecs_commit(call->world, write));
}

static bool relate_one(rpc_call *call, const ecs_definition *relation, edge_args edge,
                       size_t *changed)
{
    if (!edge.target)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "relate needs \"target\"");
    ecs_entity source;
    ecs_entity target;
    if (!rpc_resolve(call, edge.source, &source) || !rpc_resolve(call, edge.target, &target))
        return false;
    ecs_transaction write = ecs_begin(call->world);
    bool succeeded = rpc_relate_edge(call, source, relation, target, edge.data);
    return count_write(call, write, changed) && succeeded;
}

static bool is_wildcard(const cJSON *target)
{
    return target->type == cJSON_String && strcmp(target->valuestring, "*") == 0;
}

static bool unrelate_one(rpc_call *call, const ecs_definition *relation, edge_args edge,
                         size_t *changed)
{
    if (edge.data)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "unrelate takes no data with its edges");
    if (!edge.target && !relation->exclusive)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "unrelate needs \"target\", as %s is not exclusive; \"*\" means all",
                        relation->name);
    ecs_world *world = call->world;
    ecs_entity source;
    ecs_entity target;
    if (!rpc_resolve(call, edge.source, &source))
        return false;
    if (!edge.target || is_wildcard(edge.target)) {
        *changed += ecs_targets(world, source, relation->id, NULL, 0);
        return rpc_ok(call, ecs_unrelate_all(world, source, relation->id));
    }
    if (!rpc_resolve(call, edge.target, &target))
        return false;
    ecs_transaction write = ecs_begin(world);
    bool succeeded = rpc_ok(call, ecs_unrelate(world, source, relation->id, target));
    return count_write(call, write, changed) && succeeded;
}

static void hint_from(const rpc_call *call, const ecs_definition *relation, const cJSON *edge)
{
    edge_hints hints;
    edge_hints_begin(&hints, call->world);
    for (size_t i = 0; edge && i < EDGE_HINTS; i++, edge = edge->next)
        edge_hints_add(&hints, relation->name, edge->child, edge->child ? edge->child->next : NULL);
    edge_hints_send(&hints);
}

static bool act_on_listed(rpc_call *call, edge_action act, const ecs_definition *relation,
                          const cJSON *edges, size_t *changed)
{
    if (!rpc_args_exclude(call, "source", "edges") || !rpc_args_exclude(call, "target", "edges") ||
        !rpc_args_exclude(call, "data", "edges"))
        return false;
    size_t index = 0;
    for (const cJSON *edge = edges->child; edge; edge = edge->next, index++) {
        if (index % EDGE_HINTS == 0)
            hint_from(call, relation, edge);
        size_t length = edge->type == cJSON_Array ? json_length(edge) : 0;
        if (length < 2 || length > 3)
            return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                            "edges[%zu] must be [source, target] or [source, target, data]", index);
        const cJSON *source = edge->child;
        if (!act(call, relation, (edge_args){source, source->next, source->next->next}, changed))
            return rpc_blame_item(&call->error, "edges", index);
    }
    return true;
}

static bool act_on_edges(rpc_call *call, edge_action act)
{
    const cJSON *edges = rpc_arg(call, "edges");
    edge_args single = {rpc_arg(call, "source"), rpc_arg(call, "target"), rpc_arg(call, "data")};
    if (!edges && !single.source)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "\"source\" or \"edges\" is needed");

    const ecs_definition *relation;
    size_t changed = 0;
    if (!rpc_definition(call, ECS_RELATION, rpc_arg_text(call, "relation"), &relation) ||
        !(edges ? act_on_listed(call, act, relation, edges, &changed)
                : act(call, relation, single, &changed)))
        return false;
    json_count_member(call->out, "changed", changed);
    return true;
}

HOT_PATH static bool handle_relate(rpc_call *call)
{
    return act_on_edges(call, relate_one);
}

const rpc_method rpc_relate = {
    .name = "relate",
    .summary = "Add an edge, or overwrite fields of its data.",
    .params = RPC_PARAMS(
        {"source", RPC_REF, "The entity that the edge leaves."},
        {"relation", RPC_STRING, "The relation's name, or its inverse name.", .required = true},
        {"target", RPC_REF, "The entity that the edge points at."},
        {"data", RPC_OBJECT, "Fields of the edge's data."},
        {"edges", RPC_ARRAY, "Many edges, each [source, target] or [source, target, data]."}),
    .result = "`changed`: how many edges differ afterwards.",
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .handler = handle_relate,
};

static bool handle_unrelate(rpc_call *call)
{
    return act_on_edges(call, unrelate_one);
}

const rpc_method rpc_unrelate = {
    .name = "unrelate",
    .summary = "Remove an edge, or all of a source's edges of one relation.",
    .params = RPC_PARAMS(
        {"source", RPC_REF, "The entity that the edge leaves."},
        {"relation", RPC_STRING, "The relation's name, or its inverse name.", .required = true},
        {"target", RPC_REF, "The target, or \"*\" for all. An exclusive relation needs none."},
        {"edges", RPC_ARRAY, "Many edges, each [source, target]."}),
    .result = "`changed`: how many edges were there.",
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .frees_memory = true,
    .handler = handle_unrelate,
};
