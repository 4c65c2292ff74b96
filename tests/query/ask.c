/* Running each kind of query, and writing out what comes of it. */
#include "tests/query/ask.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ecs_world *world;
    ecs_query *query;
    outcome *result;
} listener;

static void add_scalar(const listener *in, const char *separator, ecs_scalar value)
{
    size_t length = strlen(in->result->text);
    char *end = in->result->text + length;
    size_t room = sizeof in->result->text - length;
    if (room == 1)
        return;
    const char *word = "null";
    if (value.type == ECS_SCALAR_BOOL)
        word = value.truth ? "true" : "false";
    else if (value.type == ECS_SCALAR_ENTITY)
        word = ecs_name(in->world, value.entity);
    else if (value.type >= ECS_SCALAR_STRING)
        word = value.text;

    if (value.type == ECS_SCALAR_NUMBER || value.type == ECS_SCALAR_FLOAT)
        snprintf(end, room, "%s%.*g", separator, value.type == ECS_SCALAR_FLOAT ? 7 : 12,
                 value.number);
    else
        snprintf(end, room, "%s%s", separator, word ? word : "someone");
}

static bool hear_values(void *context, const ecs_scalar *values, size_t count)
{
    const listener *in = context;
    const char *separator = in->result->count++ > 0 ? "; " : "";
    for (size_t i = 0; i < count; i++)
        add_scalar(in, i > 0 ? ", " : separator, values[i]);
    return true;
}

static void hear_component(void *context, const ecs_definition *type, const void *value)
{
    (void)type, (void)value;
    ((outcome *)context)->row_parts++;
}

static void hear_edge(void *context, const ecs_definition *type, ecs_entity other,
                      const void *value)
{
    (void)other;
    hear_component(context, type, value);
}

static void enter_match(void *context, ecs_entity target)
{
    (void)context, (void)target;
}

static void leave_match(void *context)
{
    (void)context;
}

static bool hear_entities(void *context, const ecs_entity *entities, size_t count)
{
    const listener *in = context;
    ecs_row_visitor row = {hear_component, hear_edge,   in->result,
                           hear_edge,      enter_match, leave_match};
    for (size_t i = 0; i < count; i++) {
        hear_values(context, &(ecs_scalar){ECS_SCALAR_ENTITY, .entity = entities[i]}, 1);
        ecs_query_row(in->query, entities[i], &row);
    }
    return true;
}

outcome ask(fixture *f, ecs_query_text text, const ecs_query_options *options)
{
    outcome result = {0};
    listener in = {f->world, NULL, &result};
    result.status = ecs_query_create_with(f->world, &text, &in.query);
    if (result.status == ECS_OK && text.set_count > 0)
        result.status = ecs_query_update(in.query, options, &result.count);
    else if (result.status == ECS_OK && text.select_count > 0)
        result.status = ecs_query_select(in.query, options, hear_values, &in);
    else if (result.status == ECS_OK)
        result.status = ecs_query_each(in.query, options, hear_entities, &in);
    ecs_query_destroy(in.query);
    if (result.status != ECS_OK)
        snprintf(result.text, sizeof result.text, "%.500s", ecs_last_error(f->world)->message);
    return result;
}

#define LABEL_FORMAT "%.200s [%.200s]: "
#define LABEL(text) (text).terms, (text).select_count > 0 ? (text).select[0] : ""

void assert_answer(fixture *f, ecs_query_text text, const ecs_query_options *options,
                   const char *expected)
{
    outcome result = ask(f, text, options);
    cr_expect(result.status == ECS_OK && strcmp(result.text, expected) == 0,
              LABEL_FORMAT "gave <%s> and not <%s>", LABEL(text), result.text, expected);
}

void assert_count(fixture *f, ecs_query_text text, const ecs_query_options *options,
                  size_t expected)
{
    outcome result = ask(f, text, options);
    cr_expect(result.status == ECS_OK && result.count == expected,
              LABEL_FORMAT "gave %zu and not %zu: %.100s", LABEL(text), result.count, expected,
              result.text);
}

void assert_refused(fixture *f, ecs_query_text text, const ecs_query_options *options,
                    ecs_status expected, const char *phrase)
{
    outcome result = ask(f, text, options);
    cr_expect(result.status == expected && strstr(result.text, phrase),
              LABEL_FORMAT "gave %s <%s>, without <%s>", LABEL(text),
              ecs_status_text(result.status), result.text, phrase);
}

char *nested_text(const char *opening, const char *middle, const char *closing, size_t count)
{
    char *text = malloc(count * (strlen(opening) + strlen(closing)) + strlen(middle) + 1);
    if (!text)
        abort();
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, opening);
    end = stpcpy(end, middle);
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, closing);
    return text;
}
