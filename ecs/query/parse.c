/* Turning query text into terms. */
#include <errno.h>
#include <stdlib.h>

#include "ecs/ops/definition.h"
#include "ecs/query/query.h"

typedef struct {
    ecs_query *query;
    const char *text;
    const char *at;
} parser;

static size_t skip_space(parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
    return (size_t)(in->at - in->text);
}

static bool accept(parser *in, char symbol)
{
    skip_space(in);
    if (*in->at != symbol)
        return false;
    in->at++;
    return true;
}

static ecs_status expected(parser *in, const char *what)
{
    ecs_world *world = in->query->world;
    size_t offset = skip_space(in);
    if (*in->at)
        world_set_error(world, ECS_ERR_BAD_QUERY, "expected %s at \"%.24s\"", what, in->at);
    else
        world_set_error(world, ECS_ERR_BAD_QUERY, "expected %s at the end of the query", what);
    world->error.offset = offset;
    return ECS_ERR_BAD_QUERY;
}

static bool is_word_part(char c)
{
    return is_identifier_part(c) || (c & 0x80); /* an entity's name may be any UTF-8 */
}

static ecs_status parse_word(parser *in, const char *what, const char **word)
{
    skip_space(in);
    size_t length = 0;
    while (is_word_part(in->at[length]))
        length++;
    if (length == 0)
        return expected(in, what);
    *word = arena_copy_text(&in->query->texts, in->at, length);
    in->at += length;
    return *word ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status parse_quoted(parser *in, const char **text)
{
    const char *start = in->at;
    for (; *in->at != '"'; in->at++) {
        if (!*in->at)
            return expected(in, "a closing quote");
        if (*in->at == '\\' && *++in->at != '"' && *in->at != '\\')
            return expected(in, "\" or \\ after a backslash");
    }
    char *copy = arena_copy_text(&in->query->texts, start, (size_t)(in->at++ - start));
    if (!copy)
        return ECS_ERR_NO_MEMORY;
    *text = copy;
    for (const char *from = copy; (*copy++ = *(from += *from == '\\'));)
        from++;
    return ECS_OK;
}

static ecs_status parse_handle(parser *in, ecs_entity *handle)
{
    char *end = NULL;
    errno = 0;
    *handle = *in->at >= '0' && *in->at <= '9' ? strtoull(in->at, &end, 10) : 0;
    if (*handle == 0 || errno != 0)
        return expected(in, "a handle");
    in->at = end;
    return ECS_OK;
}

static ecs_status parse_target(parser *in, query_term *term)
{
    term->target_offset = skip_space(in);
    if (accept(in, '*'))
        return ECS_OK;
    if (accept(in, '#'))
        return parse_handle(in, &term->target_handle);
    if (accept(in, '"'))
        return parse_quoted(in, &term->target_name);
    return parse_word(in, "a name, a #handle or *", &term->target_name);
}

static ecs_status parse_term(parser *in)
{
    query_term term = {0};
    if (accept(in, '!'))
        term.mode = TERM_EXCLUDED;
    else if (accept(in, '?'))
        term.mode = TERM_OPTIONAL;
    term.offset = skip_space(in);
    ecs_status status = parse_word(in, "a component or relation", &term.name);
    if (status == ECS_OK && accept(in, '(')) {
        term.has_argument = true;
        status = parse_target(in, &term);
        if (status == ECS_OK && !accept(in, ')'))
            return expected(in, "\")\"");
    }
    if (status == ECS_OK && !ARRAY_PUSH(in->query->world->allocator, &in->query->terms, term))
        return ECS_ERR_NO_MEMORY;
    return status;
}

ecs_status query_parse(ecs_query *query, const char *text)
{
    parser in = {query, text, text};
    if (accept(&in, '\0'))
        return ECS_OK;
    do {
        ecs_status status = parse_term(&in);
        if (status != ECS_OK)
            return status;
    } while (accept(&in, ','));
    return accept(&in, '\0') ? ECS_OK : expected(&in, "\",\"");
}
