#include "protocol/json_write.h"

#include <unistr.h>

SIDE_PATH char *json_grow(ecs_buffer *out, size_t most)
{
    size_t limit = out->limit; /* json_advance() holds what is really written to that */
    out->limit = 0;
    char *at = buffer_reserve(out, most);
    out->limit = limit;
    return at;
}

static void write_escape(ecs_buffer *out, unsigned char byte)
{
    static const char plain[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    static const char digits[] = "0123456789abcdef";
    const char *known = strchr(plain, byte);
    if (known)
        buffer_append(out, (char[]){'\\', letters[known - plain]}, 2);
    else
        buffer_append(out, (char[]){'\\', 'u', '0', '0', digits[byte >> 4], digits[byte & 15]}, 6);
}

SIDE_PATH void json_text(ecs_buffer *out, const char *text)
{
    buffer_append_byte(out, '"');
    for (const unsigned char *at = (const unsigned char *)text;; at++) {
        const unsigned char *start = at;
        while (*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        buffer_append(out, start, (size_t)(at - start));
        if (!*at)
            break;
        write_escape(out, *at);
    }
    buffer_append_byte(out, '"');
}

void json_repaired_member(ecs_buffer *out, const char *key, const char *text)
{
    json_key(out, key);
    size_t start = out->size;
    json_text(out, text);
    for (const uint8_t *broken;
         !out->failed &&
         (broken = u8_check((const uint8_t *)out->data + start, out->size - start));) {
        start = (size_t)((const char *)broken - out->data);
        memmove(out->data + start, broken + 1, --out->size - start);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the reader bounds the nesting
void json_tree(ecs_buffer *out, const cJSON *value)
{
    if (value->type == cJSON_Array || value->type == cJSON_Object) {
        bool is_object = value->type == cJSON_Object;
        buffer_append_byte(out, is_object ? '{' : '[');
        for (const cJSON *item = value->child; item; item = item->next) {
            if (is_object)
                json_text_key(out, item->string);
            else
                json_item(out);
            json_tree(out, item);
        }
        json_close(out, is_object ? '}' : ']');
    } else if (value->type == cJSON_String) {
        json_text(out, value->valuestring);
    } else if (value->type == cJSON_Number && value->valuestring) {
        buffer_append_text(out, value->valuestring);
    } else if (value->type == cJSON_Number) {
        json_double(out, value->valuedouble);
    } else if (value->type == cJSON_NULL) {
        buffer_append_text(out, "null");
    } else {
        json_bool(out, value->type == cJSON_True);
    }
}

bool json_entity_items(void *out, const ecs_entity *entities, size_t count)
{
    ecs_buffer *buffer = out;
    for (size_t i = 0; i < count; i++) {
        json_item(buffer);
        json_integer(buffer, (int64_t)entities[i]);
    }
    return !buffer->failed;
}
