#include "protocol/call.h"

#include <inttypes.h>

const char *rpc_arg_text(const rpc_call *call, const char *name)
{
    const cJSON *value = rpc_arg(call, name);
    return value ? value->valuestring : NULL;
}

bool rpc_arg_bool(const rpc_call *call, const char *name, bool fallback)
{
    const cJSON *value = rpc_arg(call, name);
    return value ? value->type == cJSON_True : fallback;
}

uint64_t rpc_arg_count(const rpc_call *call, const char *name, uint64_t fallback)
{
    const cJSON *value = rpc_arg(call, name);
    return value ? (uint64_t)value->valuedouble : fallback;
}

size_t rpc_arg_choice(rpc_call *call, const char *name, const char *const *choices)
{
    const char *text = rpc_arg_text(call, name);
    size_t position = 0;
    bool is_known = !text || rpc_choose(name, choices, text, &position, &call->error);
    ECS_ASSERT(is_known);
    return position;
}

bool rpc_args_exclude(rpc_call *call, const char *one, const char *other)
{
    return !rpc_arg(call, one) || !rpc_arg(call, other) ||
           rpc_fail(&call->error, RPC_INVALID_PARAMS, "\"%s\" cannot be given with \"%s\"", one,
                    other);
}

bool rpc_check_name_length(rpc_call *call, const char *owner)
{
    const char *name = rpc_arg_text(call, "name");
    return (*name && strlen(name) <= ECS_MAX_NAME) ||
           rpc_fail(&call->error, RPC_INVALID_PARAMS, "%s's name takes 1 to %d bytes", owner,
                    ECS_MAX_NAME);
}

static rpc_error_kind kind_of(ecs_status status)
{
    switch (status) {
    case ECS_ERR_INVALID:
        return RPC_INVALID_PARAMS;
    case ECS_ERR_NO_ENTITY:
    case ECS_ERR_NO_DEFINITION:
        return RPC_NOT_FOUND;
    case ECS_ERR_CONFLICT:
    case ECS_ERR_RESTRICTED:
    case ECS_ERR_BUSY:
        return RPC_CONFLICT;
    case ECS_ERR_CYCLE:
        return RPC_CYCLE;
    case ECS_ERR_BAD_QUERY:
        return RPC_BAD_QUERY;
    case ECS_ERR_BAD_VALUE:
        return RPC_INVALID_VALUE;
    case ECS_ERR_CORRUPT:
        return RPC_STORAGE;
    default:
        return RPC_LIMIT;
    }
}

/* The world names the limit that was passed, and knows nothing of the flag that set it. */
static const char *flag_of(const ecs_error *cause)
{
    const char *unit = cause->status == ECS_ERR_LIMIT ? strrchr(cause->message, ' ') : NULL;
    if (unit && strcmp(unit, " steps") == 0)
        return " (--max-query-steps)";
    return unit && strcmp(unit, " entities") == 0 ? " (--max-entities)" : "";
}

bool rpc_fail_from_world(rpc_call *call)
{
    const ecs_error *cause = ecs_last_error(call->world);
    if (cause->status == ECS_ERR_NO_MEMORY && call->budget->is_enforced &&
        !call->budget->has_run_out)
        return rpc_fail(&call->error, RPC_LIMIT,
                        "the room would pass its limit of %zu bytes of memory (--max-room-memory)",
                        call->budget->limit);
    rpc_set_error(&call->error, kind_of(cause->status), "%s%s", cause->message, flag_of(cause));
    call->error.offset = cause->offset;
    return rpc_suggest(&call->error, cause->suggestion);
}

rpc_write rpc_write_begin(rpc_call *call, bool enforces_budget)
{
    rpc_write write = {ecs_begin(call->world), call->messages ? call->messages->size : 0,
                       call->budget->is_enforced};
    call->is_write = true;
    call->budget->is_enforced = enforces_budget;
    return write;
}

bool rpc_write_end(rpc_call *call, rpc_write write, bool succeeded)
{
    call->budget->is_enforced = write.was_enforced;
    if (succeeded)
        return rpc_ok(call, ecs_commit(call->world, write.transaction));
    ecs_rollback(call->world, write.transaction);
    if (call->messages)
        buffer_truncate(call->messages, write.messages);
    return false;
}

static bool resolve_binding(rpc_call *call, const char *ref, ecs_entity *entity)
{
    char *name = map_find_name(&call->bindings, ref + 1);
    if (!name)
        return rpc_fail(&call->error, RPC_NOT_FOUND,
                        "%.255s is not the \"as\" of an earlier spawn in this transaction", ref);
    *entity = CONTAINER_OF(name, rpc_binding, name)->entity;
    return true;
}

bool rpc_resolve_name(rpc_call *call, const cJSON *ref, ecs_entity *entity)
{
    if (ref->type == cJSON_Number)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "%.17g is not a handle, which is a whole number from 1 to 2^52 - 1",
                        ref->valuedouble);
    if (ref->type != cJSON_String)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "expected an entity's handle or name, not %s", json_type_phrase(ref));
    if (ref->valuestring[0] == '$')
        return resolve_binding(call, ref->valuestring, entity);
    return rpc_ok(call, ecs_lookup_required(call->world, ref->valuestring, entity));
}

bool rpc_require_alive(rpc_call *call, ecs_entity entity)
{
    return ecs_is_alive(call->world, entity) ||
           rpc_fail(&call->error, RPC_NOT_FOUND, "entity #%" PRIu64 " is not alive", entity);
}

bool rpc_definition(rpc_call *call, ecs_kind kind, const char *name, const ecs_definition **found)
{
    return rpc_ok(call, ecs_definition_require(call->world, kind, name, found));
}

bool rpc_any_definition(rpc_call *call, const char *name, const ecs_definition **found)
{
    *found = ecs_definition_find(call->world, name);
    if (*found || rpc_definition(call, ECS_COMPONENT, name, found))
        return true;
    const char *nearest = call->error.suggestion;
    rpc_set_error(&call->error, RPC_NOT_FOUND, "no component or relation is named \"%.255s\"",
                  name);
    return rpc_suggest(&call->error, nearest);
}

void *rpc_alloc(rpc_call *call, size_t count, size_t item_size)
{
    size_t size;
    void *items = __builtin_mul_overflow(count, item_size, &size)
                      ? NULL
                      : arena_alloc(call->error.memory, size);
    if (!items)
        (void)rpc_fail_no_memory(&call->error);
    return items;
}
