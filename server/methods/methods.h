/* The daemon's side of the method table: the methods that are about connections and rooms.
 *
 * A handler writes a result and cannot wait. Whatever has to happen first, on another worker, on
 * the disk or over many turns, is the method's prelude. A call's host is its connection. */
#ifndef SERVER_METHODS_METHODS_H
#define SERVER_METHODS_METHODS_H

#include "server/access/grant.h"
#include "server/net/hosting.h"
#include "server/room/room.h"

extern const hosting hosted_methods;

/* Sends the connection's errand to a worker. Once it is back, this gives its outcome instead. */
control_outcome run_errand(connection *caller, worker *site, void (*work)(errand *self),
                           const cJSON *params, const rpc_error **refusal);

/* A blank error for a prelude to refuse with. It lasts until the request is answered. */
rpc_error *prelude_error(connection *caller);

static inline room *room_of(const rpc_call *call)
{
    return ((connection *)call->host)->room;
}

/* push.c */
bool handle_subscribe(rpc_call *call);
bool handle_observe(rpc_call *call);
bool handle_unsubscribe(rpc_call *call);

/* session.c */
control_outcome prepare_auth(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_auth(rpc_call *call);
control_outcome prepare_join(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_join(rpc_call *call);
bool handle_leave(rpc_call *call);

/* tokens.c */
bool handle_token_create(rpc_call *call);

/* For the methods that issue a token. The second appends "token" and "exp", which it sets from the
 * call's "ttl". */
ECS_NODISCARD bool check_ttl(const cJSON *params, rpc_error *error);
ECS_NODISCARD bool issue_token(rpc_call *call, access_claims claims);

/* game.c */
bool handle_call(rpc_call *call);
bool handle_reload(rpc_call *call);

/* match.c */
control_outcome prepare_match(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_match(rpc_call *call);

/* rooms.c */
void create_room_to_join(errand *self);
control_outcome prepare_create(connection *caller, const cJSON *params, const rpc_error **refusal);
control_outcome prepare_delete(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_list(rpc_call *call);
bool handle_info(rpc_call *call);

/* time.c */
control_outcome answer_in_tick(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_configure(rpc_call *call);
bool handle_pause(rpc_call *call);
bool handle_resume(rpc_call *call);
control_outcome prepare_step(connection *caller, const cJSON *params, const rpc_error **refusal);
bool handle_step(rpc_call *call);

/* snapshots.c */
control_outcome prepare_snapshot(connection *caller, const cJSON *params,
                                 const rpc_error **refusal);
bool handle_snapshot(rpc_call *call);
bool handle_snapshots(rpc_call *call);
bool handle_snapshot_delete(rpc_call *call);

#endif
