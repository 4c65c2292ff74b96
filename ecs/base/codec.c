#include "ecs/base/codec.h"

enum {
    MORE_FOLLOWS = 0x80,
};

SIDE_PATH static void encode_any_number(ecs_buffer *out, uint64_t number)
{
    size_t size = (size_t)(63 - __builtin_clzll(number | 1)) / 7 + 1;
    char *at = buffer_reserve(out, size);
    if (!at)
        return;
    for (; number >= MORE_FOLLOWS; number >>= 7)
        *at++ = (char)(number | MORE_FOLLOWS);
    *at = (char)number;
    out->size += size;
}

/* Most numbers take at most four bytes, but no branch could predict how many. */
void encode_number(ecs_buffer *out, uint64_t number)
{
    size_t start = out->size;
    if (number >> 28 || out->capacity - start < sizeof(uint32_t) || out->limit) {
        encode_any_number(out, number);
        return;
    }
    uint32_t low = (uint32_t)number;
    int extra = (low >= 1U << 7) + (low >= 1U << 14) + (low >= 1U << 21);
    uint32_t bytes = (low & 0x7f) | (low << 1 & 0x7f00) | (low << 2 & 0x7f0000) |
                     (low << 3 & 0x7f000000) | 0x808080U >> (24 - 8 * extra);
    memcpy(out->data + start, &bytes, sizeof bytes);
    out->size = start + 1 + (size_t)extra;
}

/* Steps forwards are the even numbers, and steps backwards the odd ones. */
void encode_step(ecs_buffer *out, uint64_t from, uint64_t to)
{
    uint64_t step = to - from;
    encode_number(out, step << 1 ^ -(step >> 63));
}

void encode_bytes(ecs_buffer *out, const void *bytes, size_t size)
{
    encode_number(out, size);
    buffer_append(out, bytes, size);
}

void encode_text(ecs_buffer *out, const char *text)
{
    encode_bytes(out, text, text ? strlen(text) + 1 : 0);
}

void decode_fail(decoder *in)
{
    in->failed = true;
    in->left = 0;
}

uint64_t decode_number(decoder *in, uint64_t most)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && in->left > 0; shift += 7) {
        uint8_t byte = (uint8_t)*in->at++;
        in->left--;
        uint64_t digit = byte & (MORE_FOLLOWS - 1);
        number |= digit << shift;
        if (number > most || number >> shift != digit)
            break;
        if (byte < MORE_FOLLOWS)
            return number;
    }
    decode_fail(in);
    return 0;
}

uint64_t decode_step(decoder *in, uint64_t from)
{
    uint64_t folded = decode_number(in, UINT64_MAX);
    return from + (folded >> 1 ^ -(folded & 1));
}

size_t decode_count(decoder *in)
{
    return decode_number(in, in->left);
}

const char *decode_raw(decoder *in, size_t size)
{
    if (in->failed || size > in->left) {
        decode_fail(in);
        return NULL;
    }
    const char *bytes = in->at;
    in->at += size;
    in->left -= size;
    return bytes;
}

const char *decode_bytes(decoder *in, size_t *size)
{
    *size = decode_count(in);
    return decode_raw(in, *size);
}

const char *decode_text(decoder *in)
{
    size_t size;
    const char *text = decode_bytes(in, &size);
    if (!text || size == 0)
        return NULL;
    if (memchr(text, '\0', size) == text + size - 1)
        return text;
    decode_fail(in);
    return NULL;
}

const char *decode_name(decoder *in)
{
    const char *text = decode_text(in);
    if (text)
        return text;
    decode_fail(in);
    return "";
}
