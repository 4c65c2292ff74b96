/* Trees come from the protocol's own strict reader, so whatever a test reads is also checked for
 * invalid UTF-8, repeated keys and malformed numbers. */
#include "tests/protocol/support/pattern.h"

#include <stdlib.h>

#include "protocol/json_write.h"

typedef struct {
    bool more_members;
    bool any_order;
} leeway;

const cJSON *parsed(const char *text, size_t length)
{
    json_init();
    rpc_error error = {.memory = test_memory()};
    const cJSON *tree = json_parse(text, length, CJSON_NESTING_LIMIT, &error);
    cr_assert(tree && !error.kind && json_check(tree, &error), "%s: %.*s", error.message,
              (int)size_min(length, 2000), text);
    return tree;
}

const char *printed(const cJSON *value)
{
    if (!value)
        return "nothing";
    ecs_buffer out = {0};
    json_tree(&out, value);
    return text_take(&out);
}

static const cJSON *step_into(const cJSON *value, const char *step)
{
    if (value->type != cJSON_Array)
        return json_member(value, step);
    return cJSON_GetArrayItem(value, (int)strtol(step, NULL, 10));
}

const cJSON *find(const cJSON *value, const char *path)
{
    for (char *rest = format("%s", path); value && rest;)
        value = step_into(value, strsep(&rest, "."));
    return value;
}

const cJSON *at(const cJSON *value, const char *path)
{
    const cJSON *found = find(value, path);
    if (!found)
        cr_assert_fail("no %s in %.2000s", path, printed(value));
    return found;
}

const char *text_at(const cJSON *value, const char *path)
{
    const cJSON *found = at(value, path);
    cr_assert(cJSON_IsString(found), "%s is not a string", path);
    return cJSON_GetStringValue(found);
}

long long number_at(const cJSON *value, const char *path)
{
    const cJSON *found = at(value, path);
    cr_assert(cJSON_IsNumber(found), "%s is not a number", path);
    return (long long)cJSON_GetNumberValue(found);
}

// NOLINTBEGIN(misc-no-recursion): the reader bounds the nesting
static bool matches(const cJSON *value, const cJSON *pattern, leeway allowed);

static bool members_match(const cJSON *object, const cJSON *pattern, leeway allowed)
{
    for (const cJSON *wanted = pattern->child; wanted; wanted = wanted->next) {
        if (!matches(json_member(object, wanted->string), wanted, allowed))
            return false;
    }
    return allowed.more_members || json_length(object) == json_length(pattern);
}

static size_t count_matches(const cJSON *array, const cJSON *pattern, leeway allowed)
{
    size_t count = 0;
    for (const cJSON *item = array->child; item; item = item->next)
        count += matches(item, pattern, allowed);
    return count;
}

static bool items_match(const cJSON *array, const cJSON *pattern, leeway allowed)
{
    const cJSON *item = array->child;
    const cJSON *wanted = pattern->child;
    for (; item && wanted; item = item->next, wanted = wanted->next) {
        bool is_there = allowed.any_order ? count_matches(array, wanted, allowed) ==
                                                count_matches(pattern, wanted, allowed)
                                          : matches(item, wanted, allowed);
        if (!is_there)
            return false;
    }
    return !item && !wanted;
}

static bool matches(const cJSON *value, const cJSON *pattern, leeway allowed)
{
    if (!value || value->type != pattern->type)
        return false;
    switch (pattern->type) {
    case cJSON_Object:
        return members_match(value, pattern, allowed);
    case cJSON_Array:
        return items_match(value, pattern, allowed);
    case cJSON_String:
        return strcmp(value->valuestring, pattern->valuestring) == 0;
    default:
        return value->valuedouble == pattern->valuedouble;
    }
}
// NOLINTEND(misc-no-recursion)

static void assert_matches(const cJSON *value, const char *pattern, leeway allowed)
{
    pattern = requote(pattern);
    if (!matches(value, parsed(pattern, strlen(pattern)), allowed))
        cr_assert_fail("expected %.2000s\n but got %.2000s", pattern, printed(value));
}

void assert_is(const cJSON *value, const char *pattern, ...)
{
    assert_matches(value, FORMATTED(pattern), (leeway){0});
}

void assert_has(const cJSON *value, const char *pattern, ...)
{
    assert_matches(value, FORMATTED(pattern), (leeway){.more_members = true});
}

void assert_has_unordered(const cJSON *value, const char *pattern, ...)
{
    assert_matches(value, FORMATTED(pattern), (leeway){.more_members = true, .any_order = true});
}
