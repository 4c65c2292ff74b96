/* auth, join, leave, observe and unsubscribe. */
#include <inttypes.h>

#include "server/methods/methods.h"
#include "server/room/observer.h"
#include "server/token.h"

bool handle_auth(rpc_call *call)
{
    connection *caller = call->host;
    if (!token_matches(caller->owner->shared->token, rpc_arg_text(call, "token")))
        return rpc_fail(&call->error, RPC_UNAUTHORIZED, "the token is not valid");
    connection_grant(caller, RPC_ADMIN);
    json_text_member(call->out, "role", "admin");
    return true;
}

/* This starts afresh after each move or errand, as rooms come and go meanwhile. */
control_outcome prepare_join(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    /* A conflict only means that somebody else has created the room first. */
    const rpc_error *creation = &caller->errand.error;
    if (caller->errand_state == ERRAND_BACK && creation->kind && creation->kind != RPC_CONFLICT) {
        *refusal = creation;
        return CONTROL_ANSWER;
    }
    caller->errand_state = ERRAND_NONE;

    server *shared = caller->owner->shared;
    rpc_error *error = prelude_error(caller);
    room_address found =
        directory_find(&shared->rooms, json_member(params, "room")->valuestring, error);
    const cJSON *create = json_member(params, "create");
    if (!found.owner && create && create->type == cJSON_True)
        return run_errand(caller, worker_for_room(shared, NULL), create_room_to_join, params,
                          refusal);
    if (found.owner && found.owner != caller->owner) {
        connection_move(caller, found.owner);
        return CONTROL_WAIT;
    }

    if (found.owner && found.room->damage)
        rpc_set_error(error, RPC_STORAGE, "the room could not be loaded: %s", found.room->damage);
    if (found.owner && !error->kind)
        room_join(found.room, caller);
    else
        *refusal = error;
    return CONTROL_ANSWER;
}

bool handle_join(rpc_call *call)
{
    json_count_member(call->out, "tick", room_of(call)->now.tick);
    json_count_member(call->out, "epoch", room_of(call)->epoch);
    return true;
}

bool handle_leave(rpc_call *call)
{
    room_leave(call->host);
    return true;
}

bool handle_observe(rpc_call *call)
{
    uint64_t subscription;
    if (!observer_start(call, rpc_arg(call, "names"), &subscription))
        return false;
    json_count_member(call->out, "subscription", subscription);
    return true;
}

bool handle_unsubscribe(rpc_call *call)
{
    uint64_t subscription = rpc_arg_count(call, "subscription", 0);
    return observer_end(call->host, subscription) ||
           rpc_fail(&call->error, RPC_NOT_FOUND, "this connection has no subscription %" PRIu64,
                    subscription);
}
