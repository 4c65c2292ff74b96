/* The method table. Each method is described once, and that description drives dispatch, access
 * checks, the checking of params, clients' help and docs/methods.md. */
#ifndef PROTOCOL_METHOD_H
#define PROTOCOL_METHOD_H

#include "protocol/json_read.h"

typedef struct rpc_call rpc_call;

typedef enum {
    RPC_BOOL,
    RPC_COUNT, /* a whole number from 0 to 2^53 - 1 */
    RPC_NUMBER,
    RPC_STRING,
    RPC_CHOICE, /* one of the param's `choices` */
    RPC_REF,    /* an entity's handle or name */
    RPC_SEED,   /* a count, or a secret; see seed.h */
    RPC_OBJECT,
    RPC_ARRAY,
    RPC_STRINGS,     /* an array of strings */
    RPC_EXPRESSIONS, /* a string, or an array of them */
    RPC_REFS,        /* an array of refs */
} rpc_type;

typedef struct {
    const char *name; /* NULL ends a list of params */
    rpc_type type;
    const char *summary;
    bool required;
    bool takes_any;             /* of RPC_OBJECT: so will any other JSON */
    bool takes_one;             /* of RPC_REFS: a lone ref will do */
    const char *const *choices; /* ends with NULL */
} rpc_param;

/* Each role may do all that the ones before it may, except that a reader changes nothing. */
typedef enum {
    RPC_STRANGER,
    RPC_PLAYER,
    RPC_READER,
    RPC_WRITER,
    RPC_ADMIN,
} rpc_role;

typedef enum {
    RPC_READ,    /* runs at once, or behind its connection's queued writes */
    RPC_WRITE,   /* queued for the room's next tick, and atomic */
    RPC_CONTROL, /* runs between ticks, once its connection has nothing queued */
} rpc_effect;

/* The methods that are about connections and rooms. Whoever hosts the rooms implements them. */
typedef enum {
    RPC_NOT_HOSTED,
    RPC_HOST_AUTH,
    RPC_HOST_TOKEN_CREATE,
    RPC_HOST_JOIN,
    RPC_HOST_LEAVE,
    RPC_HOST_OBSERVE,
    RPC_HOST_SUBSCRIBE,
    RPC_HOST_UNSUBSCRIBE,
    RPC_HOST_CALL,
    RPC_HOST_ROOM_CREATE,
    RPC_HOST_ROOM_MATCH,
    RPC_HOST_ROOM_DELETE,
    RPC_HOST_ROOM_LIST,
    RPC_HOST_ROOM_INFO,
    RPC_HOST_ROOM_CONFIGURE,
    RPC_HOST_ROOM_RELOAD,
    RPC_HOST_ROOM_PAUSE,
    RPC_HOST_ROOM_RESUME,
    RPC_HOST_ROOM_STEP,
    RPC_HOST_ROOM_SNAPSHOT,
    RPC_HOST_ROOM_SNAPSHOTS,
    RPC_HOST_SNAPSHOT_DELETE,
    RPC_HOST_ROOM_RESTORE,
    RPC_HOST_ROOM_FORK,
    RPC_HOST_ROOM_DIFF,
    RPC_HOST_ROOM_HISTORY,
    RPC_HOST_WHY,
    RPC_HOST_ROOM_EXPORT,
    RPC_HOST_ROOM_IMPORT,
    RPC_HOST_DATABASE_BACKUP,
    RPC_HOST_TRANSFER_READ,
    RPC_HOST_TRANSFER_WRITE,
    RPC_HOST_TRANSFER_CANCEL,
    RPC_HOSTED_COUNT,
} rpc_hosted;

/* Sees only checked params. Appends its result's members to the call's output, or fails. */
typedef bool (*rpc_handler)(rpc_call *call);

typedef struct {
    const char *name;
    const char *summary;
    const rpc_param *params; /* in the order that a command line gives them */
    const char *result;      /* its members but for the tick, in Markdown; or NULL for none */
    rpc_role role;           /* the least that may call it */
    rpc_effect effect;
    bool is_roomless;  /* it needs no joined room, and its result has no tick */
    bool stands_alone; /* not in a batch or transaction; every RPC_CONTROL method does */
    bool frees_memory; /* so it may run in a room that is at its memory limit */
    rpc_handler handler;
    rpc_hosted hosted; /* where there is no handler */
} rpc_method;

#define RPC_PARAMS(...) ((const rpc_param[]){__VA_ARGS__, {0}})
#define RPC_NO_PARAMS ((const rpc_param[]){{0}})

/* Every method, ending with NULL. */
extern const rpc_method *const rpc_methods[];

static inline bool rpc_role_allows(rpc_role role, const rpc_method *method)
{
    return role >= method->role && !(role == RPC_READER && method->effect == RPC_WRITE);
}

static inline bool rpc_stands_alone(const rpc_method *method)
{
    return method->stands_alone || method->effect == RPC_CONTROL;
}

/* Its place in that list, where NULL has one too. */
size_t rpc_method_number(const rpc_method *method);

/* NULL if there is no such method. The second then has an error that suggests the nearest name. */
const rpc_method *rpc_method_named(const char *name);
const rpc_method *rpc_method_find(const char *name, rpc_error *error);

/* Checks an object, or NULL for none, against a list of params. `owner` names it in messages. */
ECS_NODISCARD bool rpc_check_params(const char *owner, const rpc_param *params, const cJSON *given,
                                    rpc_error *error);

/* The position of `text` among `choices`, or an error that lists them. */
ECS_NODISCARD bool rpc_choose(const char *what, const char *const *choices, const char *text,
                              size_t *position, rpc_error *error);

static inline bool rpc_is_ref(const cJSON *value)
{
    return value->type == cJSON_String || value->type == cJSON_Number;
}

#endif
