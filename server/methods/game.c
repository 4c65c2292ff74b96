/* call and room.reload: the methods that run a room's script. */
#include "server/logic/actions.h"
#include "server/methods/methods.h"

static bool call_as_player(rpc_call *call, const connection *player)
{
    if (rpc_arg(call, "seat"))
        return rpc_fail(&call->error, RPC_FORBIDDEN, "a player acts only for its own seat");
    if (!ecs_is_alive(call->world, player->seat))
        return rpc_fail(&call->error, RPC_NOT_FOUND,
                        "this seat has been deleted: join again for a new one");
    script_occasion occasion = {.event = {.seat = player->seat, .subject = player->subject},
                                .rest_until = seat_rest(player)};
    return actions_run(&player->room->stage, call, occasion) ||
           conceal_script_failure(&call->error);
}

bool handle_call(rpc_call *call)
{
    connection *caller = call->host;
    /* An input that is refused is done with too, and a client must stop predicting it. */
    caller->has_input |= rpc_arg(call, "input") != NULL;
    caller->last_input = rpc_arg_count(call, "input", caller->last_input);
    if (caller->role == RPC_PLAYER)
        return call_as_player(call, caller);

    /* A writer is trusted with the loop's time, so an action that runs away on it does not rest. */
    script_occasion occasion = {.rest_until = &(uint64_t){0}};
    const cJSON *seat = rpc_arg(call, "seat");
    return (!seat || (rpc_resolve(call, seat, &occasion.event.seat) &&
                      rpc_require_alive(call, occasion.event.seat))) &&
           actions_run(&caller->room->stage, call, occasion);
}

bool handle_reload(rpc_call *call)
{
    room *self = room_of(call);
    bool was_halted = stage_is_halted(&self->stage);
    if (!stage_reload(&self->stage, call))
        return false;
    if (was_halted) {
        seats_renew(self);
        self->stage.has_new_options = true; /* so that the room is published as open */
    }
    return true;
}
