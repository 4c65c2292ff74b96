/* room.snapshot, room.snapshots and snapshot.delete. */
#include "server/room/snapshots.h"

#include "server/methods/methods.h"

static void take_snapshot(errand *self)
{
    room *subject = CONTAINER_OF(self, connection, errand)->room;
    const cJSON *label = json_member(self->params, "label");
    if (subject && room_refuses_writes(subject))
        self->error = storage_failure;
    else if (subject)
        room_snapshot(subject, label ? label->valuestring : NULL, self);
}

control_outcome prepare_snapshot(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    return run_errand(caller, caller->owner, take_snapshot, params, refusal);
}

bool handle_snapshot(rpc_call *call)
{
    const connection *caller = call->host;
    json_count_member(call->out, "snapshot", caller->errand.result);
    return true;
}

bool handle_snapshots(rpc_call *call)
{
    json_open_member(call->out, "snapshots", '[');
    room_snapshots_write(room_of(call), call->out);
    json_close(call->out, ']');
    return true;
}

bool handle_snapshot_delete(rpc_call *call)
{
    if (room_refuses_writes(room_of(call)))
        return rpc_fail(&call->error, RPC_STORAGE, "%s", storage_failure.message);
    return room_snapshot_delete(room_of(call), rpc_arg(call, "snapshot"), &call->error);
}
