/* Taking and reserving seats. */
#include "server/logic/script.h"
#include "server/room/seat.h"
#include "server/room/tick.h"

static const rpc_error taken_over = {
    .kind = RPC_CONFLICT,
    .message = "another connection has taken this seat over",
};

bool conceal_script_failure(rpc_error *error)
{
    return error->kind == RPC_SCRIPT && rpc_fail(error, RPC_SCRIPT, "the room's script has failed");
}

static bool check_vacancy(const room *self, rpc_error *error)
{
    const stage_options *options = &self->stage.options;
    if (options->is_locked)
        return rpc_fail(error, RPC_CONFLICT, "the room is locked, and gives no more seats");
    return seats_are_free(self) ||
           rpc_fail(error, RPC_LIMIT, "the room is full: its limit is %zu seats (max_seats)",
                    options->max_seats);
}

/* Finds the subject's record, or else adds one for the caller to store or remove. */
static seat *obtain(room *self, const char *subject, bool *is_new, rpc_error *error)
{
    if (room_refuses_writes(self)) {
        rpc_set_error(error, RPC_STORAGE, "%s", storage_failure.message);
        return NULL;
    }
    if (!stage_require_script(&self->stage, error))
        return NULL;
    if (!list_is_empty(&self->seats.unsettled) && !room_tick(self, TICK_COMMANDS)) {
        (void)rpc_fail_no_memory(error);
        return NULL;
    }
    seat *found = seat_find(self, subject);
    *is_new = !found;
    if (!found && check_vacancy(self, error) && !(found = seat_add(self, subject)))
        (void)rpc_fail_no_memory(error);
    return found;
}

static bool store_reservation(rpc_call *call, void *context)
{
    const seat *reserved = context;
    return seat_store(call, reserved->subject, SEAT_RESERVED, 0);
}

bool seat_reserve(room *self, const char *subject, rpc_error *error)
{
    bool is_new;
    seat *reserved = obtain(self, subject, &is_new, error);
    if (!reserved)
        return false;
    bool is_stored = !is_new || room_tick_with_task(self, store_reservation, reserved, error);
    if (is_stored)
        seat_start_grace(self, reserved);
    else
        seat_remove(self, reserved);
    room_publish(self);
    return is_stored;
}

typedef struct {
    connection *player;
    const seat *wanted;
    seat_state state; /* that it is to have */
} arrival;

/* A seat whose entity has been deleted starts again with a new one. */
static bool seat_player(rpc_call *call, const arrival *comer)
{
    connection *player = comer->player;
    bool is_fresh = !ecs_is_alive(call->world, comer->wanted->entity);
    player->seat = comer->wanted->entity;
    if ((is_fresh && !rpc_ok(call, ecs_spawn(call->world, NULL, &player->seat))) ||
        !seat_store(call, player->subject, comer->state, player->seat))
        return false;
    ecsd_event event = {.trigger = is_fresh ? ECSD_ON_JOIN : ECSD_ON_RECONNECT,
                        .seat = player->seat,
                        .subject = player->subject};
    return (!is_fresh && comer->wanted->state == comer->state) ||
           stage_announce(&player->room->stage, call, event);
}

/* Without a seat, a player who is turned away hears none of the tick's messages. */
static bool admit(rpc_call *call, void *context)
{
    const arrival *comer = context;
    bool is_seated = seat_player(call, comer);
    if (!is_seated)
        comer->player->seat = 0;
    return is_seated;
}

/* A request over HTTP is no return, but whoever on_reconnect would turn away gets in by no door. */
static bool vet(rpc_call *call, void *context)
{
    rpc_write trial = rpc_write_begin(call, true);
    bool is_welcome = admit(call, context);
    bool is_kept = rpc_write_end(call, trial, false);
    ECS_ASSERT(!is_kept);
    return is_welcome;
}

static bool may_borrow(room *self, arrival comer, rpc_error *error)
{
    const ecsd_room *script = self->stage.script;
    comer.state = SEAT_CONNECTED;
    return comer.wanted->holder || !script || !script_find(script, ECSD_ON_RECONNECT, "") ||
           room_tick_with_task(self, vet, &comer, error);
}

static void hand_over(seat *taken, connection *player)
{
    connection *ousted = taken->holder;
    taken->holder = player;
    if (!ousted)
        return;
    room_leave(ousted);
    connection_warn(ousted, &taken_over);
    connection_end(ousted);
}

bool seat_take(connection *player, rpc_error *error)
{
    room *self = player->room;
    bool is_new;
    seat *wanted = obtain(self, player->subject, &is_new, error);
    if (!wanted)
        return conceal_script_failure(error);

    bool borrows = player->transport == TRANSPORT_HTTP;
    arrival comer = {player, wanted, borrows && !wanted->holder ? SEAT_AWAY : SEAT_CONNECTED};
    player->seat = wanted->entity;
    /* The tick also answers whatever an ousted connection had queued. */
    bool is_seated = borrows && ecs_is_alive(self->stage.world, wanted->entity)
                         ? may_borrow(self, comer, error)
                         : room_tick_with_task(self, admit, &comer, error);
    if (is_seated) {
        wanted->entity = player->seat;
        wanted->state = comer.state;
        if (!borrows)
            hand_over(wanted, player);
        else if (wanted->holder)
            wanted->holder->seat = player->seat;
        else
            seat_start_grace(self, wanted);
    } else if (is_new) {
        seat_remove(self, wanted);
    }
    room_publish(self);
    return is_seated || conceal_script_failure(error);
}
