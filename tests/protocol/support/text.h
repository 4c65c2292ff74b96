/* Texts that last until the test ends. Each test is a process of its own, so none is freed. */
#ifndef TESTS_PROTOCOL_SUPPORT_TEXT_H
#define TESTS_PROTOCOL_SUPPORT_TEXT_H

#include <stdarg.h>

#include "ecs/base/arena.h"
#include "ecs/base/buffer.h"

/* Within a printf-like function: its formatted text. */
#define FORMATTED(last_named)                                                                      \
    __extension__({                                                                                \
        va_list arguments;                                                                         \
        va_start(arguments, last_named);                                                           \
        char *formatted = format_list(last_named, arguments);                                      \
        va_end(arguments);                                                                         \
        formatted;                                                                                 \
    })

arena *test_memory(void);

PRINTF_LIKE(1) char *format(const char *pattern, ...);
__attribute__((format(printf, 1, 0))) char *format_list(const char *pattern, va_list arguments);

char *repeat(const char *piece, size_t times);

/* Turns single quotes into double ones, so that JSON in a C string needs no backslashes. */
char *requote(const char *text);

/* Moves a buffer's bytes into a text, and clears the buffer. */
char *text_take(ecs_buffer *buffer);

void assert_mentions(const char *text, const char *part);

#endif
