/* Sizes and seeds that a longer trial sets from outside. */
#ifndef TESTS_SUPPORT_ENVIRONMENT_H
#define TESTS_SUPPORT_ENVIRONMENT_H

#include <stdlib.h>

static inline size_t from_environment(const char *variable, size_t fallback)
{
    const char *text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : fallback;
}

#endif
