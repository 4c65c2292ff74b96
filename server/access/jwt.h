/* JSON Web Tokens, signed with HS256 and no other algorithm (RFC 7515 and RFC 7519). What their
 * claims mean is for grant.h. */
#ifndef SERVER_ACCESS_JWT_H
#define SERVER_ACCESS_JWT_H

#include "ecs/base/buffer.h"
#include "protocol/json_read.h"

/* Appends the bare token, which needs no escaping in JSON. If it fails it appends nothing. */
ECS_NODISCARD bool jwt_write(ecs_buffer *out, const char *secret, const char *claims, size_t size);

/* Gives the object of claims, which lives in the error's arena; or NULL with an error. Nothing in a
 * token is decoded until its signature has been found good. */
const cJSON *jwt_read(const char *token, const char *secret, rpc_error *error);

#endif
