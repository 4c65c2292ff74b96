#include "server/access/allowance.h"

enum {
    NS_PER_MS = 1000 * 1000,
    NS_PER_SECOND = 1000 * NS_PER_MS,
};

bool allowance_spend(connection *self, size_t requests, rpc_error *error)
{
    size_t rate = connection_settings(self)->max_player_rate;
    uint64_t now = uv_now(&self->owner->loop) * NS_PER_MS;
    self->paid_off_ns = size_max(self->paid_off_ns, now) + requests * NS_PER_SECOND / rate;
    return self->paid_off_ns - now <= NS_PER_SECOND ||
           rpc_fail(error, RPC_LIMIT,
                    "a player is past the limit of %zu requests a second (--max-player-rate)",
                    rate);
}
