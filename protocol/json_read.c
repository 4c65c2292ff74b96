#include "protocol/json_read.h"

#include <stdlib.h>
#include <unistr.h>

enum {
    LONGEST_NUMBER = 63,        /* cJSON reads no further */
    LONGEST_EXACT_INTEGER = 15, /* digits that a double always holds */
};

/* cJSON's hooks take no context, so the arena has to travel beside them. */
static _Thread_local struct {
    arena *memory;
    bool ran_out;
} parsing;

HOT_PATH static void *allocate(size_t size)
{
    void *block = arena_alloc(parsing.memory, size);
    if (!block)
        parsing.ran_out = true;
    return block;
}

static void keep(void *block)
{
    (void)block;
}

void json_init(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, keep});
}

/* cJSON loses a long integer's digits, and takes as long over any number as over all the rest of a
 * list of handles. So where there is room, it is shown this in an integer's place. */
static const char stand_in[4] = "null";

typedef struct withheld_integer {
    struct withheld_integer *next;
    size_t ordinal; /* among the nulls that cJSON is shown */
    double value;
    char *text; /* only if it is long */
} withheld_integer;

/* A pass over the tokens. It leaves their order to cJSON. */
typedef struct {
    const char *start;
    const char *at;
    const char *end;
    rpc_error *error;
    char *shown; /* if it is set, the copy of the text that cJSON is given */
    size_t nulls;
    withheld_integer *withheld;
    withheld_integer **last_link;
} scanner;

static bool refuse(const scanner *in, const char *at, const char *fault)
{
    return rpc_fail(in->error, RPC_PARSE_ERROR, "%s at byte %td", fault, at - in->start);
}

static bool skip_one_of(scanner *in, char a, char b)
{
    bool is_there = in->at < in->end && (*in->at == a || *in->at == b);
    in->at += is_there;
    return is_there;
}

/* Gives their value, if they are few enough. */
static uint64_t read_digits(scanner *in)
{
    uint64_t value = 0;
    const char *at = in->at;
    for (; at < in->end && *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    in->at = at;
    return value;
}

static bool skip_digits(scanner *in)
{
    const char *first = in->at;
    read_digits(in);
    return in->at > first;
}

/* Overwrites what has been scanned since `first` in cJSON's copy, and gives where; or NULL. */
static char *conceal(scanner *in, const char *first, char filler)
{
    if (!in->shown)
        in->shown = arena_copy(in->error->memory, in->start, (size_t)(in->end - in->start));
    return in->shown ? memset(in->shown + (first - in->start), filler, (size_t)(in->at - first))
                     : NULL;
}

HOT_PATH static bool withhold_integer(scanner *in, const char *first, double value, bool is_exact)
{
    arena *memory = in->error->memory;
    char *place = conceal(in, first, ' ');
    withheld_integer *integer = arena_alloc(memory, sizeof *integer);
    char *text = is_exact ? NULL : arena_copy_text(memory, first, (size_t)(in->at - first));
    if (!place || !integer || !(is_exact || text))
        return rpc_fail_no_memory(in->error);
    memcpy(place, stand_in, sizeof stand_in);
    *integer = (withheld_integer){NULL, ++in->nulls, text ? strtod(text, NULL) : value, text};
    *in->last_link = integer;
    in->last_link = &integer->next;
    return true;
}

static bool scan_number(scanner *in)
{
    const char *first = in->at;
    bool is_negative = skip_one_of(in, '-', '-');
    double whole = (double)(int64_t)read_digits(in);
    const char *whole_end = in->at;
    ptrdiff_t digits = whole_end - first - is_negative;
    bool is_sound = digits == 1 || (digits > 1 && first[is_negative] != '0');
    if (skip_one_of(in, '.', '.'))
        is_sound &= skip_digits(in);
    if (skip_one_of(in, 'e', 'E')) {
        skip_one_of(in, '+', '-');
        is_sound &= skip_digits(in);
    }
    if (!is_sound)
        return refuse(in, first, "malformed number");
    if (in->at - first > LONGEST_NUMBER)
        return refuse(in, first, "a number is longer than 63 characters");
    return in->at != whole_end || (size_t)(in->at - first) < sizeof stand_in ||
           withhold_integer(in, first, is_negative ? -whole : whole,
                            digits <= LONGEST_EXACT_INTEGER);
}

/* The code unit of a \uXXXX escape at this place, or -1. */
static long code_unit_at(const scanner *in, const char *at)
{
    if (in->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[5] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* cJSON would end the string here, and what is left could pass for another id or key. So it is
 * given bytes that are not UTF-8 instead. */
static bool refuse_zero(scanner *in, const char *escape)
{
    refuse(in, escape, "a string holds U+0000");
    return conceal(in, escape, '\xff') != NULL;
}

static bool scan_escape(scanner *in)
{
    const char *first = in->at;
    if (in->end - first >= 2 && first[1] && strchr("\"\\/bfnrt", first[1])) {
        in->at += 2;
        return true;
    }
    long unit = code_unit_at(in, first);
    if (unit < 0)
        return refuse(in, first, "malformed escape");
    in->at += 6;
    if (unit == 0)
        return refuse_zero(in, first);
    if (unit < 0xd800 || unit > 0xdfff)
        return true;
    long low = code_unit_at(in, in->at);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return refuse(in, first, "half of a surrogate pair");
    in->at += 6;
    return true;
}

static bool scan_string(scanner *in)
{
    const char *first = in->at++;
    for (;;) {
        const char *at = in->at;
        while (at < in->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
            at++;
        in->at = at;
        if (at == in->end)
            return refuse(in, first, "a string is not closed");
        if (skip_one_of(in, '"', '"'))
            return true;
        if (*at != '\\')
            return refuse(in, at, "a string holds an unescaped control character");
        if (!scan_escape(in))
            return false;
    }
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

const char *text_trim(const char *text, size_t *length)
{
    static const char mark[] = "\xef\xbb\xbf";
    const char *end = text + *length;
    if (*length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0)
        text += strlen(mark);
    while (text < end && is_space(*text))
        text++;
    while (text < end && is_space(end[-1]))
        end--;
    *length = (size_t)(end - text);
    return text;
}

static bool scan(scanner *in, size_t max_nesting)
{
    size_t depth = 0;
    while (in->at < in->end) {
        char c = *in->at;
        if (c == '"' || c == '-' || (c >= '0' && c <= '9')) {
            if (!(c == '"' ? scan_string(in) : scan_number(in)))
                return false;
            continue;
        }
        if ((c == '{' || c == '[') && ++depth > max_nesting)
            return rpc_fail(in->error, RPC_LIMIT,
                            "the JSON nests past the limit of %zu levels (--max-nesting)",
                            max_nesting);
        if ((c == '}' || c == ']') && depth > 0)
            depth--;
        if (((unsigned char)c < ' ' && !is_space(c)) || (c & 0x80))
            return refuse(in, in->at, "unexpected character");
        in->nulls += c == 'n'; /* which no other word has */
        in->at++;
    }
    return depth == 0 || refuse(in, in->at, "the JSON stops short (a message takes one line)");
}

// NOLINTNEXTLINE(misc-no-recursion): the scan has bounded the nesting
static void restore_integers(scanner *in, cJSON *value)
{
    for (; value && in->withheld; value = value->next) {
        if (value->child) {
            restore_integers(in, value->child);
        } else if (value->type == cJSON_NULL && ++in->nulls == in->withheld->ordinal) {
            value->type = cJSON_Number;
            value->valuedouble = in->withheld->value;
            value->valuestring = in->withheld->text;
            in->withheld = in->withheld->next;
        }
    }
}

static cJSON *build_tree(scanner *in)
{
    parsing.memory = in->error->memory;
    parsing.ran_out = false;
    const char *text = in->shown ? in->shown : in->start;
    const char *stop = text;
    size_t length = (size_t)(in->end - in->start);
    cJSON *tree = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (tree && stop < text + length && is_space(*stop))
        stop++;
    const char *at = in->start + (stop - text);
    if (tree && at == in->end)
        return tree;
    if (parsing.ran_out)
        (void)rpc_fail_no_memory(in->error);
    else
        refuse(in, at, tree ? "unexpected text after the JSON" : "malformed JSON");
    return NULL;
}

/* Most messages are, and this loop is vectorised where u8_check() is not. */
static bool is_ascii(const char *text, size_t length)
{
    unsigned char seen = 0;
    for (size_t i = 0; i < length; i++)
        seen |= (unsigned char)text[i];
    return seen < 0x80;
}

cJSON *json_parse(const char *text, size_t length, size_t max_nesting, rpc_error *error)
{
    scanner in = {.start = text, .at = text, .end = text + length, .error = error};
    in.last_link = &in.withheld;
    const uint8_t *broken = is_ascii(text, length) ? NULL : u8_check((const uint8_t *)text, length);
    if (broken)
        refuse(&in, (const char *)broken, "invalid UTF-8");

    cJSON *tree = scan(&in, max_nesting) ? build_tree(&in) : NULL;
    if (broken && !tree)
        refuse(&in, (const char *)broken, "invalid UTF-8");
    in.nulls = 0;
    restore_integers(&in, tree);
    return tree;
}
