/* What all the rules share, and the parse of a whole query. */
#include "ecs/query/syntax/parser.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_PART = 64,
};

void syntax_set_error(ecs_world *world, text_place at, const char *format, ...)
{
    char message[sizeof world->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    world_set_error(world, ECS_ERR_BAD_QUERY, "%s%s%s", at.part ? at.part : "", at.part ? ": " : "",
                    message);
    world->error.offset = at.offset;
}

void parser_fail(parser *in, ecs_status status)
{
    static const token end = {.kind = TOKEN_END};
    if (in->status == ECS_OK)
        in->status = status;
    in->next = &end;
}

void parser_expected_at(parser *in, size_t offset, const char *what)
{
    text_place at = {in->part, offset};
    if (in->status == ECS_OK && in->text[offset])
        syntax_set_error(in->world, at, "expected %s at \"%.24s\"", what, in->text + offset);
    else if (in->status == ECS_OK)
        syntax_set_error(in->world, at, "expected %s at the end", what);
    parser_fail(in, ECS_ERR_BAD_QUERY);
}

void parser_expected(parser *in, const char *what)
{
    parser_expected_at(in, in->next->offset, what);
}

void *parser_alloc(parser *in, size_t size)
{
    void *block = in->status == ECS_OK ? arena_alloc(in->memory, size) : NULL;
    if (!block)
        parser_fail(in, ECS_ERR_NO_MEMORY);
    return block ? memset(block, 0, size) : NULL;
}

bool parser_accept(parser *in, const char *symbol)
{
    bool is_there = is_symbol(in->next, symbol);
    in->next += is_there;
    return is_there;
}

bool parser_require(parser *in, const char *symbol)
{
    if (parser_accept(in, symbol))
        return true;
    char quoted[8];
    snprintf(quoted, sizeof quoted, "\"%s\"", symbol);
    parser_expected(in, quoted);
    return false;
}

syntax_name parser_word(parser *in, const char *what)
{
    syntax_name word = {"", parser_place(in)};
    if (in->next->kind == TOKEN_WORD)
        word.text = in->next++->text;
    else
        parser_expected(in, what);
    return word;
}

bool parser_enter(parser *in)
{
    if (++in->depth > ECS_MAX_QUERY_NESTING && in->status == ECS_OK)
        parser_fail(in, world_fail(in->world, ECS_ERR_LIMIT,
                                   "the query nests past the limit of %d levels",
                                   ECS_MAX_QUERY_NESTING));
    return in->status == ECS_OK;
}

void parser_leave(parser *in)
{
    in->depth--;
}

variable_set syntax_find_variable(const query_syntax *syntax, const char *name)
{
    for (unsigned i = 0; i < syntax->variable_count; i++) {
        if (syntax->variables[i].name && strcmp(syntax->variables[i].name, name) == 0)
            return variable_bit(i);
    }
    return 0;
}

unsigned parser_variable(parser *in, const char *name, text_place at)
{
    query_syntax *syntax = in->syntax;
    if (name && strcmp(name, "this") == 0)
        return in->self;
    variable_set known = name ? syntax_find_variable(syntax, name) : 0;
    if (known) {
        unsigned number = variable_take(&known);
        if (syntax->variables[number].uses++ == 0)
            syntax->variables[number].first_use = at;
        return number;
    }
    if (syntax->variable_count < ECS_MAX_QUERY_VARIABLES) {
        syntax->variables[syntax->variable_count] = (syntax_variable){name, at, 1};
        return syntax->variable_count++;
    }
    if (in->status == ECS_OK)
        parser_fail(in, world_fail(in->world, ECS_ERR_LIMIT,
                                   "the query is past the limit of %d variables",
                                   ECS_MAX_QUERY_VARIABLES));
    return THIS_VARIABLE;
}

syntax_ref parser_self(const parser *in)
{
    return (syntax_ref){.kind = REF_VARIABLE, .variable = in->self, .at = parser_place(in)};
}

/* The first name of a variable in the text that sorts after `previous`, or NULL. */
static const char *next_variable_name(const parser *in, const char *previous)
{
    const char *least = NULL;
    for (const token *next = in->next; next->kind != TOKEN_END; next++) {
        if (next->kind == TOKEN_VARIABLE && strcmp(next->text, previous) > 0 &&
            (!least || strcmp(next->text, least) < 0))
            least = next->text;
    }
    return least;
}

/* Their numbers break ties in plans and in orders, so they go by name and not by typing order. */
static void number_variables(parser *in)
{
    for (const char *name = ""; (name = next_variable_name(in, name));)
        in->syntax->variables[parser_variable(in, name, parser_place(in))].uses = 0;
}

/* Says in messages which of the query's texts is meant. */
PRINTF_LIKE(2) static const char *name_part(parser *in, const char *format, ...)
{
    char *part = parser_alloc(in, LONGEST_PART);
    va_list arguments;
    va_start(arguments, format);
    if (part)
        vsnprintf(part, LONGEST_PART, format, arguments);
    va_end(arguments);
    return part;
}

/* Parses one text as an expression and adds it to a list. Gives the list's new end. */
static syntax_expression **add_expression(parser *in, syntax_expression **end, const char *text,
                                          const char *part, bool has_direction)
{
    if (!part)
        return end;
    parser_scan(in, text, part);
    *end = parse_expression(in);
    if (!*end)
        return end;

    if (has_direction) {
        (*end)->is_descending = token_is(in->next, TOKEN_WORD, "desc");
        in->next += (*end)->is_descending || token_is(in->next, TOKEN_WORD, "asc");
    }
    if (in->next->kind != TOKEN_END)
        parser_expected(in, "an operator or the end");
    return &(*end)->next;
}

static void parse_assignments(parser *in, const ecs_query_text *text)
{
    syntax_expression **fields = &in->syntax->set_fields;
    syntax_expression **values = &in->syntax->set_values;
    for (size_t i = 0; in->status == ECS_OK && i < text->set_count; i++) {
        syntax_expression **field = fields;
        fields = add_expression(in, fields, text->set[i].field, "a key of set", false);
        if (*field && (in->status != ECS_OK || (*field)->kind != SYNTAX_FIELD ||
                       (*field)->pattern->inherited.text))
            parser_expected_at(in, 0, "a field, such as Position.x,");
        values = add_expression(in, values, text->set[i].expression,
                                name_part(in, "set[\"%.48s\"]", text->set[i].field), false);
    }
}

ecs_status syntax_parse(ecs_world *world, arena *memory, const ecs_query_text *text,
                        query_syntax *syntax)
{
    syntax_variable variables[ECS_MAX_QUERY_VARIABLES];
    variables[THIS_VARIABLE] = (syntax_variable){0};
    *syntax = (query_syntax){.variables = variables, .variable_count = 1};
    parser in = {.world = world, .memory = memory, .syntax = syntax};
    parser_scan(&in, text->terms ? text->terms : "", NULL);
    number_variables(&in);
    syntax->terms = parse_terms(&in);
    if (in.next->kind != TOKEN_END)
        parser_expected(&in, "a comma");

    syntax_expression **end = &syntax->select;
    for (size_t i = 0; in.status == ECS_OK && i < text->select_count; i++)
        end = add_expression(&in, end, text->select[i], name_part(&in, "select[%zu]", i), false);
    end = &syntax->order_by;
    for (size_t i = 0; in.status == ECS_OK && i < text->order_by_count; i++)
        end = add_expression(&in, end, text->order_by[i], name_part(&in, "order_by[%zu]", i), true);
    parse_assignments(&in, text);

    /* A room keeps many queries, and few have more than one or two variables. */
    syntax->variables = arena_copy(memory, variables, syntax->variable_count * sizeof *variables);
    if (!syntax->variables)
        parser_fail(&in, ECS_ERR_NO_MEMORY);
    ARRAY_CLEAR(world->allocator, &in.tokens);
    return in.status;
}
