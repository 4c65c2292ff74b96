#include "server/net/entrance.h"

#include "ecs/base/hash.h"
#include "server/base/clock.h"
#include "server/room/roll_call.h"
#include "server/room/share.h"
#include "server/room/sleep.h"

static bool join_under(connection *self, room *found, const access_grant *grant, rpc_error *error)
{
    room_leave(self);
    access_grant former = self->grant;
    connection_grant(self, grant);
    if (room_join(found, self, error))
        return true;
    connection_grant(self, &former);
    return false;
}

/* Where two players hash alike the later starts afresh, so nobody is refused for another. */
static join_account *account_of(const room *found, const char *subject)
{
    uint64_t player = hash_text(subject, hash_text(found->name, found->owner->shared->first_epoch));
    join_account *account = &found->owner->ledgers.joins[player % REMEMBERED_PLAYERS];
    if (account->player != player)
        *account = (join_account){.player = player};
    return account;
}

static entrance_outcome join_awake(connection *self, room *found, const access_grant *grant,
                                   rpc_error *error)
{
    if (grant->role != RPC_PLAYER)
        return join_under(self, found, grant, error) ? ENTRANCE_JOINED : ENTRANCE_REFUSED;

    size_t rate = connection_settings(self)->max_player_rate;
    join_account *account = account_of(found, grant->subject);
    uint64_t now = uv_hrtime();
    if (account->paid_off_ns > now + NS_PER_SECOND) {
        rpc_set_error(error, RPC_LIMIT,
                      "a player is past the limit of %zu joins a second (--max-player-rate)", rate);
        return ENTRANCE_TOO_OFTEN;
    }
    uint64_t tick = found->now.tick;
    bool has_joined = join_under(self, found, grant, error);
    if (found->now.tick != tick)
        account->paid_off_ns = size_max(account->paid_off_ns, now) + NS_PER_SECOND / rate;
    return has_joined ? ENTRANCE_JOINED : ENTRANCE_REFUSED;
}

static entrance_outcome enter_here(connection *self, room *found, const access_grant *grant,
                                   rpc_error *error)
{
    wakefulness state = room_wake(found);
    if (state == ROOM_AWAKE)
        return room_admits(found, self) ? join_awake(self, found, grant, error) : ENTRANCE_PENDING;
    if (state == ROOM_WAKING) {
        list_append(&self->owner->waiting, &self->waiting);
        return ENTRANCE_PENDING;
    }
    const char *reason = grant->role == RPC_PLAYER ? "its data is damaged" : found->damage;
    rpc_set_error(error, RPC_STORAGE, "the room could not be loaded: %s",
                  found->damage ? reason : OUT_OF_MEMORY);
    return ENTRANCE_REFUSED;
}

entrance_outcome enter_room(connection *self, const char *name, const access_grant *grant,
                            rpc_error *error)
{
    if (!rpc_check_scope(grant_scope(grant), name, error) ||
        !roll_call_for(self->owner, name, error))
        return ENTRANCE_REFUSED;
    directory *rooms = &self->owner->shared->rooms;
    room_address found = directory_find(rooms, name);
    if (!found.owner) {
        directory_explain_absence(rooms, name, !grant_scope(grant) && grant->role != RPC_PLAYER,
                                  error);
        return ENTRANCE_MISSING;
    }
    if (found.owner == self->owner)
        return enter_here(self, found.room, grant, error);
    room_leave(self);
    connection_move(self, found.owner);
    return ENTRANCE_PENDING;
}
