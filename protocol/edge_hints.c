#include "protocol/edge_hints.h"

#include "protocol/methods/methods.h"

void edge_hints_begin(edge_hints *hints, const ecs_world *world)
{
    hints->world = world;
    hints->count = 0;
}

static ecs_entity handle_in(const cJSON *ref)
{
    return ref && json_is_integer(ref, 0, JSON_EXACT_INTEGER)
               ? (ecs_entity)(int64_t)ref->valuedouble
               : 0;
}

void edge_hints_add(edge_hints *hints, const char *relation, const cJSON *source,
                    const cJSON *target)
{
    if (hints->count == COUNT_OF(hints->ends) ||
        (hints->count > 0 && relation != hints->relation && strcmp(relation, hints->relation) != 0))
        edge_hints_send(hints);
    hints->relation = relation;
    hints->ends[hints->count++] = handle_in(source);
    hints->ends[hints->count++] = handle_in(target);
}

void edge_hints_add_message(edge_hints *hints, const rpc_message *message)
{
    const rpc_request *request = &message->requests[0];
    if (!request->fault && (request->method == &rpc_relate || request->method == &rpc_unrelate))
        edge_hints_add(hints, json_member(request->params, "relation")->valuestring,
                       json_member(request->params, "source"),
                       json_member(request->params, "target"));
}

void edge_hints_send(edge_hints *hints)
{
    /* A lone edge has no other to overlap with. */
    const ecs_definition *relation =
        hints->count > 2 ? ecs_definition_find(hints->world, hints->relation) : NULL;
    if (relation)
        ecs_edges_prefetch(hints->world, relation->id, hints->ends, hints->count);
    hints->count = 0;
}
