/* Queries that arrive as params: parsing each text once, and giving a run its args, the room's
 * context and its share of the room's randomness. */
#ifndef PROTOCOL_QUERY_H
#define PROTOCOL_QUERY_H

#include "ecs/base/list.h"
#include "protocol/call.h"

/* What a room's queries share. */
struct rpc_queries {
    hash_map by_text;
    list_node recent; /* the least recently used first */
    uint64_t seed;
    uint64_t read_draws; /* writes count theirs in the world, where they are stored */
    double dt;
};

void rpc_queries_init(rpc_queries *queries);

/* Call it before the world is destroyed. */
void rpc_queries_clear(rpc_queries *queries);

/* Parses the terms, and the select, order_by and set among `params`. The caller destroys it. */
ECS_NODISCARD bool rpc_query_parse(rpc_call *call, const char *terms, const cJSON *params,
                                   ecs_query **query);

/* Options with the args among `params`. They last as long as the call. */
ECS_NODISCARD bool rpc_query_options(rpc_call *call, const cJSON *params,
                                     ecs_query_options *options);

typedef struct {
    ecs_query *query; /* the room's, and good until it next prepares one */
    ecs_query_options options;
} rpc_prepared;

/* Both of those for the call's own params, with the terms in the param named. */
ECS_NODISCARD bool rpc_query_prepare(rpc_call *call, const char *param, rpc_prepared *prepared);

#endif
