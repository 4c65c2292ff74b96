#include "server/access/base64.h"

#include <ctype.h>
#include <openssl/evp.h>

static void replace(char *text, size_t length, char old, char new)
{
    for (char *at = text; (at = memchr(at, old, length - (size_t)(at - text)));)
        *at++ = new;
}

void base64url_append(ecs_buffer *out, const void *bytes, size_t size)
{
    char *text = buffer_reserve(out, (size + 2) / 3 * 4 + 1);
    if (!text)
        return;
    EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
    size_t length = (size * 4 + 2) / 3;
    replace(text, length, '+', '-');
    replace(text, length, '/', '_');
    out->size += length;
}

static bool is_well_formed(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)text[i]) && text[i] != '-' && text[i] != '_')
            return false;
    }
    return length % 4 != 1;
}

const char *base64url_decode(arena *memory, const char *text, size_t *size)
{
    size_t padded_length = size_align(*size, 4);
    char *padded = arena_alloc(memory, padded_length);
    char *bytes = arena_alloc(memory, padded_length);
    if (!padded || !bytes || !is_well_formed(text, *size))
        return NULL;
    memset(padded, '=', padded_length);
    memcpy(padded, text, *size);
    replace(padded, *size, '-', '+');
    replace(padded, *size, '_', '/');
    *size = *size * 3 / 4;
    int status =
        EVP_DecodeBlock((unsigned char *)bytes, (unsigned char *)padded, (int)padded_length);
    return status < 0 ? NULL : bytes;
}
