/* JSON Web Tokens, signed with HS256 and no other algorithm (RFC 7515 and RFC 7519). */
#ifndef SERVER_ACCESS_JWT_H
#define SERVER_ACCESS_JWT_H

#include "ecs/base/buffer.h"
#include "protocol/method.h"

typedef struct {
    rpc_role role;
    const char *room;    /* a name, or "*" */
    const char *subject; /* or NULL */
    uint64_t expires_at; /* in seconds since 1970 */
} access_claims;

/* Appends the bare token, which needs no escaping in JSON. If it fails it appends nothing. */
ECS_NODISCARD bool jwt_write(ecs_buffer *out, const char *secret, const access_claims *claims);

/* Gives the object of claims, in the error's arena, and leaves them to be judged. Nothing in a
 * token is decoded until its signature has been found good. */
const cJSON *jwt_read(const char *token, const char *secret, rpc_error *error);

#endif
