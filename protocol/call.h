/* What a handler works with: its checked params, the world, and where its result goes. */
#ifndef PROTOCOL_CALL_H
#define PROTOCOL_CALL_H

#include "ecs/base/map.h"
#include "protocol/budget.h"
#include "protocol/json_write.h"
#include "protocol/method.h"

typedef struct rpc_queries rpc_queries;

struct rpc_call {
    const cJSON *params; /* NULL if there are none */
    ecs_buffer *out;     /* ends inside the open result object */
    rpc_error error;     /* its arena is also the handler's, until the reply is written */

    ecs_world *world;      /* NULL outside a room */
    memory_budget *budget; /* the world's allocator */
    rpc_queries *queries;
    const cJSON *declared; /* the "views" and "actions" of the room's script, by name; or NULL */
    ecs_buffer *messages;  /* that the tick has emitted; see protocol/emit.h */
    bool is_write;
    bool allows_stale_queries; /* in a view or system, which may have outlived what it names */
    void *host;                /* the host's own, for its handlers */

    /* If set, is asked before each member of a batch and each command of a transaction, which then
     * fails as this does. */
    rpc_handler gatekeeper;

    hash_map bindings;  /* a transaction's `as` names */
    ecs_entity spawned; /* by the latest spawn of a single entity */
};

/* An entity under a transaction's name for it. */
typedef struct {
    ecs_entity entity;
    char name[];
} rpc_binding;

ECS_NODISCARD static inline bool rpc_may_go_on(rpc_call *call)
{
    return !call->gatekeeper || call->gatekeeper(call);
}

static inline const cJSON *rpc_arg(const rpc_call *call, const char *name)
{
    return json_member(call->params, name);
}

/* These give NULL or `fallback` for an absent param. */
const char *rpc_arg_text(const rpc_call *call, const char *name);
bool rpc_arg_bool(const rpc_call *call, const char *name, bool fallback);
uint64_t rpc_arg_count(const rpc_call *call, const char *name, uint64_t fallback);

/* The position of the param's value among its choices, or 0 if it is absent. */
size_t rpc_arg_choice(rpc_call *call, const char *name, const char *const *choices);

/* Fails if both params are given. */
ECS_NODISCARD bool rpc_args_exclude(rpc_call *call, const char *one, const char *other);

/* Checks the param "name", of something whose name may be any text. */
ECS_NODISCARD bool rpc_check_name_length(rpc_call *call, const char *owner);

/* Records the world's last error as the call's. Gives false. */
bool rpc_fail_from_world(rpc_call *call);

/* Whether a call to the world succeeded; if not, its error is now the call's. */
ECS_NODISCARD static inline bool rpc_ok(rpc_call *call, ecs_status status)
{
    return status == ECS_OK || rpc_fail_from_world(call);
}

/* The frame around an atomic write. Ending it in failure takes back all that it did to the world,
 * and the messages that it emitted. Writes nest. */
typedef struct {
    ecs_transaction transaction;
    size_t messages;
    bool was_enforced;
} rpc_write;

rpc_write rpc_write_begin(rpc_call *call, bool enforces_budget);
ECS_NODISCARD bool rpc_write_end(rpc_call *call, rpc_write write, bool succeeded);

/* Fails unless it is a name, or a transaction's $name. */
ECS_NODISCARD bool rpc_resolve_name(rpc_call *call, const cJSON *ref, ecs_entity *entity);

/* Turns a handle, a name or a transaction's $name into a handle. Whether a handle is alive is left
 * to the world, which checks it anyway. */
ECS_NODISCARD static inline bool rpc_resolve(rpc_call *call, const cJSON *ref, ecs_entity *entity)
{
    if (!json_is_integer(ref, 0, JSON_EXACT_INTEGER))
        return rpc_resolve_name(call, ref, entity);
    *entity = (ecs_entity)(int64_t)ref->valuedouble;
    return true;
}

/* For a handle that the world is not going to be given. */
ECS_NODISCARD bool rpc_require_alive(rpc_call *call, ecs_entity entity);

ECS_NODISCARD bool rpc_definition(rpc_call *call, ecs_kind kind, const char *name,
                                  const ecs_definition **found);

/* The same, of either kind. */
ECS_NODISCARD bool rpc_any_definition(rpc_call *call, const char *name,
                                      const ecs_definition **found);

/* An array that lasts as long as the call, or NULL with an error. */
ECS_NODISCARD void *rpc_alloc(rpc_call *call, size_t count, size_t item_size);

#endif
