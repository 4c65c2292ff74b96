/* token.create, and the issuing of a token for any method. */
#include "protocol/role.h"
#include "server/base/name.h"
#include "server/methods/methods.h"

enum {
    DEFAULT_TTL_SECONDS = 3600,
};

bool check_ttl(const cJSON *params, rpc_error *error)
{
    const cJSON *ttl = json_member(params, "ttl");
    return !ttl || ttl->valuedouble > 0 ||
           rpc_fail(error, RPC_INVALID_PARAMS, "a token's \"ttl\" must be 1 or more");
}

bool issue_token(rpc_call *call, access_claims claims)
{
    const connection *caller = call->host;
    claims.expires_at =
        grant_bound_expiry(&caller->grant, rpc_arg_count(call, "ttl", DEFAULT_TTL_SECONDS));
    json_open_member(call->out, "token", '"');
    /* A reply that is past its limit is reported by the dispatcher. */
    if (!grant_issue(call->out, &claims, caller->owner->shared->token) && !call->out->failed)
        return rpc_fail_no_memory(&call->error);
    json_close(call->out, '"');
    json_count_member(call->out, "exp", claims.expires_at);
    return true;
}

static bool check_claims(const access_claims *claims, rpc_error *error)
{
    const char *subject = claims->subject;
    if (claims->role == RPC_PLAYER && !subject)
        return rpc_fail(error, RPC_INVALID_PARAMS, "a player's token needs \"subject\"");
    if (subject && (!*subject || strlen(subject) > ECS_MAX_NAME))
        return rpc_fail(error, RPC_INVALID_PARAMS, "a token's subject takes 1 to %d bytes",
                        ECS_MAX_NAME);
    return strcmp(claims->room, "*") == 0 || check_name("a room's name", claims->room, error);
}

bool handle_token_create(rpc_call *call)
{
    access_claims claims = {.role = rpc_role_named(rpc_arg_text(call, "role")),
                            .room = rpc_arg_text(call, "room"),
                            .subject = rpc_arg_text(call, "subject")};
    return check_ttl(call->params, &call->error) && check_claims(&claims, &call->error) &&
           issue_token(call, claims);
}
