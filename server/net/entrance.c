#include "server/net/entrance.h"

static bool join_under(connection *self, room *found, const access_grant *grant, rpc_error *error)
{
    if (found->damage)
        return rpc_fail(error, RPC_STORAGE, "the room could not be loaded: %s",
                        grant->role == RPC_PLAYER ? "its data is damaged" : found->damage);
    room_leave(self);
    access_grant former = self->grant;
    connection_grant(self, grant);
    if (room_join(found, self, error))
        return true;
    connection_grant(self, &former);
    return false;
}

entrance_outcome enter_room(connection *self, const char *name, const access_grant *grant,
                            rpc_error *error)
{
    if (!rpc_check_scope(grant_scope(grant), name, error))
        return ENTRANCE_REFUSED;
    room_address found = directory_find(&self->owner->shared->rooms, name, error);
    if (!found.owner) {
        if (grant_scope(grant) || grant->role == RPC_PLAYER)
            error->suggestion = NULL;
        return ENTRANCE_MISSING;
    }
    if (found.owner == self->owner)
        return join_under(self, found.room, grant, error) ? ENTRANCE_JOINED : ENTRANCE_REFUSED;
    room_leave(self);
    connection_move(self, found.owner);
    return ENTRANCE_MOVED;
}
