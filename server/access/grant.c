#include "server/access/grant.h"

#include "protocol/json_write.h"
#include "protocol/role.h"
#include "server/access/jwt.h"
#include "server/access/token.h"

#define AUDIENCE "ecsd"
#define END_OF_TIME 253402300799.0 /* the last second of the year 9999 */

static bool read_text(const cJSON *claims, const char *name, char text[ECS_MAX_NAME + 1],
                      rpc_error *error)
{
    const char *value = cJSON_GetStringValue(json_member(claims, name));
    if (!value || !*value || strlen(value) > ECS_MAX_NAME)
        return rpc_fail(error, RPC_UNAUTHORIZED,
                        "the token needs the claim \"%s\": a string of 1 to %d bytes", name,
                        ECS_MAX_NAME);
    memcpy(text, value, strlen(value) + 1);
    return true;
}

static bool read_role(const cJSON *claims, rpc_role *role, rpc_error *error)
{
    const char *name = cJSON_GetStringValue(json_member(claims, "role"));
    *role = name ? rpc_role_named(name) : RPC_STRANGER;
    return *role != RPC_STRANGER ||
           rpc_fail(error, RPC_UNAUTHORIZED,
                    "the token needs the claim \"role\": player, reader, writer or admin");
}

static bool read_time(const cJSON *claims, const char *name, uint64_t *ms, rpc_error *error)
{
    const cJSON *claim = json_member(claims, name);
    if (!cJSON_IsNumber(claim))
        return rpc_fail(error, RPC_UNAUTHORIZED,
                        "the token needs the claim \"%s\" to be a number of seconds since 1970",
                        name);
    double seconds = claim->valuedouble < END_OF_TIME ? claim->valuedouble : END_OF_TIME;
    *ms = seconds > 0 ? (uint64_t)(seconds * MS_PER_SECOND) : 0;
    return true;
}

static bool read_lifetime(const cJSON *claims, uint64_t *expires_ms, rpc_error *error)
{
    uint64_t begins_ms = 0;
    if (!read_time(claims, "exp", expires_ms, error) ||
        (json_member(claims, "nbf") && !read_time(claims, "nbf", &begins_ms, error)))
        return false;
    uint64_t now = wall_clock_ms();
    if (now < begins_ms)
        return rpc_fail(error, RPC_UNAUTHORIZED, "the token's \"nbf\" is still to come");
    return now < *expires_ms || rpc_fail(error, RPC_UNAUTHORIZED, "the token has expired");
}

static bool is_our_audience(const cJSON *name)
{
    return cJSON_IsString(name) && strcmp(name->valuestring, AUDIENCE) == 0;
}

/* Another service may share the secret, and its tokens are not for us (RFC 7519, section 4.1.3). */
static bool check_audience(const cJSON *claims, rpc_error *error)
{
    const cJSON *claim = json_member(claims, "aud");
    const cJSON *listed = cJSON_IsArray(claim) ? claim->child : NULL;
    while (listed && !is_our_audience(listed))
        listed = listed->next;
    return !claim || listed || is_our_audience(claim) ||
           rpc_fail(error, RPC_UNAUTHORIZED,
                    "the token is meant for others: its \"aud\" must name \"" AUDIENCE
                    "\", or be left out");
}

static bool read_room(const cJSON *claims, access_grant *grant, rpc_error *error)
{
    if (!read_text(claims, "room", grant->room, error))
        return false;
    if (strcmp(grant->room, "*") == 0)
        *grant->room = '\0';
    return true;
}

static bool read_subject(const cJSON *claims, access_grant *grant, rpc_error *error)
{
    bool needs_none = grant->role != RPC_PLAYER && !json_member(claims, "sub");
    return needs_none || read_text(claims, "sub", grant->subject, error);
}

static bool read_jwt(const char *token, const char *secret, access_grant *grant, rpc_error *error)
{
    const cJSON *claims = jwt_read(token, secret, error);
    return claims && check_audience(claims, error) && read_role(claims, &grant->role, error) &&
           read_room(claims, grant, error) && read_lifetime(claims, &grant->expires_ms, error) &&
           read_subject(claims, grant, error);
}

bool grant_read(access_grant *grant, const char *token, const char *admin_token, rpc_error *error)
{
    access_grant found = {0};
    if (token_matches(admin_token, token))
        found.role = RPC_ADMIN;
    else if (!read_jwt(token, admin_token, &found, error))
        return false;
    *grant = found;
    return true;
}

bool grant_is_renewal(const access_grant *old, const access_grant *fresh)
{
    return old->role == fresh->role && strcmp(old->room, fresh->room) == 0 &&
           strcmp(old->subject, fresh->subject) == 0;
}

uint64_t grant_bound_expiry(const access_grant *issuer, uint64_t ttl)
{
    uint64_t latest =
        issuer->expires_ms ? issuer->expires_ms / MS_PER_SECOND : (uint64_t)END_OF_TIME;
    uint64_t next_second = (wall_clock_ms() + MS_PER_SECOND - 1) / MS_PER_SECOND;
    return size_min(next_second + ttl, latest);
}

bool grant_issue(ecs_buffer *out, const access_claims *claims, const char *admin_token)
{
    ecs_buffer json = {0};
    buffer_append_byte(&json, '{');
    json_text_member(&json, "role", rpc_role_name(claims->role));
    json_text_member(&json, "room", claims->room);
    if (claims->subject)
        json_text_member(&json, "sub", claims->subject);
    json_count_member(&json, "exp", claims->expires_at);
    json_close(&json, '}');
    bool is_issued = !json.failed && jwt_write(out, admin_token, json.data, json.size);
    ecs_buffer_clear(&json);
    return is_issued;
}
