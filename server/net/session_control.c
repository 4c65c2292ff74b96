/* A pending control request: its wait for all that came before it, its prelude, and its answer. */
#include "server/net/capacity.h"
#include "server/net/hosting.h"
#include "server/net/session.h"
#include "server/room/room.h"

static const rpc_error room_is_gone = {.kind = RPC_NO_ROOM, .message = "the room has been deleted"};

/* An errand that got as far as a result stands, even if its room has been deleted since. Any other
 * may have failed for that very reason. */
static bool has_outcome(const connection *self)
{
    return self->errand_state == ERRAND_BACK && self->errand.text;
}

bool session_advance_pending(connection *self)
{
    if (self->queued > 0 || outbox_is_holding(&self->out) || self->errand_state == ERRAND_AWAY)
        return false;

    const rpc_request *request = &self->pending->requests[0];
    bool may_write = request->method->role >= RPC_WRITER && !request->method->is_roomless;
    if (may_write && self->errand_state == ERRAND_NONE && capacity_waits_for_disk(self))
        return false;

    const rpc_error *refusal = NULL;
    control_outcome outcome = CONTROL_ANSWER;
    if (request->method->hosted == RPC_HOST_JOIN)
        room_leave(self); /* after a failed join it is in none */
    if (!request->method->is_roomless && !self->room && !has_outcome(self))
        refusal = &room_is_gone;
    else if (!request->fault)
        outcome = self->owner->shared->methods->run_prelude(self, request, &refusal);
    if (outcome == CONTROL_WAIT)
        return false;

    if (outcome == CONTROL_ANSWER)
        session_answer_now(self, self->pending, refusal);
    connection_release_replies(self); /* ahead of this turn's pushes */
    if (!outbox_is_holding(&self->out))
        self->join_gate = 0;
    self->session.is_subscribing = request->method->hosted == RPC_HOST_SUBSCRIBE;
    self->pending = NULL;
    self->errand_state = ERRAND_NONE;
    self->step.frames = 0;
    return true;
}
