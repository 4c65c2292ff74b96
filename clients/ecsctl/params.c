/* Decides which word belongs to which param. Reading each word is left to convert.c. */
#include "clients/ecsctl/params.h"

#include <ctype.h>

#include "clients/ecsctl/convert.h"
#include "ecs/base/array.h"
#include "protocol/json_write.h"

typedef struct {
    const rpc_method *method;
    const char *const *next_word;
    size_t param_count;
    const char **values;      /* one for each param, NULL until it is given */
    ARRAY(const char *) bare; /* these wait until it is known which params have been named */
    rpc_error *error;
} word_reader;

static bool fail_no_memory(rpc_error *error)
{
    return rpc_fail(error, RPC_LIMIT, "out of memory");
}

const rpc_param *params_named(const rpc_method *method, const char *typed, size_t length)
{
    for (const rpc_param *param = method->params; param->name; param++) {
        size_t same = 0;
        while (same < length && param->name[same] == (typed[same] == '-' ? '_' : typed[same]))
            same++;
        if (same == length && !param->name[same])
            return param;
    }
    return NULL;
}

/* Gives NULL with an error. */
static const rpc_param *find_param(const word_reader *in, const char *typed, size_t length)
{
    const rpc_param *param = params_named(in->method, typed, length);
    if (param)
        return param;
    char *name = arena_copy_text(in->error->memory, typed, length);
    if (!name) {
        fail_no_memory(in->error);
        return NULL;
    }
    /* The protocol's own check words the refusal, and suggests the nearest name. */
    cJSON unknown = {.type = cJSON_Object, .child = &(cJSON){.string = name}};
    bool is_accepted = rpc_check_params(in->method->name, in->method->params, &unknown, in->error);
    ECS_ASSERT(!is_accepted);
    return NULL;
}

/* The word after a param's name, or NULL. A boolean needs none. */
static const char *take_value(word_reader *in, const rpc_param *param)
{
    const char *word = *in->next_word;
    bool is_boolean = word && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0);
    if (param->type == RPC_BOOL && !is_boolean)
        return "true";
    in->next_word += word != NULL;
    return word;
}

static bool read_named(word_reader *in, const char *name)
{
    const char *equals = strchrnul(name, '=');
    const rpc_param *param = find_param(in, name, (size_t)(equals - name));
    if (!param)
        return false;
    const char **value = &in->values[param - in->method->params];
    if (*value)
        return rpc_fail(in->error, RPC_INVALID_PARAMS, "--%s is given twice", param->name);
    *value = *equals ? equals + 1 : take_value(in, param);
    return *value || rpc_fail(in->error, RPC_INVALID_PARAMS, "--%s needs a value", param->name);
}

static bool read_words(word_reader *in)
{
    bool may_name = true;
    while (*in->next_word) {
        const char *word = *in->next_word++;
        bool is_dashed = may_name && word[0] == '-';
        if (is_dashed && strcmp(word, "--") == 0) {
            may_name = false;
        } else if (is_dashed && word[1] == '-') {
            if (!read_named(in, word + 2))
                return false;
        } else if (is_dashed && isalpha((unsigned char)word[1])) {
            return rpc_fail(in->error, RPC_INVALID_PARAMS,
                            "options go before the method; if \"%.255s\" is a value, put -- "
                            "before it",
                            word);
        } else if (!ARRAY_PUSH(NULL, &in->bare, word)) {
            return fail_no_memory(in->error);
        }
    }
    return true;
}

const rpc_param *params_snapshot_for(const rpc_method *method, const rpc_param *tick)
{
    size_t length = strlen(tick->name);
    for (const rpc_param *param = method->params; param->name; param++) {
        if (strncmp(param->name, tick->name, length) == 0 &&
            strcmp(param->name + length, "_snapshot") == 0)
            return param;
    }
    return NULL;
}

static bool place_bare_words(word_reader *in)
{
    size_t placed = 0;
    for (size_t i = 0; i < in->param_count && placed < in->bare.count; i++) {
        const rpc_param *other = params_snapshot_for(in->method, &in->method->params[i]);
        const char **snapshot = other ? &in->values[other - in->method->params] : NULL;
        if (in->values[i] || (snapshot && *snapshot))
            continue;
        const char *word = in->bare.items[placed++];
        if (snapshot && word[strspn(word, "0123456789")])
            *snapshot = word;
        else
            in->values[i] = word;
    }
    return placed == in->bare.count ||
           rpc_fail(in->error, RPC_INVALID_PARAMS,
                    "%s has no parameter left for \"%.255s\"; see ecsctl help %s", in->method->name,
                    in->bare.items[placed], in->method->name);
}

static bool assign_words(word_reader *in)
{
    while (in->method->params[in->param_count].name)
        in->param_count++;
    size_t size = in->param_count * sizeof *in->values;
    in->values = arena_alloc(in->error->memory, size);
    if (!in->values)
        return fail_no_memory(in->error);
    memset(in->values, 0, size);
    return read_words(in) && place_bare_words(in);
}

static bool write_values(ecs_buffer *out, const word_reader *in)
{
    buffer_append_byte(out, '{');
    for (size_t i = 0; i < in->param_count; i++) {
        if (!in->values[i])
            continue;
        const rpc_param *param = &in->method->params[i];
        json_key(out, param->name);
        if (!convert_word(out, param, in->values[i], in->error))
            return false;
    }
    json_close(out, '}');
    return !out->failed || fail_no_memory(in->error);
}

const cJSON *params_from_words(const rpc_method *method, const char *const *words, rpc_error *error)
{
    word_reader in = {.method = method, .next_word = words, .error = error};
    ecs_buffer text = {0};
    const cJSON *params = NULL;
    if (assign_words(&in) && write_values(&text, &in))
        params = json_parse(text.data, text.size, CJSON_NESTING_LIMIT, error);
    ecs_buffer_clear(&text);
    ARRAY_CLEAR(NULL, &in.bare);
    return params && rpc_check_params(method->name, method->params, params, error) ? params : NULL;
}
