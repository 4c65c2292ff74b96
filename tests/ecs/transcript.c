/* Writes changes and rows as text. */
#include "tests/ecs/transcript.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool note_names(void *context, const ecs_entity *entities, size_t count)
{
    transcript *log = context;
    for (size_t i = 0; i < count; i++, log->known_count++) {
        cr_assert_lt(log->known_count, TRANSCRIPT_ENTITIES);
        log->known[log->known_count].entity = entities[i];
        snprintf(log->known[log->known_count].name, sizeof log->known[0].name, "%s",
                 ecs_name(log->world, entities[i]));
    }
    return true;
}

transcript transcript_begin(ecs_world *world)
{
    transcript log = {.world = world};
    ASSERT_OK(visit_matches(world, "", note_names, &log));
    return log;
}

static const char *name_of(const transcript *log, ecs_entity entity)
{
    for (size_t i = 0; i < log->known_count; i++) {
        if (log->known[i].entity == entity)
            return log->known[i].name;
    }
    const char *name = ecs_name(log->world, entity);
    return name ? name : "?";
}

PRINTF_LIKE(2) static void append(transcript *log, const char *format, ...)
{
    size_t used = strlen(log->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(log->text + used, sizeof log->text - used, format, arguments);
    va_end(arguments);
}

void transcript_add(transcript *log, const char *item)
{
    append(log, "%s%s", log->text[0] ? "; " : "", item);
}

static void append_value(transcript *log, const ecs_definition *definition, const void *value)
{
    if (!value || definition->field_count == 0)
        return;
    if (definition->fields[0].type == ECS_I32)
        append(log, " %d", number_in(value));
    if (definition->fields[0].type == ECS_STRING && text_in(value))
        append(log, " %s", text_in(value));
}

void transcript_change(void *context, const ecs_change *change)
{
    static const char *const verbs[] = {
        [ECS_CHANGE_SPAWN] = "spawn", [ECS_CHANGE_DELETE] = "delete", [ECS_CHANGE_ADD] = "add",
        [ECS_CHANGE_SET] = "set",     [ECS_CHANGE_REMOVE] = "remove",
    };
    transcript *log = context;
    transcript_add(log, verbs[change->kind]);
    append(log, " %s", name_of(log, change->entity));
    if (!change->definition)
        return;
    append(log, " %s", change->definition->name);
    if (change->target)
        append(log, "(%s%s)", change->target_deleted ? "dead " : "", name_of(log, change->target));
    append_value(log, change->definition, change->before);
    append_value(log, change->definition, change->after);
}

static void add_component(void *context, const ecs_definition *component, const void *value)
{
    transcript_add(context, component->name);
    append_value(context, component, value);
}

static void add_edge(void *context, const ecs_definition *relation, ecs_entity target,
                     const void *value)
{
    transcript_add(context, relation->name);
    append(context, "(%s)", name_of(context, target));
    append_value(context, relation, value);
}

ecs_row_visitor transcript_row(transcript *log)
{
    return (ecs_row_visitor){.component = add_component, .edge = add_edge, .context = log};
}

void assert_transcript(transcript *log, const char *expected)
{
    cr_assert_str_eq(log->text, expected, "\n     got: %s\nexpected: %s", log->text, expected);
    log->text[0] = '\0';
}
