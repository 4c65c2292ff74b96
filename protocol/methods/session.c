/* The methods that concern a connection. All but ping are the host's to implement. */
#include "protocol/methods/methods.h"

static bool handle_ping(rpc_call *call)
{
    (void)call;
    return true;
}

const rpc_method rpc_ping = {
    .name = "ping",
    .summary = "Do nothing, and answer.",
    .params = RPC_NO_PARAMS,
    .role = RPC_STRANGER,
    .effect = RPC_READ,
    .is_roomless = true,
    .handler = handle_ping,
};

const rpc_method rpc_auth = {
    .name = "auth",
    .summary = "Present a token.",
    .params = RPC_PARAMS({"token", RPC_STRING, "The admin token.", .required = true}),
    .role = RPC_STRANGER,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_AUTH,
};

const rpc_method rpc_join = {
    .name = "join",
    .summary = "Work in a room from now on, leaving any other.",
    .params = RPC_PARAMS({"room", RPC_STRING, "The room's name.", .required = true},
                         {"create", RPC_BOOL, "Create the room if there is none."}),
    .role = RPC_PLAYER,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_JOIN,
};

const rpc_method rpc_leave = {
    .name = "leave",
    .summary = "Leave the room, ending this connection's subscriptions.",
    .params = RPC_NO_PARAMS,
    .role = RPC_PLAYER,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_LEAVE,
};

const rpc_method rpc_observe = {
    .name = "observe",
    .summary = "Receive each tick's net change as an events notification.",
    .params = RPC_PARAMS(
        {"names", RPC_STRINGS, "Only these components and relations, and no spawns or deletes."}),
    .role = RPC_READER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_OBSERVE,
};

const rpc_method rpc_unsubscribe = {
    .name = "unsubscribe",
    .summary = "End a subscription.",
    .params = RPC_PARAMS({"subscription", RPC_COUNT, "What observe gave.", .required = true}),
    .role = RPC_PLAYER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_UNSUBSCRIBE,
};
