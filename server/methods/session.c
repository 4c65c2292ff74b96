/* auth, token.create, join and leave. */
#include "server/access/token.h"
#include "server/methods/methods.h"

control_outcome prepare_auth(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    (void)caller;
    (void)params;
    (void)refusal;
    return CONTROL_ANSWER;
}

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
    if (!found.owner || error->kind || !room_join(found.room, caller, error))
        *refusal = error;
    return CONTROL_ANSWER;
}

bool handle_join(rpc_call *call)
{
    json_count_member(call->out, "tick", room_of(call)->now.tick);
    json_count_member(call->out, "epoch", room_of(call)->epoch);
    const connection *caller = call->host;
    if (caller->seat)
        json_count_member(call->out, "seat", caller->seat);
    return true;
}

bool handle_leave(rpc_call *call)
{
    room_leave_for_good(call->host);
    return true;
}

bool handle_token_create(rpc_call *call)
{
    return rpc_fail(&call->error, RPC_UNKNOWN_METHOD, "token.create is not built yet");
}
