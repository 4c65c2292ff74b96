/* subscribe, observe and unsubscribe. */
#include <inttypes.h>

#include "server/live/observer.h"
#include "server/methods/methods.h"

bool handle_subscribe(rpc_call *call)
{
    return rpc_fail(&call->error, RPC_UNKNOWN_METHOD, "subscribe is not built yet");
}

bool handle_observe(rpc_call *call)
{
    uint64_t subscription;
    if (!observer_start(call, rpc_arg(call, "names"), &subscription))
        return false;
    json_count_member(call->out, "subscription", subscription);
    return true;
}

bool handle_unsubscribe(rpc_call *call)
{
    uint64_t subscription = rpc_arg_count(call, "subscription", 0);
    return observer_end(call->host, subscription) ||
           rpc_fail(&call->error, RPC_NOT_FOUND, "this connection has no subscription %" PRIu64,
                    subscription);
}
