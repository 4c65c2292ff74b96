/* The messages that a tick has emitted. They wait in one buffer, which a failed write cuts back,
 * until the tick is sure to stand. */
#ifndef PROTOCOL_EMIT_H
#define PROTOCOL_EMIT_H

#include "ecs/base/codec.h"
#include "protocol/call.h"

typedef struct {
    decoder members; /* "name" and "data", as JSON in an open object */
    bool is_for_all;
    decoder seats; /* if not, these */
} rpc_emitted;

/* `data` may be NULL. `to` is a ref, an array of refs, or NULL for the whole room. */
ECS_NODISCARD bool rpc_emit_append(rpc_call *call, const char *name, const cJSON *data,
                                   const cJSON *to);

/* Reads the next message of the buffer, or gives false at its end. */
bool rpc_emitted_next(decoder *messages, rpc_emitted *message);

/* `seat` is 0 for a connection that has none. */
bool rpc_emitted_is_for(const rpc_emitted *message, ecs_entity seat);

/* Appends the `message` notification. */
void rpc_emitted_write(ecs_buffer *out, const rpc_emitted *message, uint64_t tick);

#endif
