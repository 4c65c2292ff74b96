#include "server/sim/variant.h"

#include <inttypes.h>

#include "ecs/base/spelling.h"
#include "protocol/json_build.h"
#include "server/base/log.h"
#include "server/base/name.h"
#include "server/sim/text.h"

enum {
    MOST_RUNS = 1000 * 1000 * 1000,
    MOST_SWEPT_VALUES = 1000,
    MOST_NESTING = 64,
};

static const char what_is_named[] = "a room's name";

/* Gives the key, which must be new, and points `value` after its "=". */
static const char *split(const sim_plan *plan, const char *flag, const char **value,
                         rpc_error *error)
{
    const char *assignment = *value;
    int length = (int)strcspn(assignment, "=");
    if (length == 0 || !assignment[length]) {
        rpc_set_error(error, RPC_INVALID_PARAMS, "%s takes KEY=VALUE, not \"%s\"", flag,
                      assignment);
        return NULL;
    }
    *value += length + 1;
    const char *key = text_format(error, "%.*s", length, assignment);
    if (!key || (!json_member(plan->fixed, key) && !json_member(plan->swept, key)))
        return key;
    rpc_set_error(error, RPC_INVALID_PARAMS, "\"%s\" is set twice", key);
    return NULL;
}

static cJSON *json_or_null(sim_plan *plan, const char *text)
{
    rpc_error fault = {.memory = &plan->memory};
    cJSON *value = json_parse(text, strlen(text), MOST_NESTING, &fault);
    return value && !fault.kind && json_check(value, &fault) ? value : NULL;
}

static cJSON *json_or_text(sim_plan *plan, const char *text)
{
    cJSON *value = json_or_null(plan, text);
    return value ? value : json_new_text(&plan->memory, text);
}

bool variants_set(sim_plan *plan, const char *assignment, rpc_error *error)
{
    const char *key = split(plan, "--set", &assignment, error);
    return key && (json_add(plan->fixed, key, json_or_text(plan, assignment)) ||
                   rpc_fail_no_memory(error));
}

/* A list that is JSON as a whole may have commas within its values. */
static cJSON *read_list(sim_plan *plan, const char *text, rpc_error *error)
{
    const char *bracketed = text_format(error, "[%s]", text);
    char *rest = text_format(error, "%s", text);
    if (!bracketed || !rest)
        return NULL;
    cJSON *list = json_or_null(plan, bracketed);
    if (list)
        return list;
    list = json_new(&plan->memory, cJSON_Array);
    while (rest) {
        if (!json_add(list, NULL, json_or_text(plan, strsep(&rest, ","))))
            return NULL;
    }
    return list;
}

/* A value as it appears in a room's name. */
static const char *label_of(const cJSON *value, rpc_error *error)
{
    return value->type == cJSON_String ? value->valuestring : json_as_text(error, value);
}

bool variants_sweep(sim_plan *plan, const char *assignment, rpc_error *error)
{
    const char *key = split(plan, "--sweep", &assignment, error);
    if (!key)
        return false;
    const cJSON *list = json_add(plan->swept, key, read_list(plan, assignment, error));
    cJSON *seen = json_new(&plan->memory, cJSON_Object);
    if (!list)
        return rpc_fail_no_memory(error);
    if (!list->child || json_length(list) > MOST_SWEPT_VALUES)
        return rpc_fail(error, RPC_INVALID_PARAMS, "--sweep takes 1 to %d values for \"%s\"",
                        MOST_SWEPT_VALUES, key);
    for (const cJSON *value = list->child; value; value = value->next) {
        const char *label = label_of(value, error);
        if (label && json_member(seen, label))
            return rpc_fail(error, RPC_INVALID_PARAMS, "--sweep has %s twice for \"%s\"", label,
                            key);
        if (!label || !json_add(seen, label, json_new(&plan->memory, cJSON_NULL)))
            return rpc_fail_no_memory(error);
    }
    return true;
}

bool variants_count(sim_plan *plan, rpc_error *error)
{
    plan->run_count = plan->seed_count;
    for (const cJSON *list = plan->swept->child; list && plan->run_count <= MOST_RUNS;
         list = list->next)
        plan->run_count *= json_length(list);
    plan->jobs = size_min(plan->jobs, plan->run_count);
    return plan->run_count <= MOST_RUNS ||
           rpc_fail(error, RPC_INVALID_PARAMS, "a sweep can have at most %d runs", MOST_RUNS);
}

static const char *name_for_seed(const sim_plan *plan, uint64_t seed, rpc_error *error)
{
    return plan->sweeps_seeds ? text_format(error, "%s-%" PRIu64, plan->room, seed) : plan->room;
}

static const char *name_with(const char *name, const char *key, const cJSON *value,
                             rpc_error *error)
{
    const char *label = label_of(value, error);
    return text_checked(error,
                        label ? arena_format(error->memory, "%s-%s=%s", name, key, label) : NULL);
}

static bool choose_values(const sim_plan *plan, size_t index, variant *self, rpc_error *error)
{
    size_t stride = plan->run_count;
    for (const cJSON *list = plan->swept->child; list; list = list->next) {
        int count = cJSON_GetArraySize(list);
        stride /= (size_t)count;
        const cJSON *value = cJSON_GetArrayItem(list, (int)(index / stride % (size_t)count));
        if (!json_add(self->swept, list->string, json_copy(error->memory, value)) ||
            !json_add(self->context, list->string, json_copy(error->memory, value)) ||
            !(self->name = name_with(self->name, list->string, value, error)))
            return false;
    }
    return true;
}

bool variant_at(const sim_plan *plan, size_t index, variant *found, rpc_error *error)
{
    *found = (variant){
        .seed = plan->first_seed + index % plan->seed_count,
        .swept = json_new(error->memory, cJSON_Object),
        .context = json_copy(error->memory, plan->fixed),
    };
    found->name = name_for_seed(plan, found->seed, error);
    return (found->swept && found->context && found->name &&
            choose_values(plan, index, found, error)) ||
           rpc_fail_no_memory(error);
}

/* Gives a run's name with the list's longest value added, or NULL if any value would spoil it. */
static const char *lengthen_name(const char *name, const cJSON *list, rpc_error *error)
{
    const char *longest = "";
    for (const cJSON *value = list->child; value; value = value->next) {
        const char *longer = name_with(name, list->string, value, error);
        if (!longer || !check_name(what_is_named, longer, error))
            return NULL;
        if (strlen(longer) > strlen(longest))
            longest = longer;
    }
    return longest;
}

bool variants_check_names(const sim_plan *plan, rpc_error *error)
{
    const char *name = name_for_seed(plan, plan->first_seed + plan->seed_count - 1, error);
    for (const cJSON *list = plan->swept->child; name && list; list = list->next)
        name = lengthen_name(name, list, error);
    return name && check_name(what_is_named, name, error);
}

static void warn_of_unknown_key(const char *key, const cJSON *defaults)
{
    spelling search = spelling_begin(key);
    for (const cJSON *known = defaults->child; known; known = known->next)
        spelling_consider(&search, known->string);
    if (search.nearest)
        log_line(LOG_WARNING, "the script has no default for \"%s\"; did you mean \"%s\"?", key,
                 search.nearest);
    else
        log_line(LOG_WARNING, "the script has no default for \"%s\", and may not read it", key);
}

static bool is_of_another_type(const cJSON *value, const cJSON *usual)
{
    return strcmp(json_type_phrase(usual), json_type_phrase(value)) != 0;
}

static void warn_of_fixed_value(const cJSON *value, const cJSON *defaults)
{
    const cJSON *usual = json_member(defaults, value->string);
    if (!usual)
        warn_of_unknown_key(value->string, defaults);
    else if (is_of_another_type(value, usual))
        log_line(LOG_WARNING, "\"%s\" is set to %s, but its default is %s", value->string,
                 json_type_phrase(value), json_type_phrase(usual));
}

/* The first odd value stands for the rest, of which there may be a thousand. */
static void warn_of_swept_values(const cJSON *list, const cJSON *defaults)
{
    const cJSON *usual = json_member(defaults, list->string);
    if (!usual) {
        warn_of_unknown_key(list->string, defaults);
        return;
    }
    size_t place = 1;
    const cJSON *value = list->child;
    for (; value && !is_of_another_type(value, usual); value = value->next)
        place++;
    if (!value)
        return;
    arena scratch = {0};
    const char *text = json_as_text(&(rpc_error){.memory = &scratch}, value);
    log_line(LOG_WARNING,
             "\"%s\" is set to %s, but its default is %s: see value %zu of its sweep, %s",
             list->string, json_type_phrase(value), json_type_phrase(usual), place,
             text ? text : json_type_phrase(value));
    arena_clear(&scratch);
}

void variants_warn_of_typos(const sim_plan *plan, const cJSON *defaults)
{
    for (const cJSON *value = plan->fixed->child; value; value = value->next)
        warn_of_fixed_value(value, defaults);
    for (const cJSON *list = plan->swept->child; list; list = list->next)
        warn_of_swept_values(list, defaults);
}
