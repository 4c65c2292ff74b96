/* set and remove. */
#include "protocol/methods/methods.h"
#include "protocol/value.h"

static bool handle_set(rpc_call *call)
{
    ecs_entity entity;
    const ecs_value *values;
    size_t count;
    return rpc_resolve(call, rpc_arg(call, "entity"), &entity) &&
           rpc_components_read(call, entity, rpc_arg(call, "components"), &values, &count) &&
           rpc_ok(call, ecs_set_many(call->world, entity, values, count));
}

const rpc_method rpc_set = {
    .name = "set",
    .summary = "Add components that are missing, and overwrite the fields given.",
    .params = RPC_PARAMS(
        {"entity", RPC_REF, "The entity.", .required = true},
        {"components", RPC_OBJECT, "Components, each with its fields.", .required = true}),
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .handler = handle_set,
};

static bool handle_remove(rpc_call *call)
{
    const cJSON *names = rpc_arg(call, "components");
    ecs_id *ids = rpc_alloc(call, json_length(names), sizeof *ids);
    ecs_entity entity;
    if (!ids || !rpc_resolve(call, rpc_arg(call, "entity"), &entity))
        return false;
    size_t count = 0;
    for (const cJSON *name = names->child; name; name = name->next) {
        const ecs_definition *component;
        if (!rpc_definition(call, ECS_COMPONENT, name->valuestring, &component))
            return false;
        ids[count++] = component->id;
    }
    return rpc_ok(call, ecs_remove_many(call->world, entity, ids, count));
}

const rpc_method rpc_remove = {
    .name = "remove",
    .summary = "Remove components from an entity. Absent ones are fine.",
    .params = RPC_PARAMS({"entity", RPC_REF, "The entity.", .required = true},
                         {"components", RPC_STRINGS, "The components' names.", .required = true}),
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .frees_memory = true,
    .handler = handle_remove,
};
