/* Reading a client's message: one request or a batch, each checked against the method table. What
 * is wrong with a request is kept with it, to be answered in its turn. */
#ifndef PROTOCOL_MESSAGE_H
#define PROTOCOL_MESSAGE_H

#include "protocol/method.h"

enum {
    RPC_LARGEST_BATCH = 250000, /* so that even its errors fit in a reply */
};

typedef struct {
    const cJSON *id; /* NULL if it has none, or none that can be read */
    const rpc_method *method;
    const cJSON *params;
    const rpc_error *fault; /* if set, the answer; `method` may then be NULL */
    bool wants_reply;
} rpc_request;

typedef struct {
    bool is_batch;
    bool is_awaited;   /* some request wants a reply */
    rpc_effect effect; /* the strongest among its sound requests */
    size_t count;
    rpc_request requests[];
} rpc_message;

typedef struct {
    rpc_role role;
    bool has_room;
    size_t max_nesting;
    const char *scope;  /* the one room that its token allows, or NULL for all */
    bool has_no_stream; /* nothing lasts beyond the reply to this message */
} rpc_caller;

/* The message lives in `memory`, and does not point into `text`. NULL only without memory. */
const rpc_message *rpc_message_read(arena *memory, const char *text, size_t length,
                                    const rpc_caller *caller);

/* Stands in for a message that is refused whole, or for NULL if none could be read. It is awaited,
 * has the id of a lone request, and lives in the error's arena. NULL only without memory. */
rpc_message *rpc_message_refuse(const rpc_message *refused, const rpc_error *error);

/* Whether a token that is limited to `scope`, unless that is NULL, allows a room. */
ECS_NODISCARD bool rpc_check_scope(const char *scope, const char *room, rpc_error *error);

#endif
