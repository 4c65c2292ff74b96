/* Every text lives in one arena, which is never cleared. */
#include "tests/protocol/support/text.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

arena *test_memory(void)
{
    static arena memory;
    return &memory;
}

static char *keep(const char *bytes, size_t length)
{
    char *text = arena_copy_text(test_memory(), length ? bytes : "", length);
    ECS_ASSERT(text);
    return text;
}

char *format_list(const char *pattern, va_list arguments)
{
    char *written;
    int length = vasprintf(&written, pattern, arguments);
    ECS_ASSERT(length >= 0);
    char *text = keep(written, (size_t)length);
    free(written);
    return text;
}

char *format(const char *pattern, ...)
{
    return FORMATTED(pattern);
}

char *repeat(const char *piece, size_t times)
{
    ecs_buffer pieces = {0};
    size_t length = strlen(piece);
    for (size_t i = 0; i < times; i++)
        buffer_append(&pieces, piece, length);
    return text_take(&pieces);
}

char *requote(const char *text)
{
    char *copy = keep(text, strlen(text));
    for (char *at = copy; *at; at++) {
        if (*at == '\'')
            *at = '"';
    }
    return copy;
}

char *text_take(ecs_buffer *buffer)
{
    cr_assert_not(buffer->failed);
    char *text = keep(buffer->data, buffer->size);
    ecs_buffer_clear(buffer);
    return text;
}

void assert_mentions(const char *text, const char *part)
{
    cr_assert_not_null(strstr(text, part), "\"%s\" is missing from: %.2000s", part, text);
}
