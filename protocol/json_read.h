/* Strict JSON reading. cJSON builds the tree, but for integers and lists of them; this refuses, in
 * one place, all that cJSON would let through or silently alter. */
#ifndef PROTOCOL_JSON_READ_H
#define PROTOCOL_JSON_READ_H

#include <cJSON.h>
#include <string.h>

#include "protocol/error.h"

#define JSON_EXACT_INTEGER 9007199254740991.0 /* 2^53 - 1 */

/* Routes all of cJSON's allocation to the arena of the json_parse() in progress. Call it once,
 * before there are threads; after it, never build or delete a tree through cJSON itself. */
void json_init(void);

/* The tree lives in the error's arena. An integer too long for a double also keeps its text, in
 * `valuestring`. Gives NULL with an error, except that a fault inside a string gives both a tree
 * and an error, so that a reply can still carry the request's id. */
cJSON *json_parse(const char *text, size_t length, size_t max_nesting, rpc_error *error);

/* Refuses repeated keys and numbers that are not finite, anywhere within a value. */
ECS_NODISCARD bool json_check(const cJSON *value, rpc_error *error);

/* Whether two values with no repeated keys are the same, but for the order of their members.
 * cJSON_Compare() takes close numbers for equal, and twice as long for each level of nesting. */
bool json_equal(const cJSON *a, const cJSON *b);

/* Takes a byte-order mark and white space off the ends of a line or file, as people save them. */
const char *text_trim(const char *text, size_t *length);

/* "a string", "an object" and so on. */
const char *json_type_phrase(const cJSON *value);

static inline bool json_key_is(const cJSON *member, const char *key)
{
    return is_same_word(member->string, key);
}

/* The member with exactly this key, or NULL; also if `object` is NULL or no object. */
static inline const cJSON *json_member(const cJSON *object, const char *key)
{
    const cJSON *member = object && object->type == cJSON_Object ? object->child : NULL;
    while (member && !json_key_is(member, key))
        member = member->next;
    return member;
}

static inline size_t json_length(const cJSON *container)
{
    size_t length = 0;
    for (const cJSON *item = container ? container->child : NULL; item; item = item->next)
        length++;
    return length;
}

static inline bool json_is_bool(const cJSON *value)
{
    return value->type == cJSON_True || value->type == cJSON_False;
}

/* Whether it is a whole number from `least` to `most`, which are within ±2^53. */
static inline bool json_is_integer(const cJSON *value, double least, double most)
{
    double number = value->valuedouble;
    return value->type == cJSON_Number && number >= least && number <= most &&
           (double)(int64_t)number == number;
}

#endif
