#include "protocol/discover.h"

#include "protocol/json_write.h"
#include "protocol/methods/methods.h"
#include "protocol/role.h"

#define STRING "\"type\":\"string\""
#define COUNT "\"type\":\"integer\",\"minimum\":0,\"maximum\":9007199254740991"
#define REF "\"type\":[\"integer\",\"string\"]"
#define ARRAY_OF(item) "\"type\":\"array\",\"items\":{" item "}"
#define ONE_OR_MANY(item) "\"oneOf\":[{" item "},{" ARRAY_OF(item) "}]"

static const struct {
    const char *name;
    const char *cause;
    rpc_error_kind kind;
    int code;
} errors[] = {
#define RPC_ERROR_ROW(kind, name, code, cause) {name, cause, kind, code},
    RPC_ERROR_KINDS(RPC_ERROR_ROW)
#undef RPC_ERROR_ROW
};

/* The members of its JSON Schema. */
static const char *schema_of(const rpc_param *param)
{
    switch (param->type) {
    case RPC_BOOL:
        return "\"type\":\"boolean\"";
    case RPC_COUNT:
        return COUNT;
    case RPC_NUMBER:
        return "\"type\":\"number\"";
    case RPC_STRING:
    case RPC_CHOICE:
        return STRING;
    case RPC_REF:
        return REF;
    case RPC_SEED:
        return "\"oneOf\":[{" COUNT "},{" STRING ",\"pattern\":\"^[0-9a-f]{32}$\"}]";
    case RPC_OBJECT:
        return param->takes_any ? "" : "\"type\":\"object\"";
    case RPC_ARRAY:
        return "\"type\":\"array\"";
    case RPC_STRINGS:
        return ARRAY_OF(STRING);
    case RPC_EXPRESSIONS:
        return ONE_OR_MANY(STRING);
    case RPC_REFS:
        return param->takes_one ? ONE_OR_MANY(REF) : ARRAY_OF(REF);
    }
    return "";
}

static void write_param(ecs_buffer *out, const rpc_param *param)
{
    json_open_item(out, '{');
    json_text_member(out, "name", param->name);
    json_text_member(out, "summary", param->summary);
    json_bool_member(out, "required", param->required);
    json_open_member(out, "schema", '{');
    buffer_append_text(out, schema_of(param));
    if (param->choices) {
        json_open_member(out, "enum", '[');
        for (const char *const *choice = param->choices; *choice; choice++) {
            json_item(out);
            json_text(out, *choice);
        }
        json_close(out, ']');
    }
    buffer_append_text(out, "}}");
}

/* OpenRPC wants the required ones first. */
static void write_params(ecs_buffer *out, const rpc_param *params)
{
    json_open_member(out, "params", '[');
    for (const rpc_param *param = params; param->name; param++) {
        if (param->required)
            write_param(out, param);
    }
    for (const rpc_param *param = params; param->name; param++) {
        if (!param->required)
            write_param(out, param);
    }
    json_close(out, ']');
}

static void write_result(ecs_buffer *out, const rpc_method *method)
{
    json_open_member(out, "result", '{');
    json_text_member(out, "name", "result");
    if (method->result)
        json_text_member(out, "description", method->result);
    json_open_member(out, "schema", '{');
    json_text_member(out, "type", "object");
    if (!method->is_roomless)
        buffer_append_text(out, ",\"properties\":{\"tick\":{" COUNT "}},\"required\":[\"tick\"]");
    buffer_append_text(out, "}}");
}

/* It rules out only what the table shows to be impossible. */
static bool may_fail_with(const rpc_method *method, rpc_error_kind kind)
{
    switch (kind) {
    case RPC_PARSE_ERROR:
        return false;
    case RPC_UNKNOWN_METHOD:
        return method == &rpc_transaction;
    case RPC_INVALID_REQUEST:
    case RPC_INVALID_PARAMS:
    case RPC_LIMIT:
        return true;
    case RPC_UNAUTHORIZED:
    case RPC_FORBIDDEN:
        return method->role > RPC_STRANGER || method->hosted;
    case RPC_NO_ROOM:
        return !method->is_roomless;
    case RPC_CONFLICT:
    case RPC_CYCLE:
    case RPC_SCRIPT:
        return method->effect != RPC_READ;
    default:
        return !method->is_roomless || method->hosted;
    }
}

static void write_error_references(ecs_buffer *out, const rpc_method *method)
{
    json_open_member(out, "errors", '[');
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        if (!may_fail_with(method, errors[i].kind))
            continue;
        json_item(out);
        buffer_append_text(out, "{\"$ref\":\"#/components/errors/");
        buffer_append_text(out, errors[i].name);
        buffer_append_text(out, "\"}");
    }
    json_close(out, ']');
}

static void write_method(ecs_buffer *out, const rpc_method *method)
{
    static const char *const effects[] = {
        [RPC_READ] = "read", [RPC_WRITE] = "write", [RPC_CONTROL] = "control"};
    json_open_item(out, '{');
    json_text_member(out, "name", method->name);
    json_text_member(out, "summary", method->summary);
    json_text_member(out, "paramStructure", "by-name");
    write_params(out, method->params);
    write_result(out, method);
    write_error_references(out, method);
    json_text_member(out, "x-role",
                     method->role == RPC_STRANGER ? "none" : rpc_role_name(method->role));
    json_text_member(out, "x-effect", effects[method->effect]);
    json_bool_member(out, "x-needs-room", !method->is_roomless);
    json_bool_member(out, "x-stands-alone", rpc_stands_alone(method));
    json_close(out, '}');
}

static void write_components(ecs_buffer *out)
{
    json_open_member(out, "components", '{');
    json_open_member(out, "errors", '{');
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        json_open_member(out, errors[i].name, '{');
        json_key(out, "code");
        json_integer(out, errors[i].code);
        json_text_member(out, "message", errors[i].cause);
        json_open_member(out, "data", '{');
        json_text_member(out, "kind", errors[i].name);
        buffer_append_text(out, "}}");
    }
    buffer_append_text(out, "}}");
}

void rpc_discovery_write(ecs_buffer *out)
{
    json_text_member(out, "openrpc", "1.3.2");
    json_open_member(out, "info", '{');
    json_text_member(out, "title", "ecsd");
    json_text_member(out, "version", ECSD_VERSION);
    json_close(out, '}');
    json_open_member(out, "methods", '[');
    for (const rpc_method *const *method = rpc_methods; *method && !out->failed; method++)
        write_method(out, *method);
    json_close(out, ']');
    write_components(out);
}
