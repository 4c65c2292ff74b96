#include "protocol/page.h"

#include <limits.h>
#include <openssl/evp.h>

enum {
    LARGEST_PAGE = 256 * 1024,
};

size_t page_capacity(size_t longest_message)
{
    return size_min(LARGEST_PAGE, longest_message / 4);
}

void page_encode(ecs_buffer *out, const char *bytes, size_t size)
{
    char *text = buffer_reserve(out, (size + 2) / 3 * 4 + 1);
    if (text)
        out->size +=
            (size_t)EVP_EncodeBlock((unsigned char *)text, (const unsigned char *)bytes, (int)size);
}

bool page_read(const cJSON *holder, ecs_buffer *bytes, rpc_error *error)
{
    const char *text = cJSON_GetStringValue(json_member(holder, "data"));
    size_t length = text ? strlen(text) : 0;
    if (length == 0)
        return true;
    char *space = buffer_reserve(bytes, length);
    if (!space)
        return rpc_fail_no_memory(error);

    /* libcrypto takes padding anywhere, decodes it as zeroes, and skips white space at the ends. */
    const char *padding = text + strcspn(text, "=");
    size_t padded = strlen(padding);
    bool is_sound =
        length <= INT_MAX && length % 4 == 0 && padded <= 2 && strspn(padding, "=") == padded &&
        EVP_DecodeBlock((unsigned char *)space, (const unsigned char *)text, (int)length) ==
            (int)(length / 4 * 3);
    if (!is_sound)
        return rpc_fail(error, RPC_INVALID_PARAMS, "\"data\" is not base64");
    bytes->size += length / 4 * 3 - padded;
    return true;
}
