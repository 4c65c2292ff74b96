#include "server/sim/samples.h"

#include "protocol/query.h"
#include "protocol/value.h"
#include "server/sim/text.h"

static const char separator[] = " of ";

/* The first separator that is outside quotes, or NULL. */
static char *find_separator(char *text)
{
    char quote = '\0';
    for (char *at = text; *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else if (!quote && strncmp(at, separator, strlen(separator)) == 0)
            return at;
    }
    return NULL;
}

static bool blame(const sample *self, rpc_call *call)
{
    static const char position[] = "select[0]: ";
    rpc_fail_from_world(call);
    const char *reason = rpc_error_text(&call->error, &(rpc_sentence){0});
    if (strncmp(reason, position, strlen(position)) == 0)
        reason += strlen(position);
    return rpc_fail(&call->error, RPC_BAD_QUERY, "the sample \"%s\": %s", self->text, reason);
}

static bool parse(sample *self, rpc_call *call)
{
    char *name = text_format(&call->error, "%s", self->text);
    if (!name)
        return false;
    size_t length = strcspn(name, "=");
    char *equals = name + length;
    self->name = text_trim(name, &length);
    if (length == 0 || !*equals)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "a sample is NAME=EXPRESSION of QUERY, such as \"sheep=count() of Sheep\", "
                        "and not \"%s\"",
                        self->text);
    name[(size_t)(self->name - name) + length] = '\0';
    char *of = find_separator(equals + 1);
    if (of)
        *of = '\0';

    /* With count() beside it there is always one row, and a value that varies by row is refused. */
    const char *select[] = {equals + 1, "count()"};
    ecs_query_text text = {of ? of + strlen(separator) : "", select, COUNT_OF(select)};
    return ecs_query_create_with(call->world, &text, &self->query) == ECS_OK || blame(self, call);
}

bool samples_parse(sample_list *list, const cJSON *texts, rpc_call *call)
{
    if (!ARRAY_RESERVE(NULL, list, json_length(texts)))
        return rpc_fail_no_memory(&call->error);
    bool is_list = texts->type == cJSON_Array;
    for (const cJSON *text = texts->child; is_list && text; text = text->next) {
        sample next = {.text = text->valuestring};
        is_list = text->type == cJSON_String;
        if (is_list && !parse(&next, call))
            return false;
        ARRAY_APPEND(list, next);
    }
    return is_list ||
           rpc_fail(&call->error, RPC_SCRIPT, "the default \"" SAMPLES_KEY "\" must list strings");
}

void samples_clear(sample_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        ecs_query_destroy(list->items[i].query);
    ARRAY_CLEAR(NULL, list);
}

static bool write_value(void *out, const ecs_scalar *values, size_t count)
{
    (void)count;
    json_item(out);
    rpc_scalar_write(out, values[0]);
    return true;
}

bool samples_take(const sample_list *list, uint64_t frame, rpc_call *call)
{
    ecs_query_options options;
    if (!rpc_query_options(call, NULL, &options))
        return false;
    options.strictness = ECS_REQUIRE_DEFINITIONS; /* a named entity may come and go */
    options.seed = call->queries->seed.number + frame;

    buffer_append_byte(call->out, '[');
    json_integer(call->out, (int64_t)frame);
    for (size_t i = 0; i < list->count; i++) {
        if (ecs_query_select(list->items[i].query, &options, write_value, call->out) != ECS_OK)
            return blame(&list->items[i], call);
    }
    buffer_append_text(call->out, "]\n");
    return !call->out->failed || rpc_fail_no_memory(&call->error);
}
