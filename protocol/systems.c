#include "protocol/systems.h"

#include "ecs/base/hash.h"
#include "protocol/property_keys.h"
#include "protocol/query.h"

enum {
    QUIET_FRAMES = 600,
};

static const char property_key[] = SYSTEMS_KEY;

static const char *stored_text(const ecs_world *world)
{
    const char *text = ecs_property_get(world, property_key);
    return text ? text : "[]";
}

static const char *name_of(const rpc_system *system)
{
    return json_member(system->params, "name")->valuestring;
}

const cJSON *rpc_systems_read(rpc_call *call)
{
    const char *text = stored_text(call->world);
    return json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &call->error);
}

bool rpc_systems_write(rpc_call *call, const cJSON *stored, const cJSON *dropped,
                       const cJSON *added)
{
    ecs_buffer text = {0};
    buffer_append_byte(&text, '[');
    for (const cJSON *params = stored->child; params; params = params->next) {
        if (params != dropped) {
            json_item(&text);
            json_tree(&text, params);
        }
    }
    if (added) {
        json_item(&text);
        json_tree(&text, added);
    }
    buffer_append(&text, "]", sizeof "]");
    bool succeeded = text.failed
                         ? rpc_fail_no_memory(&call->error)
                         : rpc_ok(call, ecs_property_set(call->world, property_key, text.data));
    ecs_buffer_clear(&text);
    return succeeded;
}

void rpc_systems_clear(rpc_systems *systems)
{
    for (size_t i = 0; i < systems->all.count; i++) {
        ecs_query_destroy(systems->all.items[i].query);
        rpc_failures_clear(&systems->all.items[i].failures);
    }
    ARRAY_CLEAR(NULL, &systems->all);
    arena_clear(&systems->memory);
    systems->source = NULL;
}

/* A system that is still there keeps its parsed query and its record of failures. */
static rpc_system carry_over(rpc_systems *old, const cJSON *params)
{
    for (size_t i = 0; i < old->all.count; i++) {
        rpc_system *system = &old->all.items[i];
        if (json_equal(system->params, params)) {
            rpc_system kept = *system;
            kept.params = params;
            *system = (rpc_system){.params = system->params};
            return kept;
        }
    }
    return (rpc_system){.params = params};
}

static bool refresh(rpc_systems *systems, rpc_call *call)
{
    const char *text = stored_text(call->world);
    if (strcmp(text, systems->source ? systems->source : "[]") == 0)
        return true;

    rpc_systems fresh = {0};
    const cJSON *stored =
        json_parse(text, strlen(text), CJSON_NESTING_LIMIT, &(rpc_error){.memory = &fresh.memory});
    fresh.source = arena_copy_text(&fresh.memory, text, strlen(text));
    if (!stored || !fresh.source || !ARRAY_RESERVE(NULL, &fresh.all, json_length(stored))) {
        rpc_systems_clear(&fresh);
        return rpc_fail_no_memory(&call->error);
    }
    for (const cJSON *params = stored->child; params; params = params->next)
        ARRAY_APPEND(&fresh.all, carry_over(systems, params));
    rpc_systems_clear(systems);
    *systems = fresh;
    return true;
}

/* A system may name entities that are yet to come, but a misspelt definition is a mistake. */
bool rpc_system_check(rpc_call *call)
{
    ecs_query *query;
    ecs_query_options options;
    if (!rpc_check_name_length(call, "a system") ||
        !rpc_query_options(call, call->params, &options) ||
        !rpc_query_parse(call, rpc_arg_text(call, "query"), call->params, &query))
        return false;
    options.strictness = ECS_REQUIRE_DEFINITIONS;
    bool is_sound = call->allows_stale_queries || rpc_ok(call, ecs_query_check(query, &options));
    ecs_query_destroy(query);
    for (size_t i = 0; is_sound && i < options.arg_count; i++) {
        if (options.args[i].value.type == ECS_SCALAR_ENTITY)
            return rpc_fail(
                &call->error, RPC_INVALID_PARAMS,
                "a system outlives its transaction, so its args cannot use \"as\" names");
    }
    return is_sound;
}

uint64_t rpc_system_seed(const rpc_call *call, const char *name, uint64_t frame)
{
    return hash_text(name, hash_bytes(&frame, sizeof frame, call->queries->seed.number));
}

bool rpc_system_run(rpc_system *system, rpc_call *call, uint64_t frame, double dt)
{
    const char *terms = json_member(system->params, "query")->valuestring;
    ecs_query_options options;
    if ((!system->query && !rpc_query_parse(call, terms, system->params, &system->query)) ||
        !rpc_query_options(call, system->params, &options))
        return false;
    options.strictness = ECS_REQUIRE_NOTHING;
    options.dt = dt;
    options.seed = rpc_system_seed(call, name_of(system), frame);
    return rpc_ok(call, ecs_query_update(system->query, &options, NULL));
}

void rpc_systems_run(rpc_systems *systems, rpc_call *call, uint64_t frame, double dt,
                     rpc_system_failure on_failure)
{
    if (!refresh(systems, call)) {
        on_failure(call, true);
        return;
    }
    for (size_t i = 0; i < systems->all.count; i++) {
        rpc_system *system = &systems->all.items[i];
        size_t mark = call->error.memory->used;
        if (rpc_system_run(system, call, frame, dt)) {
            rpc_failures_note_success(&system->failures);
        } else {
            bool is_news =
                rpc_failures_note(&system->failures, call->error.message, frame, QUIET_FRAMES);
            rpc_set_error(&call->error, call->error.kind, "system \"%s\": %s", name_of(system),
                          call->error.message);
            on_failure(call, is_news);
        }
        arena_rewind(call->error.memory, mark);
    }
}

bool rpc_systems_describe(rpc_systems *systems, rpc_call *call)
{
    if (!refresh(systems, call))
        return false;
    for (size_t i = 0; i < systems->all.count; i++) {
        const rpc_system *system = &systems->all.items[i];
        rpc_failures_describe(&system->failures, name_of(system), call->out);
    }
    return true;
}
