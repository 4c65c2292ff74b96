/* What a token allows, and until when: the claims that are read from one, and written into one. */
#ifndef SERVER_ACCESS_GRANT_H
#define SERVER_ACCESS_GRANT_H

#include "ecs/base/buffer.h"
#include "protocol/method.h"
#include "server/base/clock.h"

/* A plain value, so that keeping one cannot fail. All zeroes is a stranger's. */
typedef struct {
    rpc_role role;
    char room[ECS_MAX_NAME + 1];    /* empty for all */
    char subject[ECS_MAX_NAME + 1]; /* or empty */
    uint64_t expires_ms;            /* since 1970; or 0 for never */
} access_grant;

/* Judges a token, which is the admin token or a JWT signed with it. Fails with RPC_UNAUTHORIZED, or
 * for lack of memory, leaving `grant` as it was. */
ECS_NODISCARD bool grant_read(access_grant *grant, const char *token, const char *admin_token,
                              rpc_error *error);

/* Whether the two differ in nothing but their expiry. */
bool grant_is_renewal(const access_grant *old, const access_grant *fresh);

static inline bool grant_has_expired(const access_grant *grant)
{
    return grant->expires_ms && wall_clock_ms() >= grant->expires_ms;
}

/* The one room that it allows, which lives as long as the grant; or NULL for all. */
static inline const char *grant_scope(const access_grant *grant)
{
    return *grant->room ? grant->room : NULL;
}

/* What a new token is to say. Its texts are borrowed. */
typedef struct {
    rpc_role role;
    const char *room;    /* a name, or "*" */
    const char *subject; /* or NULL */
    uint64_t expires_at; /* in seconds since 1970 */
} access_claims;

/* The `expires_at` of a token that this grant's holder issues for `ttl` seconds. It is never later
 * than the issuer's own. */
uint64_t grant_bound_expiry(const access_grant *issuer, uint64_t ttl);

/* Appends the bare token, which needs no escaping in JSON. If it fails it appends nothing. */
ECS_NODISCARD bool grant_issue(ecs_buffer *out, const access_claims *claims,
                               const char *admin_token);

#endif
