/* Reading the daemon's answers. Whatever is missing, or of another type, reads as empty. */
#ifndef ECSCTL_JSON_H
#define ECSCTL_JSON_H

#include "protocol/json_read.h"

#define JSON_EACH(item, container)                                                                 \
    for (const cJSON *(item) = json_first(container); (item); (item) = (item)->next)

static inline const cJSON *json_first(const cJSON *container)
{
    return container ? container->child : NULL;
}

static inline const char *json_text_at(const cJSON *object, const char *key)
{
    const cJSON *member = json_member(object, key);
    return member && member->type == cJSON_String ? member->valuestring : "";
}

static inline double json_number(const cJSON *value)
{
    return value && value->type == cJSON_Number ? value->valuedouble : 0;
}

static inline double json_number_at(const cJSON *object, const char *key)
{
    return json_number(json_member(object, key));
}

/* A handle or a count. */
static inline uint64_t json_whole(const cJSON *value)
{
    return value && json_is_integer(value, 0, JSON_EXACT_INTEGER) ? (uint64_t)value->valuedouble
                                                                  : 0;
}

#endif
