/* Writing those queries. */
#include "clients/ecsctl/ask.h"

#include <ctype.h>
#include <math.h>

#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/notice.h"
#include "protocol/json_build.h"

enum {
    MOST_SELECTED = 4,
};

/* `shape` is the param that says what to give. */
static ctl_status ask(ctl_session *session, question asked, cJSON shape, const cJSON **result)
{
    if (!asked.terms)
        return output_no_memory();
    cJSON query = {.type = cJSON_String, .string = "query", .valuestring = (char *)asked.terms};
    cJSON limit = {.type = cJSON_Number,
                   .string = "limit",
                   .valuedouble = fmin((double)asked.limit, JSON_EXACT_INTEGER)};
    cJSON args = {.type = cJSON_Object, .child = asked.args ? asked.args->child : NULL};
    cJSON params = {.type = cJSON_Object};
    json_add(&params, query.string, &query);
    json_add(&params, limit.string, &limit);
    json_add(&params, "args", &args);
    json_add(&params, shape.string, &shape);

    ctl_status status = session_try(session, "query", &params, result);
    if (!session->refusal)
        return status;
    if (asked.may_be_dead && session_was_refused_as(session, "not_found"))
        return CTL_OK;
    notice_refusal(session->refusal, &params);
    return status;
}

ctl_status ask_values(ctl_session *session, question asked, const char *const *select,
                      const cJSON **values)
{
    cJSON expressions[MOST_SELECTED];
    cJSON list = {.type = cJSON_Array, .string = "select"};
    for (size_t i = 0; select[i]; i++) {
        ECS_ASSERT(i < MOST_SELECTED);
        expressions[i] = (cJSON){.type = cJSON_String, .valuestring = (char *)select[i]};
        json_add(&list, NULL, &expressions[i]);
    }
    const cJSON *result = NULL;
    ctl_status status = ask(session, asked, list, &result);
    *values = json_member(result, "values");
    return status;
}

ctl_status ask_count(ctl_session *session, question asked, uint64_t *count)
{
    const cJSON *result = NULL;
    ctl_status status =
        ask(session, asked,
            (cJSON){.type = cJSON_String, .string = "return", .valuestring = "count"}, &result);
    *count = json_whole(json_member(result, "count"));
    return status;
}

ctl_status ask_check_identifier(const char *name)
{
    const char *rest = name;
    while (isalnum((unsigned char)*rest) || *rest == '_')
        rest++;
    if (*rest || rest == name)
        return output_failure(CTL_MISUSED, "\"%s\" cannot be a relation's name", name);
    return CTL_OK;
}
