/* The base64 of URLs, with no padding (RFC 4648, section 5), on top of libcrypto's plain kind. */
#ifndef SERVER_ACCESS_BASE64_H
#define SERVER_ACCESS_BASE64_H

#include "ecs/base/buffer.h"

void base64url_append(ecs_buffer *out, const void *bytes, size_t size);

/* Appends the bytes that the text stands for; or gives false, if it is malformed. As with any
 * append, a lack of memory shows in `out`. */
ECS_NODISCARD bool base64url_decode(ecs_buffer *out, const char *text, size_t length);

#endif
