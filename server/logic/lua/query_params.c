#include "server/logic/lua/query_params.h"

#include <ctype.h>

static bool text_has_variable(const char *text, const char *name)
{
    size_t length = strlen(name);
    for (const char *rest = text; (rest = strchr(rest, '$'));) {
        rest++;
        if (strncmp(rest, name, length) == 0 && !isalnum((unsigned char)rest[length]) &&
            rest[length] != '_')
            return true;
    }
    return false;
}

/* `source` is a text, a list of them, or NULL. */
static bool has_variable(const cJSON *source, const char *name)
{
    if (cJSON_IsString(source))
        return text_has_variable(source->valuestring, name);
    for (const cJSON *item = source ? source->child : NULL; item; item = item->next) {
        if (cJSON_IsString(item) && text_has_variable(item->valuestring, name))
            return true;
    }
    return false;
}

static bool is_variable(const cJSON *params, const cJSON *args, const char *name)
{
    static const char *const sources[] = {"query", "select", "order_by"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (has_variable(json_member(params, sources[i]), name) ||
            (i > 0 && has_variable(json_member(args, sources[i]), name)))
            return true;
    }
    return false;
}

static void lift_options(cJSON *params, cJSON *args)
{
    static const char *const options[] = {"select", "order_by", "limit", "offset"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        cJSON *given = (cJSON *)json_member(args, options[i]);
        if (given && !json_member(params, options[i]) && !is_variable(params, args, options[i]))
            json_add(params, options[i], cJSON_DetachItemViaPointer(args, given));
    }
}

cJSON *query_params_read(lua_State *L, int args)
{
    require_running(L);
    cJSON *params = command_begin_with(L, args + 1);
    command_add(L, params, "query", 1);
    if (args > 2)
        command_add(L, params, "select", 2);
    cJSON *given = command_add(L, params, "args", args);
    if (cJSON_IsObject(given) && lua_isnoneornil(L, args + 1))
        lift_options(params, given);
    return params;
}
