/* Queries that arrive as params: parsing each text once, and giving a run its args, the room's
 * context and its share of the room's randomness. */
#ifndef PROTOCOL_QUERY_H
#define PROTOCOL_QUERY_H

#include "ecs/base/list.h"
#include "protocol/call.h"
#include "protocol/seed.h"

/* What a room's queries share. */
struct rpc_queries {
    hash_map by_text;
    list_node recent; /* the least recently used first */
    size_t bytes;     /* of those */
    rpc_seed seed;
    uint64_t read_draws; /* writes count theirs in the world, where they are stored */
    double dt;
};

void rpc_queries_init(rpc_queries *queries);

/* Call it before the world is destroyed. */
void rpc_queries_clear(rpc_queries *queries);

/* Parsed queries count towards the room's memory, so this forgets those that are past a small share
 * of it. Call it after each message, or reads could leave no memory for writes. */
void rpc_queries_trim(rpc_queries *queries, const memory_budget *budget);

/* Parses the terms, and the select, order_by and set among `params`. The caller destroys it. */
ECS_NODISCARD bool rpc_query_parse(rpc_call *call, const char *terms, const cJSON *params,
                                   ecs_query **query);

/* Options with the args among `params`. They last as long as the call. */
ECS_NODISCARD bool rpc_query_options(rpc_call *call, const cJSON *params,
                                     ecs_query_options *options);

/* A JSON value, or NULL, as a query sees it. The second is the context's at a path such as "a.b",
 * and its `context` is a call. */
ecs_scalar rpc_scalar_read(rpc_call *call, const cJSON *value);
ecs_scalar rpc_context_look_up(void *context, const char *path);

/* Writes draw their random numbers from a stored count, so the same writes give the same world
 * whatever reads, ticks and restarts come between them. A write that used its seed spends it. */
uint64_t rpc_draw_seed(rpc_call *call);
ECS_NODISCARD bool rpc_draw_spend(rpc_call *call);

typedef struct {
    ecs_query *query; /* the room's, and good until it next prepares one or is trimmed */
    ecs_query_options options;
} rpc_prepared;

/* Both of those for the call's own params, with the terms in the param named. */
ECS_NODISCARD bool rpc_query_prepare(rpc_call *call, const char *param, rpc_prepared *prepared);

#endif
