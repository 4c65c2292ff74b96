/* view.define and view.delete. */
#include "protocol/methods/methods.h"
#include "protocol/views.h"

static bool handle_define(rpc_call *call)
{
    const char *name = rpc_arg_text(call, "name");
    const char *query = rpc_arg_text(call, "query");
    if (!rpc_view_check(call))
        return false;
    const char *held = rpc_view_query(call->world, call->declared, name);
    if (held)
        return strcmp(held, query) == 0 ||
               rpc_fail(&call->error, RPC_CONFLICT,
                        "the view \"%s\" is already defined differently: delete it first", name);
    return rpc_view_store(call, name, query);
}

const rpc_method rpc_view_define = {
    .name = "view.define",
    .summary = "Name a query that players may subscribe to.",
    .params = RPC_PARAMS({"name", RPC_STRING, "The view's name.", .required = true},
                         {"query", RPC_STRING, "Its terms, in which $me is the subscriber's seat.",
                          .required = true}),
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .handler = handle_define,
};

static bool handle_delete(rpc_call *call)
{
    const char *name = rpc_arg_text(call, "name");
    return rpc_view_require(call, name) && rpc_view_store(call, name, NULL);
}

const rpc_method rpc_view_delete = {
    .name = "view.delete",
    .summary = "Forget a view. Its subscribers are left with no rows.",
    .params = RPC_PARAMS({"name", RPC_STRING, "The view's name.", .required = true}),
    .role = RPC_WRITER,
    .effect = RPC_WRITE,
    .frees_memory = true,
    .handler = handle_delete,
};
