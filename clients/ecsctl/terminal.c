/* Escaping, measuring and indenting, each as one pass over text. */
#include "clients/ecsctl/terminal.h"

#include <stdio.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

static bool is_control(ucs4_t character)
{
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) || character == 0x2028 ||
           character == 0x2029 || uc_is_property_bidi_control(character);
}

void terminal_escape(ecs_buffer *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        ucs4_t character; /* U+FFFD if it is broken */
        int length = u8_mbtoucr(&character, (const uint8_t *)text, (size_t)(end - text));
        if (length < 0 || is_control(character)) {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u%04x", character);
            buffer_append_text(out, escape);
        } else {
            buffer_append(out, text, (size_t)length);
        }
        text += length < 0 ? 1 : length;
    }
}

size_t terminal_width(const char *text, size_t size)
{
    return size ? (size_t)u8_width((const uint8_t *)text, size, "UTF-8") : 0;
}

size_t terminal_fit(const char *text, size_t size, size_t columns)
{
    size_t kept = 0;
    while (kept < size) {
        ucs4_t character;
        size_t length = (size_t)u8_mbtouc(&character, (const uint8_t *)text + kept, size - kept);
        size_t width = terminal_width(text + kept, length);
        if (width > columns)
            break;
        columns -= width;
        kept += length;
    }
    return kept;
}

static bool is_opening(char byte)
{
    return byte == '{' || byte == '[';
}

static bool is_closing(char byte)
{
    return byte == '}' || byte == ']';
}

/* A string and an empty container are kept whole. Anything else goes a byte at a time. */
static size_t token_size(const char *token)
{
    if (token[0] != '"')
        return is_opening(token[0]) && is_closing(token[1]) ? 2 : 1;
    size_t size = 1;
    while (token[size] != '"')
        size += token[size] == '\\' ? 2 : 1;
    return size + 1;
}

static void break_line(ecs_buffer *out, size_t depth)
{
    buffer_append_byte(out, '\n');
    for (size_t i = 0; i < depth; i++)
        buffer_append_text(out, "  ");
}

void terminal_indent(ecs_buffer *out, const char *json, size_t size)
{
    size_t depth = 0;
    for (const char *end = json + size; json < end;) {
        if (is_closing(*json))
            break_line(out, --depth);
        size_t length = token_size(json);
        buffer_append(out, json, length);
        json += length;

        char last = json[-1];
        if (is_opening(last))
            break_line(out, ++depth);
        else if (last == ',')
            break_line(out, depth);
        else if (last == ':')
            buffer_append_byte(out, ' ');
    }
}
