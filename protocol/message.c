#include "protocol/message.h"

#include <math.h>
#include <unistr.h>

#include "protocol/permission.h"

static bool is_text(const char *bytes)
{
    return !u8_check((const uint8_t *)bytes, strlen(bytes));
}

static bool is_usable_id(const cJSON *id)
{
    if (id->type == cJSON_String)
        return is_text(id->valuestring);
    return id->type == cJSON_NULL || (id->type == cJSON_Number && isfinite(id->valuedouble));
}

static const cJSON *usable_id(const cJSON *value)
{
    const cJSON *id = json_member(value, "id");
    return id && is_usable_id(id) ? id : NULL;
}

static const char *member_fault(const cJSON *member)
{
    if (json_key_is(member, "id"))
        return is_usable_id(member) ? NULL : "must be a string, a number or null";
    if (json_key_is(member, "method"))
        return member->type == cJSON_String ? NULL : "must be a string";
    if (json_key_is(member, "jsonrpc"))
        return member->type == cJSON_String && strcmp(member->valuestring, "2.0") == 0
                   ? NULL
                   : "must be \"2.0\"";
    if (json_key_is(member, "params"))
        return member->type & (cJSON_Object | cJSON_Array | cJSON_NULL) ? NULL
                                                                        : "must be an object";
    return "is not one of jsonrpc, id, method and params";
}

static bool check_envelope(const cJSON *value, rpc_error *error)
{
    if (value->type != cJSON_Object)
        return rpc_fail(error, RPC_INVALID_REQUEST, "a request is an object, not %s",
                        json_type_phrase(value));
    for (const cJSON *member = value->child; member; member = member->next) {
        const char *fault = member_fault(member);
        if (fault)
            return rpc_fail(error, RPC_INVALID_REQUEST, "the request's member \"%.255s\" %s",
                            member->string, fault);
    }
    return json_member(value, "method") ||
           rpc_fail(error, RPC_INVALID_REQUEST, "the request has no \"method\"");
}

/* Some JSON-RPC libraries say "no params" with null or an empty array. */
static const cJSON *params_of(const cJSON *value)
{
    const cJSON *params = json_member(value, "params");
    bool is_none =
        params && (params->type == cJSON_NULL || (params->type == cJSON_Array && !params->child));
    return is_none ? NULL : params;
}

// NOLINTNEXTLINE(misc-no-recursion): parsing has bounded the nesting
static bool holds_zero(const cJSON *value)
{
    bool is_found = (value->string && !is_text(value->string)) ||
                    (value->type == cJSON_String && !is_text(value->valuestring));
    for (const cJSON *item = value->child; item && !is_found; item = item->next)
        is_found = holds_zero(item);
    return is_found;
}

/* What is known of a request from the message around it. */
typedef struct {
    const rpc_caller *caller;
    bool is_in_batch;
    bool may_hold_zero; /* which json_parse() has turned into broken UTF-8 */
} setting;

static bool read_request(const cJSON *value, setting within, rpc_request *request, rpc_error *error)
{
    *request = (rpc_request){.id = usable_id(value)};
    bool is_request = check_envelope(value, error);
    request->wants_reply = !is_request || request->id;
    if (within.may_hold_zero && holds_zero(value))
        return rpc_fail(error, RPC_PARSE_ERROR, "a string holds U+0000");
    if (!is_request || !json_check(value, error))
        return false;
    request->method = rpc_method_find(json_member(value, "method")->valuestring, error);
    request->params = params_of(value);
    return request->method && rpc_check_access(request, within.caller, within.is_in_batch, error) &&
           rpc_check_params(request->method->name, request->method->params, request->params, error);
}

static rpc_message *create(arena *memory, size_t count)
{
    rpc_message *message = arena_alloc(memory, sizeof *message + count * sizeof(rpc_request));
    if (message)
        *message = (rpc_message){.count = count};
    return message;
}

static bool repeats_its_id(const cJSON *id)
{
    const cJSON *later = id->next;
    while (later && !json_key_is(later, "id"))
        later = later->next;
    return later != NULL;
}

/* A faulty request keeps its method where that can be read, since a failed join has an effect. */
static bool keep_fault(rpc_request *request, const cJSON *value, const rpc_error *error)
{
    const cJSON *name = json_member(value, "method");
    if (name && name->type == cJSON_String)
        request->method = rpc_method_named(name->valuestring);
    if (value && request->id && repeats_its_id(request->id))
        request->id = NULL;
    request->fault = arena_copy(error->memory, error, sizeof *error);
    return request->fault != NULL;
}

static rpc_message *failure(const cJSON *id, const cJSON *tree, const rpc_error *error)
{
    rpc_message *message = create(error->memory, 1);
    if (!message)
        return NULL;
    message->is_awaited = true;
    message->requests[0] = (rpc_request){.id = id, .wants_reply = true};
    return keep_fault(&message->requests[0], tree, error) ? message : NULL;
}

static const rpc_message *unreadable(const cJSON *tree, const rpc_error *error)
{
    return failure(usable_id(tree), tree, error);
}

rpc_message *rpc_message_refuse(const rpc_message *refused, const rpc_error *error)
{
    return failure(refused && !refused->is_batch ? refused->requests[0].id : NULL, NULL, error);
}

const rpc_message *rpc_message_read(arena *memory, const char *text, size_t length,
                                    const rpc_caller *caller)
{
    rpc_error error = {.memory = memory};
    const cJSON *tree = json_parse(text, length, caller->max_nesting, &error);
    if (!tree || (error.kind && u8_check((const uint8_t *)text, length)))
        return unreadable(tree, &error);

    /* JSON allows U+0000, so that is the fault of one request, and not of the message. */
    bool has_zero = error.kind != RPC_NO_ERROR;
    error = (rpc_error){.memory = memory};
    bool is_batch = tree->type == cJSON_Array;
    size_t count = is_batch ? json_length(tree) : 1;
    if (count == 0)
        rpc_set_error(&error, RPC_INVALID_REQUEST, "a batch cannot be empty");
    if (count > RPC_LARGEST_BATCH)
        rpc_set_error(&error, RPC_LIMIT, "a batch is past the limit of %d requests",
                      RPC_LARGEST_BATCH);
    if (error.kind)
        return unreadable(tree, &error);

    rpc_message *message = create(memory, count);
    if (!message)
        return NULL;
    message->is_batch = is_batch;
    rpc_request *request = message->requests;
    for (const cJSON *value = is_batch ? tree->child : tree; value; value = value->next) {
        if (!read_request(value, (setting){caller, is_batch, has_zero}, request, &error)) {
            if (!keep_fault(request, value, &error))
                return NULL;
        } else if (request->method->effect > message->effect) {
            message->effect = request->method->effect;
        }
        message->is_awaited |= request++->wants_reply;
    }
    return message;
}
