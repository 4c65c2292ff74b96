#include "protocol/json_write.h"

#include <math.h>
#include <unistr.h>

#include "protocol/float_text.h"

void json_integer(ecs_buffer *out, int64_t number)
{
    char text[20];
    char *end = text + sizeof text;
    char *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--start = '-';
    buffer_append(out, start, (size_t)(end - start));
}

/* Writes what needs no float formatting. Below `exact`, the type holds every integer. */
static bool write_simple_number(ecs_buffer *out, double number, double exact)
{
    if (!isfinite(number))
        buffer_append_text(out, "null");
    else if (number == 0 && signbit(number))
        buffer_append_text(out, "-0.0"); /* some parsers read -0 as the integer 0 */
    else if (fabs(number) <= exact && (double)(int64_t)number == number)
        json_integer(out, (int64_t)number);
    else
        return false;
    return true;
}

void json_double(ecs_buffer *out, double number)
{
    char text[FLOAT_TEXT_SIZE];
    if (!write_simple_number(out, number, 0x1p53))
        buffer_append(out, text, (size_t)(double_text(text, number) - text));
}

void json_float(ecs_buffer *out, float number)
{
    char text[FLOAT_TEXT_SIZE];
    if (!write_simple_number(out, number, 0x1p24))
        buffer_append(out, text, (size_t)(float_text(text, number) - text));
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

void json_text(ecs_buffer *out, const char *text)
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
