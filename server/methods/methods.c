#include "server/methods/methods.h"

#include "server/archive/archive.h"
#include "server/history/history.h"

static bool handle_nothing_more(rpc_call *call)
{
    (void)call;
    return true;
}

static bool handle_errand_result(rpc_call *call)
{
    buffer_append_text(call->out, ((const connection *)call->host)->errand.text);
    return true;
}

typedef control_outcome (*hosted_prelude)(connection *caller, const cJSON *params,
                                          const rpc_error **refusal);

static const rpc_handler handlers[RPC_HOSTED_COUNT] = {
    [RPC_HOST_AUTH] = handle_auth,
    [RPC_HOST_TOKEN_CREATE] = handle_token_create,
    [RPC_HOST_SUBSCRIBE] = handle_subscribe,
    [RPC_HOST_JOIN] = handle_join,
    [RPC_HOST_LEAVE] = handle_leave,
    [RPC_HOST_OBSERVE] = handle_observe,
    [RPC_HOST_UNSUBSCRIBE] = handle_unsubscribe,
    [RPC_HOST_CALL] = handle_call,
    [RPC_HOST_ROOM_RELOAD] = handle_reload,
    [RPC_HOST_ROOM_MATCH] = handle_match,
    [RPC_HOST_ROOM_CREATE] = handle_nothing_more,
    [RPC_HOST_ROOM_DELETE] = handle_nothing_more,
    [RPC_HOST_ROOM_LIST] = handle_list,
    [RPC_HOST_ROOM_INFO] = handle_info,
    [RPC_HOST_ROOM_CONFIGURE] = handle_configure,
    [RPC_HOST_ROOM_PAUSE] = handle_pause,
    [RPC_HOST_ROOM_RESUME] = handle_resume,
    [RPC_HOST_ROOM_STEP] = handle_step,
    [RPC_HOST_ROOM_SNAPSHOT] = handle_snapshot,
    [RPC_HOST_ROOM_SNAPSHOTS] = handle_snapshots,
    [RPC_HOST_SNAPSHOT_DELETE] = handle_snapshot_delete,
    [RPC_HOST_ROOM_RESTORE] = handle_errand_result,
    [RPC_HOST_ROOM_FORK] = handle_errand_result,
    [RPC_HOST_ROOM_DIFF] = handle_errand_result,
    [RPC_HOST_ROOM_HISTORY] = handle_errand_result,
    [RPC_HOST_WHY] = handle_errand_result,
    [RPC_HOST_ROOM_EXPORT] = handle_errand_result,
    [RPC_HOST_ROOM_IMPORT] = handle_errand_result,
    [RPC_HOST_DATABASE_BACKUP] = handle_errand_result,
    [RPC_HOST_TRANSFER_READ] = handle_errand_result,
    [RPC_HOST_TRANSFER_WRITE] = handle_errand_result,
    [RPC_HOST_TRANSFER_CANCEL] = handle_errand_result,
};

static const hosted_prelude preludes[RPC_HOSTED_COUNT] = {
    [RPC_HOST_AUTH] = prepare_auth,
    [RPC_HOST_JOIN] = prepare_join,
    [RPC_HOST_ROOM_CREATE] = prepare_create,
    [RPC_HOST_ROOM_DELETE] = prepare_delete,
    [RPC_HOST_ROOM_CONFIGURE] = answer_in_tick,
    [RPC_HOST_ROOM_PAUSE] = answer_in_tick,
    [RPC_HOST_ROOM_RESUME] = answer_in_tick,
    [RPC_HOST_ROOM_STEP] = prepare_step,
    [RPC_HOST_ROOM_SNAPSHOT] = prepare_snapshot,
    [RPC_HOST_ROOM_RELOAD] = answer_in_tick,
    [RPC_HOST_ROOM_MATCH] = prepare_match,
};

/* The methods that are wholly an errand to the connection's own worker. */
static void (*const errands[RPC_HOSTED_COUNT])(errand *self) = {
    [RPC_HOST_ROOM_RESTORE] = history_restore,
    [RPC_HOST_ROOM_FORK] = history_fork,
    [RPC_HOST_ROOM_DIFF] = history_diff,
    [RPC_HOST_ROOM_HISTORY] = history_describe,
    [RPC_HOST_WHY] = history_why,
    [RPC_HOST_ROOM_EXPORT] = archive_export,
    [RPC_HOST_ROOM_IMPORT] = archive_import,
    [RPC_HOST_DATABASE_BACKUP] = archive_backup,
    [RPC_HOST_TRANSFER_READ] = archive_read,
    [RPC_HOST_TRANSFER_WRITE] = archive_write,
    [RPC_HOST_TRANSFER_CANCEL] = archive_cancel,
};

static control_outcome run_prelude(connection *caller, const rpc_request *request,
                                   const rpc_error **refusal)
{
    rpc_hosted hosted = request->method->hosted;
    if (errands[hosted])
        return run_errand(caller, caller->owner, errands[hosted], request->params, refusal);
    return preludes[hosted] ? preludes[hosted](caller, request->params, refusal) : CONTROL_ANSWER;
}

const hosting hosted_methods = {handlers, run_prelude};

rpc_error *prelude_error(connection *caller)
{
    caller->errand.error = (rpc_error){.memory = &caller->requests};
    return &caller->errand.error;
}

static void on_return(errand *self)
{
    connection *caller = CONTAINER_OF(self, connection, errand);
    caller->errand_state = ERRAND_BACK;
    connection_wake(caller);
}

control_outcome run_errand(connection *caller, worker *site, void (*work)(errand *self),
                           const cJSON *params, const rpc_error **refusal)
{
    if (caller->errand_state == ERRAND_BACK) {
        *refusal = caller->errand.error.kind ? &caller->errand.error : NULL;
        return CONTROL_ANSWER;
    }
    /* The errand has the connection's arena to itself until it is back. */
    caller->errand = (errand){.work = work,
                              .site = site,
                              .params = params,
                              .error.memory = &caller->requests,
                              .on_return = on_return,
                              .home = caller->owner};
    caller->errand_state = ERRAND_AWAY;
    errand_send(&caller->errand);
    return CONTROL_WAIT;
}
