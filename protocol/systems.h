/* Declared systems: updates that a room runs every frame.
 *
 * Their definitions are one property of the world, a JSON array in order of definition, so they
 * roll back and are stored with it. This keeps them parsed, and parses again when that text
 * changes. */
#ifndef PROTOCOL_SYSTEMS_H
#define PROTOCOL_SYSTEMS_H

#include "ecs/base/array.h"
#include "protocol/call.h"
#include "protocol/failures.h"

typedef struct {
    const cJSON *params;
    ecs_query *query; /* NULL until it has been parsed */
    rpc_failures failures;
} rpc_system;

/* Checks the params of system.define, which are the call's. */
ECS_NODISCARD bool rpc_system_check(rpc_call *call);

/* Runs one frame of it, as a write of its own. */
ECS_NODISCARD bool rpc_system_run(rpc_system *system, rpc_call *call, uint64_t frame, double dt);

/* What random numbers start from, for the system of this name in this frame. */
uint64_t rpc_system_seed(const rpc_call *call, const char *name, uint64_t frame);

/* Start from zero. */
typedef struct {
    arena memory;
    const char *source;
    ARRAY(rpc_system) all;
} rpc_systems;

/* Call it before the world is destroyed. */
void rpc_systems_clear(rpc_systems *systems);

/* The stored definitions as an array that lasts as long as the call, or NULL with an error. */
ECS_NODISCARD const cJSON *rpc_systems_read(rpc_call *call);

/* Stores them again, without `dropped` and with `added`, either of which may be NULL. */
ECS_NODISCARD bool rpc_systems_write(rpc_call *call, const cJSON *stored, const cJSON *dropped,
                                     const cJSON *added);

/* Hears that a system changed nothing in this frame; see protocol/failures.h for what is news. */
typedef void (*rpc_system_failure)(rpc_call *call, bool is_news);

/* Runs each system as a write of its own. The call has no params and no output. */
void rpc_systems_run(rpc_systems *systems, rpc_call *call, uint64_t frame, double dt,
                     rpc_system_failure on_failure);

/* Appends each as an item, with its failures. */
ECS_NODISCARD bool rpc_systems_describe(rpc_systems *systems, rpc_call *call);

#endif
