/* The room's own data. Each key is a property of the world, so it rolls back and saves with it. */
#include "protocol/methods/methods.h"
#include "protocol/value.h"

static const char prefix[] = "context.";

static const char *property_key(rpc_call *call, const char *key)
{
    char *prefixed = rpc_alloc(call, sizeof prefix + strlen(key), 1);
    if (prefixed)
        stpcpy(stpcpy(prefixed, prefix), key);
    return prefixed;
}

const cJSON *rpc_context_value(rpc_call *call, const char *key)
{
    const char *prefixed = property_key(call, key);
    const char *text = prefixed ? ecs_property_get(call->world, prefixed) : NULL;
    return text ? json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &call->error) : NULL;
}

bool rpc_merge_context(rpc_call *call, const cJSON *values)
{
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next) {
        const char *key = property_key(call, value->string);
        const char *text = key ? rpc_json_as_text(call, value) : NULL;
        if (!text || !rpc_ok(call, ecs_property_set(call->world, key, text)))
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
        json_text_key(call->out, key + strlen(prefix));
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
