/* Failure, memory, arguments and clocks for the benchmark programs. */
#include "bench/common/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t item_size)
{
    void *items = calloc(count, item_size);
    if (!items)
        fail("out of memory");
    return items;
}

uint64_t parse_number(const char *text, uint64_t least, uint64_t most)
{
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    bool is_digits = text[0] >= '0' && text[0] <= '9' && *end == '\0';
    if (!is_digits || errno || number < least || number > most)
        fail("\"%s\" is not a number from %" PRIu64 " to %" PRIu64, text, least, most);
    return number;
}

uint64_t clock_nanoseconds(clockid_t clock)
{
    struct timespec now;
    if (clock_gettime(clock, &now) != 0)
        fail("cannot read a clock: %s", strerror(errno));
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
