#include "protocol/views.h"

#include <stdio.h>

#include "ecs/base/spelling.h"
#include "protocol/property_keys.h"
#include "protocol/query.h"

static const char prefix[] = VIEW_PREFIX;

typedef struct {
    char text[sizeof prefix + ECS_MAX_NAME + 1]; /* a name that is cut is still too long to exist */
} view_key;

static view_key key_of(const char *name)
{
    view_key key;
    snprintf(key.text, sizeof key.text, "%s%s", prefix, name);
    return key;
}

const char *rpc_view_query(const ecs_world *world, const cJSON *declared, const char *name)
{
    const cJSON *view = json_member(json_member(declared, "views"), name);
    return view ? view->valuestring : ecs_property_get(world, key_of(name).text);
}

typedef void (*view_visitor)(void *context, const char *name, const char *query);

static void visit_views(const rpc_call *call, view_visitor visit, void *context)
{
    const cJSON *declared = json_member(call->declared, "views");
    for (const cJSON *view = declared ? declared->child : NULL; view; view = view->next)
        visit(context, view->string, view->valuestring);
    const char *key;
    const char *query;
    for (size_t cursor = 0; ecs_property_next(call->world, &cursor, &key, &query);) {
        if (strncmp(key, prefix, strlen(prefix)) == 0 &&
            !json_member(declared, key + strlen(prefix)))
            visit(context, key + strlen(prefix), query);
    }
}

static void consider(void *search, const char *name, const char *query)
{
    (void)query;
    spelling_consider(search, name);
}

const char *rpc_view_require(rpc_call *call, const char *name)
{
    const char *query = rpc_view_query(call->world, call->declared, name);
    if (query)
        return query;
    spelling search = spelling_begin(name);
    visit_views(call, consider, &search);
    rpc_set_error(&call->error, RPC_NOT_FOUND, "no view is named \"%.255s\"", name);
    rpc_suggest(&call->error, search.nearest);
    return NULL;
}

/* A view may name entities that are yet to come, but a misspelt definition is a mistake. */
bool rpc_view_check(rpc_call *call)
{
    ecs_query *query;
    ecs_query_options options;
    if (!rpc_check_name_length(call, "a view") || !rpc_query_options(call, NULL, &options) ||
        !rpc_query_parse(call, rpc_arg_text(call, "query"), NULL, &query))
        return false;
    options.args = &(ecs_arg){VIEW_SEAT_VARIABLE, {ECS_SCALAR_ENTITY, .entity = 0}};
    options.arg_count = ecs_query_has_variable(query, VIEW_SEAT_VARIABLE);
    options.strictness = ECS_REQUIRE_DEFINITIONS;
    bool is_sound = call->allows_stale_queries || rpc_ok(call, ecs_watch_check(query, &options));
    ecs_query_destroy(query);
    return is_sound;
}

bool rpc_view_store(rpc_call *call, const char *name, const char *query)
{
    if (json_member(json_member(call->declared, "views"), name))
        return rpc_fail(&call->error, RPC_CONFLICT, "the view \"%s\" belongs to the room's script",
                        name);
    return rpc_ok(call, ecs_property_set(call->world, key_of(name).text, query));
}

typedef struct {
    ecs_buffer *out;
    bool is_open;
} view_listing;

static void describe(void *context, const char *name, const char *query)
{
    view_listing *listing = context;
    if (!listing->is_open)
        json_open_member(listing->out, "views", '{');
    listing->is_open = true;
    json_text_key(listing->out, name);
    buffer_append_byte(listing->out, '{');
    json_text_member(listing->out, "name", name);
    json_text_member(listing->out, "query", query);
    json_close(listing->out, '}');
}

void rpc_views_describe(const rpc_call *call)
{
    view_listing listing = {.out = call->out};
    visit_views(call, describe, &listing);
    if (listing.is_open)
        json_close(call->out, '}');
}
