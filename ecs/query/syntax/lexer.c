/* Cutting a text into tokens. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "ecs/ops/definition.h"
#include "ecs/query/syntax/parser.h"

static const char digits[] = "0123456789";
static const char *const symbols[] = {"->", "||", "==", "!=", "<=", ">=", "(", ")", ",", "!",
                                      "?",  ".",  "*",  "+",  "-",  "/",  "%", "<", ">"};

/* Each scan function is given the start of its token, and gives its end or NULL. */

static const char *refuse(parser *in, const char *at, const char *what)
{
    parser_expected_at(in, (size_t)(at - in->text), what);
    return NULL;
}

static const char *scan_word(parser *in, const char *start, token *found)
{
    const char *end = start;
    while (is_identifier_part(*end) || (*end & 0x80)) /* an entity's name may be any UTF-8 */
        end++;
    if (end == start)
        return refuse(in, start, "a name");
    char *copy = parser_alloc(in, (size_t)(end - start) + 1);
    found->text = copy ? memcpy(copy, start, (size_t)(end - start)) : NULL;
    return copy ? end : NULL;
}

static const char *scan_number(parser *in, const char *start, token *found)
{
    const char *end = start + strspn(start, digits);
    if (found->kind == TOKEN_NUMBER && *end == '.')
        end += 1 + strspn(end + 1, digits);
    if (found->kind == TOKEN_NUMBER && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = strspn(exponent, digits) ? exponent + strspn(exponent, digits) : end;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* the program's own may use a comma */
    found->number = plain ? strtod_l(start, NULL, plain) : 0;
    if (plain)
        freelocale(plain);

    if (found->kind == TOKEN_HANDLE && (end == start || found->number > (double)HANDLE_MAX ||
                                        is_identifier_part(*end) || *end == '.'))
        return refuse(in, start, "a handle");
    if (is_identifier_part(*end) || !isfinite(found->number))
        return refuse(in, start, "a finite number, or quotes around a name");
    return end;
}

static long code_unit_at(const char *escape)
{
    char hex[5] = {0};
    if (escape[0] != '\\' || escape[1] != 'u' || strspn(escape + 2, "0123456789abcdefABCDEF") < 4)
        return -1;
    return strtol(memcpy(hex, escape + 2, 4), NULL, 16);
}

static char *put_utf8(char *to, long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[trailing] | code >> (6 * trailing));
    while (trailing-- > 0)
        *to++ = (char)(0x80 | (code >> (6 * trailing) & 0x3f));
    return to;
}

/* The escapes are JSON's, so that any JSON library can quote a name. */
static const char *scan_escape(parser *in, const char *start, char **to)
{
    static const char letters[] = "\"'\\/bfnrt";
    static const char meanings[] = "\"'\\/\b\f\n\r\t";
    const char *letter = start[1] ? strchr(letters, start[1]) : NULL;
    if (letter) {
        *(*to)++ = meanings[letter - letters];
        return start + 2;
    }
    long code = code_unit_at(start);
    long low = code >= 0xd800 && code <= 0xdbff ? code_unit_at(start + 6) : -1;
    bool is_pair = low >= 0xdc00 && low <= 0xdfff;
    if (code <= 0 || (code >= 0xd800 && code <= 0xdfff && !is_pair))
        return refuse(in, start + 1, "one of JSON's escapes after a backslash");
    *to = put_utf8(*to, is_pair ? 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00) : code);
    return start + (is_pair ? 12 : 6);
}

static const char *scan_string(parser *in, const char *start, token *found)
{
    const char *at = start + 1;
    while (*at && *at != *start)
        at += *at == '\\' && at[1] ? 2 : 1;
    char *to = parser_alloc(in, (size_t)(at - start));
    found->text = to;
    for (at = start + 1; to && at && *at != *start;) {
        if (!*at)
            return refuse(in, at, "a closing quote");
        if (*at == '\\')
            at = scan_escape(in, at, &to);
        else
            *to++ = *at++;
    }
    return to && at ? at + 1 : NULL;
}

static const char *scan_symbol(parser *in, const char *start, token *found)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (strncmp(start, symbols[i], strlen(symbols[i])) == 0) {
            found->text = symbols[i];
            return start + strlen(symbols[i]);
        }
    }
    if (*start == '=' || *start == '|')
        return refuse(in, start, *start == '=' ? "\"==\"" : "\"||\"");
    return refuse(in, start, *start == '&' ? "a comma between terms" : "a term or an expression");
}

static const char *scan_token(parser *in, const char *start, token *found)
{
    if (*start == '"' || *start == '\'') {
        found->kind = TOKEN_STRING;
        return scan_string(in, start, found);
    }
    if (*start == '#' || strspn(start + (*start == '.'), digits) > 0) {
        found->kind = *start == '#' ? TOKEN_HANDLE : TOKEN_NUMBER;
        return scan_number(in, start + (*start == '#'), found);
    }
    if (*start == '$' || is_identifier_start(*start) || (*start & 0x80)) {
        found->kind = *start == '$' ? TOKEN_VARIABLE : TOKEN_WORD;
        return scan_word(in, start + (*start == '$'), found);
    }
    found->kind = TOKEN_SYMBOL;
    return scan_symbol(in, start, found);
}

/* Lets a rule look past a bracket in one step. One that is never closed runs to the end. */
static void measure_brackets(parser *in)
{
    token *tokens = in->tokens.items;
    for (size_t i = in->tokens.count - 1; i-- > 0;) {
        if (!is_symbol(&tokens[i], "("))
            continue;
        size_t last = i + 1;
        while (tokens[last].kind != TOKEN_END && !is_symbol(&tokens[last], ")"))
            last += tokens[last].length;
        tokens[i].length = last - i + (tokens[last].kind != TOKEN_END);
    }
}

void parser_scan(parser *in, const char *text, const char *part)
{
    in->text = text;
    in->part = part;
    in->tokens.count = 0;
    for (const char *at = text; in->status == ECS_OK;) {
        at += strspn(at, " \t\r\n");
        token found = {.kind = TOKEN_END, .offset = (size_t)(at - text), .length = 1};
        if (++in->token_total > ECS_MAX_QUERY_TOKENS)
            parser_fail(in, world_fail(in->world, ECS_ERR_LIMIT,
                                       "the query is past the limit of %d words and symbols",
                                       ECS_MAX_QUERY_TOKENS));
        else if (*at)
            at = scan_token(in, at, &found);
        if (in->status == ECS_OK && !ARRAY_PUSH(in->world->allocator, &in->tokens, found))
            parser_fail(in, ECS_ERR_NO_MEMORY);
        if (in->status == ECS_OK && found.kind == TOKEN_END) {
            measure_brackets(in);
            in->next = in->tokens.items;
            return;
        }
    }
}
