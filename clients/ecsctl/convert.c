/* Each type's notation. Only the param's type decides how a word is read, so a string that looks
 * like a number or like JSON stays a string. */
#include "clients/ecsctl/convert.h"

#include <stdlib.h>
#include <unistr.h>

#include "clients/ecsctl/scan.h"
#include "protocol/json_write.h"
#include "protocol/seed.h"

typedef bool (*converter)(ecs_buffer *out, const char *word, rpc_error *error);

static bool convert_text(ecs_buffer *out, const char *word, rpc_error *error)
{
    if (u8_check((const uint8_t *)word, strlen(word)))
        return rpc_fail(error, RPC_INVALID_PARAMS, "it is not valid UTF-8");
    json_text(out, word);
    return true;
}

/* It is written afresh, because a message takes one line and the word may have several. */
static bool convert_json(ecs_buffer *out, const char *word, rpc_error *error)
{
    size_t length = strlen(word);
    word = text_trim(word, &length);
    const cJSON *value = json_parse(word, length, CJSON_NESTING_LIMIT, error);
    if (!value || error->kind != RPC_NO_ERROR || !json_check(value, error))
        return rpc_fail(error, RPC_INVALID_PARAMS, "it is not valid JSON: %s", error->message);
    json_tree(out, value);
    return true;
}

/* A word that is not JSON passes as text, so that the check of params says what was wanted. */
static bool convert_scalar(ecs_buffer *out, const char *word, rpc_error *error)
{
    rpc_error ignored = {.memory = error->memory};
    return convert_json(out, word, &ignored) || convert_text(out, word, error);
}

/* No handle begins with a zero, so "007" is a name and cannot be mistaken for entity 7. */
static bool is_handle(const char *word)
{
    return word[0] >= '1' && word[0] <= '9' && word[strspn(word, "0123456789")] == '\0';
}

static bool convert_ref(ecs_buffer *out, const char *word, rpc_error *error)
{
    if (word[0] == '"')
        return convert_json(out, word, error);

    /* A query writes a handle as #42, and no name begins with that sign. */
    const char *digits = word + (word[0] == '#');
    if (!is_handle(digits))
        return convert_text(out, word, error);
    if (strtod(digits, NULL) > JSON_EXACT_INTEGER)
        return rpc_fail(error, RPC_INVALID_PARAMS,
                        "it is too large for a handle; a name is written '\"%.255s\"'", digits);
    buffer_append_text(out, digits);
    return true;
}

static bool convert_list(ecs_buffer *out, const char *word, converter convert_item,
                         bool has_brackets, rpc_error *error)
{
    if (word[0] == '[')
        return convert_json(out, word, error);

    buffer_append_byte(out, '[');
    for (const char *rest = word, *end = word; rest; rest = *end ? end + 1 : NULL) {
        end = has_brackets ? scan_to(rest, ",") : strchrnul(rest, ',');
        size_t length = (size_t)(end - rest);
        const char *start = text_trim(rest, &length);
        if (length == 0)
            return rpc_fail(error, RPC_INVALID_PARAMS, "the list has an empty item");
        const char *item = arena_copy_text(error->memory, start, length);
        if (!item)
            return rpc_fail(error, RPC_LIMIT, "out of memory");
        json_item(out);
        if (!convert_item(out, item, error))
            return false;
    }
    json_close(out, ']');
    return true;
}

static bool convert_texts(ecs_buffer *out, const char *word, rpc_error *error)
{
    return convert_list(out, word, convert_text, false, error);
}

static bool convert_refs(ecs_buffer *out, const char *word, rpc_error *error)
{
    return convert_list(out, word, convert_ref, false, error);
}

/* The commas within an expression are all inside brackets or quotes. */
static bool convert_expressions(ecs_buffer *out, const char *word, rpc_error *error)
{
    if (word[0] != '[' && !*scan_to(word, ","))
        return convert_text(out, word, error);
    return convert_list(out, word, convert_text, true, error);
}

static bool convert_seed(ecs_buffer *out, const char *word, rpc_error *error)
{
    return (rpc_seed_is_secret(word) ? convert_text : convert_scalar)(out, word, error);
}

typedef struct {
    converter convert;
    const char *placeholder;
} notation;

/* A switch, so that the compiler points here when the protocol gains a type. */
static notation notation_of(rpc_type type)
{
    switch (type) {
    case RPC_BOOL:
        return (notation){convert_scalar, "[true|false]"};
    case RPC_COUNT:
        return (notation){convert_scalar, "COUNT"};
    case RPC_NUMBER:
        return (notation){convert_scalar, "NUMBER"};
    case RPC_REF:
        return (notation){convert_ref, "REF"};
    case RPC_SEED:
        return (notation){convert_seed, "SEED"};
    case RPC_OBJECT:
        return (notation){convert_json, "'{JSON}'"};
    case RPC_ARRAY:
        return (notation){convert_json, "'[JSON]'"};
    case RPC_STRINGS:
        return (notation){convert_texts, "TEXT,..."};
    case RPC_EXPRESSIONS:
        return (notation){convert_expressions, "EXPR,..."};
    case RPC_REFS:
        return (notation){convert_refs, "REF,..."};
    case RPC_STRING:
    case RPC_CHOICE:
        break;
    }
    return (notation){convert_text, "TEXT"};
}

bool convert_word(ecs_buffer *out, const rpc_param *param, const char *word, rpc_error *error)
{
    return notation_of(param->type).convert(out, word, error) ||
           rpc_fail(error, error->kind, "\"%s\" cannot be '%.255s': %s", param->name, word,
                    error->message);
}

const char *convert_placeholder(rpc_type type)
{
    return notation_of(type).placeholder;
}
