#include "protocol/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ecs/base/hash.h"
#include "protocol/context.h"
#include "protocol/property_keys.h"
#include "protocol/value.h"

enum {
    MOST_CACHED_BYTES = 1 << 20,
    SHARES_OF_A_ROOM = 16, /* the cache may have one */
};

static const char draws_key[] = DRAWS_KEY;

typedef struct {
    list_node node;
    ecs_query *query;
    size_t bytes;
    char key[];
} cached_query;

void rpc_queries_init(rpc_queries *queries)
{
    *queries = (rpc_queries){.dt = 1.0 / 60};
    list_init(&queries->recent);
}

static void evict(rpc_queries *queries, list_node *node)
{
    cached_query *cached = CONTAINER_OF(node, cached_query, node);
    list_remove(node);
    queries->bytes -= cached->bytes;
    map_remove_name(&queries->by_text, cached->key);
    ecs_query_destroy(cached->query);
    memory_free_named(NULL, cached, offsetof(cached_query, key));
}

void rpc_queries_clear(rpc_queries *queries)
{
    LIST_EACH (node, &queries->recent)
        evict(queries, node);
    map_clear(NULL, &queries->by_text);
    rpc_seed_tidy(&queries->seed);
}

void rpc_queries_trim(rpc_queries *queries, const memory_budget *budget)
{
    size_t most = size_min(MOST_CACHED_BYTES, budget->limit / SHARES_OF_A_ROOM);
    while (queries->bytes > most) {
        /* One that is too large by itself should not take the others with it. */
        list_node *newest = queries->recent.previous;
        bool is_too_large = CONTAINER_OF(newest, cached_query, node)->bytes > most;
        evict(queries, is_too_large ? newest : queries->recent.next);
    }
}

static bool read_expressions(rpc_call *call, const cJSON *given, const char *const **texts,
                             size_t *count)
{
    const cJSON *item = given && given->type == cJSON_Array ? given->child : given;
    *count = given && given->type == cJSON_Array ? json_length(given) : given != NULL;
    const char **list = rpc_alloc(call, *count, sizeof *list);
    for (size_t i = 0; list && item && i < *count; i++, item = item->next)
        list[i] = item->valuestring;
    *texts = list;
    return list != NULL;
}

static bool read_assignments(rpc_call *call, const cJSON *given, ecs_query_text *text)
{
    if (given && !given->child)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "\"set\" needs at least one field");
    ecs_assignment *list = rpc_alloc(call, json_length(given), sizeof *list);
    text->set = list;
    for (const cJSON *item = given ? given->child : NULL; list && item; item = item->next) {
        /* A number or a truth is its own expression. */
        if (item->type != cJSON_String && item->type != cJSON_Number && !json_is_bool(item))
            return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                            "\"%.255s\" must be set to an expression, not %s", item->string,
                            json_type_phrase(item));
        const char *expression =
            item->type == cJSON_String ? item->valuestring : rpc_json_as_text(call, item);
        if (!expression)
            return false;
        list[text->set_count++] = (ecs_assignment){item->string, expression};
    }
    return list != NULL;
}

bool rpc_query_parse(rpc_call *call, const char *terms, const cJSON *params, ecs_query **query)
{
    ecs_query_text text = {.terms = terms};
    return read_expressions(call, json_member(params, "select"), &text.select,
                            &text.select_count) &&
           read_expressions(call, json_member(params, "order_by"), &text.order_by,
                            &text.order_by_count) &&
           read_assignments(call, json_member(params, "set"), &text) &&
           rpc_ok(call, ecs_query_create_with(call->world, &text, query));
}

ecs_scalar rpc_scalar_read(rpc_call *call, const cJSON *value)
{
    if (!value || value->type == cJSON_NULL)
        return (ecs_scalar){ECS_SCALAR_MISSING};
    if (value->type == cJSON_Number)
        return (ecs_scalar){ECS_SCALAR_NUMBER, .number = value->valuedouble};
    if (value->type == cJSON_String)
        return (ecs_scalar){ECS_SCALAR_STRING, .text = value->valuestring};
    if (json_is_bool(value))
        return (ecs_scalar){ECS_SCALAR_BOOL, .truth = value->type == cJSON_True};
    const char *text = rpc_json_as_text(call, value);
    return (ecs_scalar){text ? ECS_SCALAR_JSON : ECS_SCALAR_MISSING, .text = text};
}

ecs_scalar rpc_context_look_up(void *context, const char *path)
{
    rpc_call *call = context;
    char *keys = arena_copy_text(call->error.memory, path, strlen(path));
    const cJSON *value = keys ? rpc_context_value(call, strsep(&keys, ".")) : NULL;
    while (keys)
        value = json_member(value, strsep(&keys, "."));
    return rpc_scalar_read(call, value);
}

bool rpc_query_options(rpc_call *call, const cJSON *params, ecs_query_options *options)
{
    const cJSON *given = json_member(params, "args");
    ecs_arg *args = rpc_alloc(call, json_length(given), sizeof *args);
    *options = (ecs_query_options){.args = args,
                                   .dt = call->queries->dt,
                                   .lookup = rpc_context_look_up,
                                   .lookup_context = call,
                                   .conceal = rpc_seed_conceal,
                                   .conceal_context = &call->queries->seed};
    for (const cJSON *arg = given ? given->child : NULL; args && arg; arg = arg->next) {
        bool has_sign = arg->string[0] == '$';
        if (has_sign && json_member(given, arg->string + 1))
            return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                            "the arg \"%.255s\" is given both with and without its $",
                            arg->string + 1);
        ecs_scalar value = rpc_scalar_read(call, arg);
        bool is_binding = value.type == ECS_SCALAR_STRING && value.text[0] == '$' &&
                          map_find_name(&call->bindings, value.text + 1);
        if (is_binding) {
            value.type = ECS_SCALAR_ENTITY;
            if (!rpc_resolve(call, arg, &value.entity))
                return false;
        }
        args[options->arg_count++] = (ecs_arg){arg->string + has_sign, value};
    }
    return args != NULL;
}

/* All that is parsed, in one unambiguous text. */
static void write_key(ecs_buffer *key, const rpc_call *call, const char *terms)
{
    static const char *const parts[] = {"select", "order_by", "set"};
    json_text(key, terms);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const cJSON *part = rpc_arg(call, parts[i]);
        buffer_append_byte(key, ' ');
        if (part)
            json_tree(key, part);
    }
    buffer_append_byte(key, '\0');
}

static cached_query *add_to_cache(rpc_call *call, const char *terms, const char *key)
{
    rpc_queries *queries = call->queries;
    size_t used_before = call->budget->used;
    cached_query *cached = memory_named(NULL, offsetof(cached_query, key), key);
    if (cached && map_reserve(NULL, &queries->by_text, 1)
            ? rpc_query_parse(call, terms, call->params, &cached->query)
            : rpc_fail_no_memory(&call->error)) {
        list_init(&cached->node);
        cached->bytes = call->budget->used - used_before + strlen(key);
        queries->bytes += cached->bytes;
        map_insert_name(&queries->by_text, cached->key);
        return cached;
    }
    memory_free_named(NULL, cached, offsetof(cached_query, key));
    return NULL;
}

static ecs_query *find_or_parse(rpc_call *call, const char *terms)
{
    rpc_queries_trim(call->queries, call->budget);
    ecs_buffer key = {0};
    write_key(&key, call, terms);
    char *found = key.failed ? NULL : map_find_name(&call->queries->by_text, key.data);
    cached_query *cached = found ? CONTAINER_OF(found, cached_query, key) : NULL;
    if (key.failed)
        (void)rpc_fail_no_memory(&call->error);
    else if (!cached)
        cached = add_to_cache(call, terms, key.data);
    ecs_buffer_clear(&key);
    if (!cached)
        return NULL;
    list_remove(&cached->node);
    list_append(&call->queries->recent, &cached->node);
    return cached->query;
}

static uint64_t stored_draws(const rpc_call *call)
{
    const char *stored = ecs_property_get(call->world, draws_key);
    return stored ? strtoull(stored, NULL, 10) : 0;
}

uint64_t rpc_draw_seed(rpc_call *call)
{
    uint64_t draws[] = {stored_draws(call), call->is_write ? 0 : ++call->queries->read_draws};
    return hash_bytes(draws, sizeof draws, call->queries->seed.number);
}

bool rpc_draw_spend(rpc_call *call)
{
    char next[24];
    snprintf(next, sizeof next, "%" PRIu64, stored_draws(call) + 1);
    return rpc_ok(call, ecs_property_set(call->world, draws_key, next));
}

bool rpc_query_prepare(rpc_call *call, const char *param, rpc_prepared *prepared)
{
    prepared->query = find_or_parse(call, rpc_arg_text(call, param));
    if (!prepared->query || !rpc_query_options(call, call->params, &prepared->options))
        return false;
    if (!ecs_query_is_random(prepared->query))
        return true;
    prepared->options.seed = rpc_draw_seed(call);
    /* A dry run leaves its numbers for the real one. */
    return !call->is_write || rpc_arg_bool(call, "dry_run", false) || rpc_draw_spend(call);
}
