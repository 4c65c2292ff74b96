/* Views: named queries, in which $me is the subscriber's seat. Those defined over the wire are
 * properties of the world, so they roll back and are stored with it. A script declares its own. */
#ifndef PROTOCOL_VIEWS_H
#define PROTOCOL_VIEWS_H

#include "protocol/call.h"

#define VIEW_SEAT_VARIABLE "me"

/* The query of a view, or NULL. It lasts until the world or the script next changes. */
const char *rpc_view_query(const ecs_world *world, const cJSON *declared, const char *name);

/* The same, but a missing view is an error that suggests the nearest name. */
const char *rpc_view_require(rpc_call *call, const char *name);

/* Checks the name and the query among the call's params. */
ECS_NODISCARD bool rpc_view_check(rpc_call *call);

/* A NULL query deletes the view. */
ECS_NODISCARD bool rpc_view_store(rpc_call *call, const char *name, const char *query);

/* Appends the member "views", if there are any. */
void rpc_views_describe(const rpc_call *call);

#endif
