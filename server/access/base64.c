#include "server/access/base64.h"

#include <ctype.h>
#include <openssl/evp.h>

enum {
    GROUP_BYTES = 3,
    GROUP_LENGTH = 4, /* of their text */
};

static void replace(char *text, size_t length, char from, char to)
{
    for (char *at = text; (at = memchr(at, from, length - (size_t)(at - text)));)
        *at++ = to;
}

void base64url_append(ecs_buffer *out, const void *bytes, size_t size)
{
    size_t length = (size * GROUP_LENGTH + GROUP_BYTES - 1) / GROUP_BYTES;
    /* libcrypto also writes the padding and a terminator. */
    char *text = buffer_reserve(out, size_align(length, GROUP_LENGTH) + 1);
    if (!text)
        return;
    EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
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
    return length % GROUP_LENGTH != 1;
}

bool base64url_decode(ecs_buffer *out, const char *text, size_t length)
{
    if (!is_well_formed(text, length))
        return false;
    for (size_t done = 0; done < length; done += GROUP_LENGTH) {
        char group[GROUP_LENGTH] = {'=', '=', '=', '='};
        size_t digits = size_min(length - done, GROUP_LENGTH);
        memcpy(group, text + done, digits);
        replace(group, digits, '-', '+');
        replace(group, digits, '_', '/');
        unsigned char bytes[GROUP_BYTES];
        if (EVP_DecodeBlock(bytes, (const unsigned char *)group, GROUP_LENGTH) < 0)
            return false;
        buffer_append(out, bytes, digits - 1);
    }
    return true;
}
