#include "protocol/method.h"

#include <stdio.h>

#include "ecs/base/spelling.h"
#include "protocol/methods/methods.h"
#include "protocol/seed.h"

#define RPC_METHOD_ADDRESS(method) &(method),
const rpc_method *const rpc_methods[] = {RPC_METHODS(RPC_METHOD_ADDRESS) NULL};

size_t rpc_method_number(const rpc_method *method)
{
    size_t number = 0;
    while (rpc_methods[number] != method)
        number++;
    return number;
}

const rpc_method *rpc_method_named(const char *name)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        if (is_same_word((*method)->name, name))
            return *method;
    }
    return NULL;
}

const rpc_method *rpc_method_find(const char *name, rpc_error *error)
{
    const rpc_method *found = rpc_method_named(name);
    if (found)
        return found;
    spelling search = spelling_begin(name);
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        spelling_consider(&search, (*method)->name);
    rpc_set_error(error, RPC_UNKNOWN_METHOD, "there is no method \"%.255s\"", name);
    rpc_suggest(error, search.nearest);
    return NULL;
}

/* A short list of names, for a message. */
typedef struct {
    char text[256];
} name_list;

static void list_name(name_list *list, const char *name)
{
    size_t length = strlen(list->text);
    snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? ", " : "", name);
}

bool rpc_choose(const char *what, const char *const *choices, const char *text, size_t *position,
                rpc_error *error)
{
    for (*position = 0; choices[*position]; ++*position) {
        if (strcmp(choices[*position], text) == 0)
            return true;
    }
    name_list known = {""};
    for (const char *const *choice = choices; *choice; choice++)
        list_name(&known, *choice);
    return rpc_fail(error, RPC_INVALID_PARAMS, "%.255s cannot be \"%.255s\": it is one of %s", what,
                    text, known.text);
}

static bool is_string(const cJSON *value)
{
    return value->type == cJSON_String;
}

static bool is_array_of(const cJSON *value, bool (*is_item)(const cJSON *))
{
    const cJSON *item = value->child;
    while (item && is_item(item))
        item = item->next;
    return value->type == cJSON_Array && !item;
}

/* What the value should have been, or NULL if it is that. */
static const char *unmet_type(rpc_type type, const cJSON *value)
{
    switch (type) {
    case RPC_BOOL:
        return json_is_bool(value) ? NULL : "true or false";
    case RPC_COUNT:
        return json_is_integer(value, 0, JSON_EXACT_INTEGER) ? NULL
                                                             : "a whole number from 0 to 2^53 - 1";
    case RPC_NUMBER:
        return value->type == cJSON_Number ? NULL : "a number";
    case RPC_STRING:
    case RPC_CHOICE:
        return is_string(value) ? NULL : "a string";
    case RPC_REF:
        return rpc_is_ref(value) ? NULL : "an entity's handle or name";
    case RPC_SEED:
        return json_is_integer(value, 0, JSON_EXACT_INTEGER) ||
                       (is_string(value) && rpc_seed_is_secret(value->valuestring))
                   ? NULL
                   : "a whole number from 0 to 2^53 - 1, or a string of 32 lower-case hexadecimal "
                     "digits";
    case RPC_OBJECT:
        return value->type == cJSON_Object ? NULL : "an object";
    case RPC_ARRAY:
        return value->type == cJSON_Array ? NULL : "an array";
    case RPC_STRINGS:
        return is_array_of(value, is_string) ? NULL : "an array of strings";
    case RPC_EXPRESSIONS:
        return is_string(value) || is_array_of(value, is_string)
                   ? NULL
                   : "a string or an array of strings";
    case RPC_REFS:
        return is_array_of(value, rpc_is_ref) ? NULL : "an array of handles or names";
    }
    return NULL;
}

static bool refuse_unknown(const char *owner, const rpc_param *params, const char *name,
                           rpc_error *error)
{
    spelling search = spelling_begin(name);
    name_list known = {""};
    for (const rpc_param *param = params; param->name; param++) {
        spelling_consider(&search, param->name);
        list_name(&known, param->name);
    }
    if (search.nearest)
        rpc_set_error(error, RPC_INVALID_PARAMS, "%s has no parameter \"%.255s\"", owner, name);
    else
        rpc_set_error(error, RPC_INVALID_PARAMS, "%s has no parameter \"%.255s\"; it takes %s",
                      owner, name, params->name ? known.text : "none");
    return rpc_suggest(error, search.nearest);
}

bool rpc_check_params(const char *owner, const rpc_param *params, const cJSON *given,
                      rpc_error *error)
{
    if (given && given->type != cJSON_Object)
        return rpc_fail(error, RPC_INVALID_PARAMS, "%s takes an object of parameters, not %s",
                        owner, json_type_phrase(given));

    for (const cJSON *member = given ? given->child : NULL; member; member = member->next) {
        const rpc_param *param = params;
        while (param->name && !json_key_is(member, param->name))
            param++;
        if (!param->name)
            return refuse_unknown(owner, params, member->string, error);
        bool is_excused = param->takes_any || (param->takes_one && rpc_is_ref(member));
        const char *wanted = is_excused ? NULL : unmet_type(param->type, member);
        if (wanted)
            return rpc_fail(error, RPC_INVALID_PARAMS, "\"%s\" of %s must be %s", param->name,
                            owner, wanted);
        size_t position;
        if (param->type == RPC_CHOICE &&
            !rpc_choose(param->name, param->choices, member->valuestring, &position, error))
            return false;
    }
    for (const rpc_param *param = params; param->name; param++) {
        if (param->required && !json_member(given, param->name))
            return rpc_fail(error, RPC_INVALID_PARAMS, "%s needs \"%s\"", owner, param->name);
    }
    return true;
}
