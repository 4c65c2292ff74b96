/* subscribe, observe and unsubscribe. */
#include <inttypes.h>

#include "server/live/observer.h"
#include "server/live/subscription.h"
#include "server/methods/methods.h"

bool handle_subscribe(rpc_call *call)
{
    const connection *caller = call->host;
    delta_encoding encoding = (delta_encoding)rpc_arg_choice(call, "encoding", delta_encodings);
    if (caller->role == RPC_PLAYER && (rpc_arg(call, "query") || rpc_arg(call, "args")))
        return rpc_fail(&call->error, RPC_FORBIDDEN,
                        "a player may only subscribe to a view, and with no args");
    if (!rpc_args_exclude(call, "query", "view"))
        return false;
    if (!rpc_arg(call, "query") && !rpc_arg(call, "view"))
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "subscribe needs \"query\" or \"view\"");
    if (encoding == ENCODING_BINARY && caller->transport != TRANSPORT_WEBSOCKET)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "the binary encoding needs a WebSocket");
    return subscription_start(call, encoding);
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
    return observer_end(call->host, subscription) || subscription_end(call->host, subscription) ||
           rpc_fail(&call->error, RPC_NOT_FOUND, "this connection has no subscription %" PRIu64,
                    subscription);
}
