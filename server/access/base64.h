/* The base64 of URLs, with no padding (RFC 4648, section 5), on top of libcrypto's plain kind. */
#ifndef SERVER_ACCESS_BASE64_H
#define SERVER_ACCESS_BASE64_H

#include "ecs/base/arena.h"
#include "ecs/base/buffer.h"

void base64url_append(ecs_buffer *out, const void *bytes, size_t size);

/* Changes `size` from that of the text to that of the bytes. NULL if the text is malformed. */
const char *base64url_decode(arena *memory, const char *text, size_t *size);

#endif
