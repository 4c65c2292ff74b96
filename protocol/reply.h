/* The envelopes of what the server sends. Each message is one line, newline included; a transport
 * that frames otherwise splits at the newlines. */
#ifndef PROTOCOL_REPLY_H
#define PROTOCOL_REPLY_H

#include "protocol/json_read.h"

/* One response, without a newline, as it may be a member of a batch. A NULL id is written as null.
 * A result's members go between its beginning and its end. */
void rpc_result_begin(ecs_buffer *out, const cJSON *id);
void rpc_result_end(ecs_buffer *out);
void rpc_failure_write(ecs_buffer *out, const cJSON *id, const rpc_error *error);

/* A whole line. The params go between its beginning and its end. */
void rpc_notification_begin(ecs_buffer *out, const char *method);
void rpc_notification_end(ecs_buffer *out);
void rpc_warning_write(ecs_buffer *out, const rpc_error *error);

/* Writes lines of replies again with `error` in the place of each result. Uses its arena. */
void rpc_replies_revoke(ecs_buffer *out, const char *lines, size_t size, const rpc_error *error);

#endif
