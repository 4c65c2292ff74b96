/* The names of the roles that a token can give. */
#ifndef PROTOCOL_ROLE_H
#define PROTOCOL_ROLE_H

#include "protocol/method.h"

/* From RPC_PLAYER up, ending with NULL. */
extern const char *const rpc_role_names[];

static inline const char *rpc_role_name(rpc_role role)
{
    ECS_ASSERT(role >= RPC_PLAYER);
    return rpc_role_names[role - RPC_PLAYER];
}

/* RPC_STRANGER if no role has this name. */
static inline rpc_role rpc_role_named(const char *name)
{
    rpc_role role = RPC_ADMIN;
    while (role > RPC_STRANGER && strcmp(rpc_role_name(role), name) != 0)
        role--;
    return role;
}

#endif
