/* auth, join and leave. */
#include "protocol/role.h"
#include "server/methods/methods.h"
#include "server/net/alarm.h"
#include "server/net/entrance.h"
#include "server/room/persist.h"
#include "server/room/roll_call.h"

static control_outcome conclude_entrance(connection *caller, entrance_outcome outcome,
                                         const rpc_error *error, const rpc_error **refusal)
{
    if (outcome == ENTRANCE_PENDING)
        return CONTROL_WAIT;
    if (outcome != ENTRANCE_JOINED)
        *refusal = error;
    else if (room_journal_held(caller->room)) /* if not, answering fails for the same reason */
        caller->join_gate = room_gate(caller->room);
    return CONTROL_ANSWER;
}

static void write_entrance(rpc_call *call)
{
    const connection *caller = call->host;
    json_count_member(call->out, "tick", caller->room->now.tick);
    json_count_member(call->out, "epoch", caller->room->epoch);
    if (caller->seat)
        json_count_member(call->out, "seat", caller->seat);
}

/* This starts afresh after a move, so the token is not taken up until the room is reached. */
control_outcome prepare_auth(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    rpc_error *error = prelude_error(caller);
    access_grant grant;
    if (!grant_read(&grant, json_member(params, "token")->valuestring, caller->owner->shared->token,
                    error)) {
        *refusal = error;
        return CONTROL_ANSWER;
    }
    bool is_renewal = grant_is_renewal(&caller->grant, &grant);
    if (caller->path_room && !(is_renewal && caller->has_joined_by_auth))
        return conclude_entrance(caller, enter_room(caller, caller->path_room, &grant, error),
                                 error, refusal);
    if (!is_renewal)
        room_leave(caller); /* so that no subscription outlives the right to it */
    connection_grant(caller, &grant);
    return CONTROL_ANSWER;
}

bool handle_auth(rpc_call *call)
{
    connection *caller = call->host;
    alarm_stop_awaiting_auth(caller);
    caller->has_joined_by_auth = caller->path_room != NULL;
    json_text_member(call->out, "role", rpc_role_name(caller->role));
    if (caller->path_room && caller->room && strcmp(caller->room->name, caller->path_room) == 0)
        write_entrance(call);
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

    const char *name = json_member(params, "room")->valuestring;
    rpc_error *error = prelude_error(caller);
    bool may_create = cJSON_IsTrue(json_member(params, "create"));
    server *shared = caller->owner->shared;
    if (may_create && caller->role == RPC_ADMIN && rpc_check_scope(caller->scope, name, error) &&
        roll_call_for(caller->owner, name, error) && !directory_find(&shared->rooms, name).owner)
        return run_errand(caller, worker_for_room(shared, NULL), create_room_to_join, params,
                          refusal);
    entrance_outcome outcome = enter_room(caller, name, &caller->grant, error);
    if (outcome == ENTRANCE_MISSING && may_create && caller->role == RPC_ADMIN) {
        connection_wake(caller); /* it has only just been deleted */
        return CONTROL_WAIT;
    }
    if (outcome == ENTRANCE_MISSING && may_create)
        rpc_set_error(error, RPC_FORBIDDEN,
                      "no room is named \"%.255s\", and only an admin may create one", name);
    return conclude_entrance(caller, outcome, error, refusal);
}

bool handle_join(rpc_call *call)
{
    write_entrance(call);
    return true;
}

bool handle_leave(rpc_call *call)
{
    room_leave_for_good(call->host);
    return true;
}
