/* A world together with all that acts on it: its queries, its systems and its script. A room puts
 * a stage on the network, and a simulation runs one alone. */
#ifndef SERVER_LOGIC_STAGE_H
#define SERVER_LOGIC_STAGE_H

#include "protocol/query.h"
#include "protocol/systems.h"

typedef struct {
    ecs_world *world;
    memory_budget budget;
    rpc_queries queries;
    rpc_systems systems;
    const cJSON *declared; /* see rpc_call */
    ecs_buffer messages;
} stage;

#endif
