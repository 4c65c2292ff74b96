/* Looking into JSON, and comparing it with patterns. A pattern is JSON in single quotes, formatted
 * as by printf(). Trees last until the test ends. */
#ifndef TESTS_PROTOCOL_SUPPORT_PATTERN_H
#define TESTS_PROTOCOL_SUPPORT_PATTERN_H

#include <criterion/criterion.h>

#include "protocol/json_read.h"
#include "tests/protocol/support/text.h"

/* Asserts that the text is strict JSON. */
const cJSON *parsed(const char *text, size_t length);
const char *printed(const cJSON *value);

/* A path is keys and positions joined by dots: "rows.0.entity". Only find() allows it to be
 * missing. */
const cJSON *find(const cJSON *value, const char *path);
const cJSON *at(const cJSON *value, const char *path);
const char *text_at(const cJSON *value, const char *path);

/* A handle, tick or count, in the type that "%lld" prints. */
long long number_at(const cJSON *value, const char *path);

/* The value equals the pattern, but for the order of members. */
PRINTF_LIKE(2) void assert_is(const cJSON *value, const char *pattern, ...);

/* As assert_is(), but an object at any depth may have more members than the pattern gives. */
PRINTF_LIKE(2) void assert_has(const cJSON *value, const char *pattern, ...);

/* As assert_has(), but the items of any array may come in any order. */
PRINTF_LIKE(2) void assert_has_unordered(const cJSON *value, const char *pattern, ...);

#endif
