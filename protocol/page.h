/* The bytes of a transfer, which cross the wire in pages of base64 (RFC 4648, section 4). */
#ifndef PROTOCOL_PAGE_H
#define PROTOCOL_PAGE_H

#include "ecs/base/buffer.h"
#include "protocol/json_read.h"

/* How many bytes go in a page, if its message may have this size. A page is copied on a loop, so it
 * is never large. */
size_t page_capacity(size_t longest_message);

/* Appends their base64, and ends it with a NUL that the buffer's size does not count. */
void page_encode(ecs_buffer *out, const char *bytes, size_t size);

/* Appends the bytes of an object's member "data", if it has one. */
ECS_NODISCARD bool page_read(const cJSON *holder, ecs_buffer *bytes, rpc_error *error);

#endif
