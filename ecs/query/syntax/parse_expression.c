/* The grammar of expressions.
 *
 *     expression = sum [("==" | "!=" | "<" | "<=" | ">" | ">=") sum]
 *     sum        = product {("+" | "-") product}
 *     product    = signed {("*" | "/" | "%") signed}
 *     signed     = "-" signed | "(" expression ")" | literal | "dt" | "context" "." WORD {"." WORD}
 *                | pattern "." WORD | WORD "(" [expression {"," expression}] ")" | ref
 */
#include "ecs/query/syntax/parser.h"

// NOLINTBEGIN(misc-no-recursion): see parser.h

static syntax_expression *new_node(parser *in, syntax_expression_kind kind)
{
    syntax_expression *node = parser_alloc(in, sizeof *node);
    if (node)
        *node = (syntax_expression){
            .kind = kind, .name = {in->next->text, parser_place(in)}, .ref = parser_self(in)};
    return node;
}

/* Makes a node of the next token, and moves past it. */
static syntax_expression *take_node(parser *in, syntax_expression_kind kind)
{
    syntax_expression *node = new_node(in, kind);
    in->next += node != NULL;
    return node;
}

static syntax_expression *take_literal(parser *in, ecs_scalar value)
{
    syntax_expression *node = take_node(in, SYNTAX_LITERAL);
    if (node)
        node->literal = value;
    return node;
}

static syntax_expression *parse_context(parser *in)
{
    syntax_expression *node = take_node(in, SYNTAX_CONTEXT);
    size_t size = 1;
    for (const token *dot = in->next; is_symbol(dot, ".") && dot[1].kind == TOKEN_WORD; dot += 2)
        size += strlen(dot[1].text) + 1;
    char *path = parser_alloc(in, size);
    if (!node || !path)
        return NULL;
    for (char *end = path; parser_accept(in, ".");) {
        syntax_name key = parser_word(in, "a key of the context");
        if (in->status == ECS_OK)
            end = stpcpy(end == path ? end : stpcpy(end, "."), key.text);
    }
    node->name.text = path;
    return node;
}

static syntax_expression *parse_pattern_node(parser *in, syntax_expression_kind kind)
{
    syntax_expression *node = new_node(in, kind);
    const syntax_pattern *pattern = parse_pattern(in);
    if (!node || !pattern)
        return NULL;
    node->pattern = pattern;
    if (kind == SYNTAX_FIELD && parser_require(in, "."))
        node->name = parser_word(in, "a field");
    return node;
}

static syntax_expression *parse_call(parser *in)
{
    syntax_expression *call = take_node(in, SYNTAX_CALL);
    if (!call)
        return NULL;
    const char *name = call->name.text;
    size_t patterns = strcmp(name, "depth") == 0 || strcmp(name, "target") == 0;
    patterns += strcmp(name, "distance") == 0 ? 2 : 0;
    if (strcmp(name, "random") == 0) {
        in->syntax->is_random = true;
        call->ordinal = in->random_count++;
    }

    parser_require(in, "(");
    if (parser_enter(in) && !is_symbol(in->next, ")")) {
        syntax_expression **end = &call->arguments;
        size_t count = 0;
        do {
            *end =
                count++ < patterns ? parse_pattern_node(in, SYNTAX_PATTERN) : parse_expression(in);
            end = *end ? &(*end)->next : end;
        } while (parser_accept(in, ","));
    }
    parser_leave(in);
    parser_require(in, ")");
    return call;
}

static syntax_expression *parse_ref_node(parser *in)
{
    syntax_expression *node = new_node(in, SYNTAX_REF);
    syntax_ref ref = parse_ref(in);
    if (node)
        node->ref = ref;
    return node;
}

static syntax_expression *parse_word(parser *in)
{
    const token *word = in->next;
    const token *after = is_symbol(word + 1, "(") ? word + 1 + word[1].length : word + 1;
    if (after == word + 1 && is_symbol(after, ".") && strcmp(word->text, "context") == 0)
        return parse_context(in);
    if (is_symbol(after, "."))
        return parse_pattern_node(in, SYNTAX_FIELD);
    if (after > word + 1)
        return parse_call(in);
    if (strcmp(word->text, "true") == 0 || strcmp(word->text, "false") == 0)
        return take_literal(in, (ecs_scalar){ECS_SCALAR_BOOL, .truth = word->text[0] == 't'});
    return strcmp(word->text, "dt") == 0 ? take_node(in, SYNTAX_DT) : parse_ref_node(in);
}

static syntax_expression *parse_signed(parser *in);

static syntax_expression *parse_negation(parser *in)
{
    syntax_expression *negation = take_node(in, SYNTAX_CALL);
    syntax_expression *operand = parser_enter(in) ? parse_signed(in) : NULL;
    parser_leave(in);
    if (!negation || !operand)
        return NULL;
    if (operand->kind == SYNTAX_LITERAL && operand->literal.type == ECS_SCALAR_NUMBER) {
        operand->literal.number = -operand->literal.number;
        return operand;
    }
    negation->name.text = "negate";
    negation->arguments = operand;
    return negation;
}

static syntax_expression *parse_signed(parser *in)
{
    const token *first = in->next;
    if (first->kind == TOKEN_NUMBER)
        return take_literal(in, (ecs_scalar){ECS_SCALAR_NUMBER, .number = first->number});
    if (first->kind == TOKEN_STRING)
        return take_literal(in, (ecs_scalar){ECS_SCALAR_STRING, .text = first->text});
    if (first->kind == TOKEN_VARIABLE || first->kind == TOKEN_HANDLE)
        return parse_ref_node(in);
    if (first->kind == TOKEN_WORD)
        return parse_word(in);
    if (is_symbol(first, "-"))
        return parse_negation(in);
    if (!parser_accept(in, "(")) {
        parser_expected(in, "a value");
        return NULL;
    }
    syntax_expression *inner = parser_enter(in) ? parse_expression(in) : NULL;
    parser_leave(in);
    parser_require(in, ")");
    return inner;
}

static const char *const operator_levels[][7] = {
    {"==", "!=", "<", "<=", ">", ">="},
    {"+", "-"},
    {"*", "/", "%"},
};

static bool is_operator_of(const token *subject, size_t level)
{
    for (const char *const *symbol = operator_levels[level]; *symbol; symbol++) {
        if (is_symbol(subject, *symbol))
            return true;
    }
    return false;
}

static syntax_expression *parse_level(parser *in, size_t level)
{
    if (level == COUNT_OF(operator_levels))
        return parse_signed(in);
    syntax_expression *left = parse_level(in, level + 1);
    while (left && is_operator_of(in->next, level)) {
        syntax_expression *call = take_node(in, SYNTAX_CALL);
        left->next = parse_level(in, level + 1);
        if (call)
            call->arguments = left;
        left = call;
        /* a < b < c would compare a truth with c, which nobody means. */
        if (level == 0 && is_operator_of(in->next, level))
            parser_expected(in, "a comma between two comparisons");
    }
    return left;
}

syntax_expression *parse_expression(parser *in)
{
    syntax_expression *parsed = parse_level(in, 0);
    return in->status == ECS_OK ? parsed : NULL;
}

// NOLINTEND(misc-no-recursion)
