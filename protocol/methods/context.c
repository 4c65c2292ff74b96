/* The room's own data. Each key is a property of the world, so it rolls back and saves with it. */
#include "protocol/methods/methods.h"
#include "protocol/value.h"

static const char prefix[] = "context.";

bool rpc_merge_context(rpc_call *call, const cJSON *values)
{
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next) {
        char *key = rpc_alloc(call, sizeof prefix + strlen(value->string), 1);
        const char *text = key ? rpc_json_as_text(call, value) : NULL;
        if (!text)
            return false;
        stpcpy(stpcpy(key, prefix), value->string);
        if (!rpc_ok(call, ecs_property_set(call->world, key, text)))
            return false;
    }
    return true;
}

static bool handle_set(rpc_call *call)
{
    return rpc_merge_context(call, rpc_arg(call, "values"));
}

const rpc_method rpc_context_set = {
    .name = "context.set",
    .summary = "Merge values, by key, into the room's own data.",
    .params = RPC_PARAMS({"values", RPC_OBJECT, "Keys, each with any JSON.", .required = true}),
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .handler = handle_set,
};

static bool handle_get(rpc_call *call)
{
    json_open_member(call->out, "values", '{');
    const char *key;
    const char *text;
    for (size_t cursor = 0; ecs_property_next(call->world, &cursor, &key, &text);) {
        if (strncmp(key, prefix, strlen(prefix)) != 0)
            continue;
        json_item(call->out);
        json_text(call->out, key + strlen(prefix));
        buffer_append_byte(call->out, ':');
        buffer_append_text(call->out, text);
    }
    json_close(call->out, '}');
    return true;
}

const rpc_method rpc_context_get = {
    .name = "context.get",
    .summary = "Read the room's own data.",
    .params = RPC_NO_PARAMS,
    .role = RPC_READER,
    .effect = RPC_READ,
    .handler = handle_get,
};
