#include "protocol/json_scan.h"

#include <stdlib.h>

#include "protocol/json_build.h"

enum {
    LONGEST_NUMBER = 63,        /* cJSON reads no further */
    LONGEST_EXACT_INTEGER = 15, /* digits that a double always holds */
    DEEPEST_LIST_WITHHELD = 2,  /* as in a list of edges; it bounds how often a byte is tried */
};

/* cJSON loses a long integer's digits, and is slow over numbers and over the long lists of handles
 * that most large requests are. So where there is room, it is shown this in their place. */
static const char stand_in[4] = "null";

struct withheld_value {
    withheld_value *next;
    size_t ordinal; /* among the nulls that cJSON is shown */
    cJSON *items;   /* of a list, or else it is an integer */
    double number;
    char *text; /* only if it is long */
};

bool json_scan_refuse(const json_scanner *in, const char *at, const char *fault)
{
    return rpc_fail(in->error, RPC_PARSE_ERROR, "%s at byte %td", fault, at - in->start);
}

static bool skip_one_of(json_scanner *in, char a, char b)
{
    bool is_there = in->at < in->end && (*in->at == a || *in->at == b);
    in->at += is_there;
    return is_there;
}

/* Gives their value, if they are few enough. */
static uint64_t read_digits(json_scanner *in)
{
    uint64_t value = 0;
    const char *at = in->at;
    for (; at < in->end && *at >= '0' && *at <= '9'; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    in->at = at;
    return value;
}

static bool skip_digits(json_scanner *in)
{
    const char *first = in->at;
    read_digits(in);
    return in->at > first;
}

/* Overwrites what has been scanned since `first` in cJSON's copy, and gives where; or NULL. */
static char *conceal(json_scanner *in, const char *first, char filler)
{
    if (!in->shown)
        in->shown = arena_copy(in->error->memory, in->start, (size_t)(in->end - in->start));
    return in->shown ? memset(in->shown + (first - in->start), filler, (size_t)(in->at - first))
                     : NULL;
}

/* The value is what has been scanned since `first`. */
HOT_PATH static bool withhold(json_scanner *in, const char *first, withheld_value value)
{
    char *place = conceal(in, first, ' ');
    withheld_value *kept = arena_alloc(in->error->memory, sizeof *kept);
    if (!place || !kept)
        return rpc_fail_no_memory(in->error);
    memcpy(place, stand_in, sizeof stand_in);
    *kept = (withheld_value){NULL, ++in->nulls, value.items, value.number, value.text};
    *in->last_link = kept;
    in->last_link = &kept->next;
    return true;
}

static bool withhold_integer(json_scanner *in, const char *first, double value, bool is_exact)
{
    if (is_exact)
        return withhold(in, first, (withheld_value){.number = value});
    char *text = arena_copy_text(in->error->memory, first, (size_t)(in->at - first));
    return text ? withhold(in, first, (withheld_value){.number = strtod(text, NULL), .text = text})
                : rpc_fail_no_memory(in->error);
}

static bool scan_number(json_scanner *in)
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
        return json_scan_refuse(in, first, "malformed number");
    if (in->at - first > LONGEST_NUMBER)
        return json_scan_refuse(in, first, "a number is longer than 63 characters");
    return in->at != whole_end || (size_t)(in->at - first) < sizeof stand_in ||
           withhold_integer(in, first, is_negative ? -whole : whole,
                            digits <= LONGEST_EXACT_INTEGER);
}

/* Gives the next character but for white space, or 0. */
static int peek(json_scanner *in)
{
    while (in->at < in->end && json_is_space(*in->at))
        in->at++;
    return in->at < in->end ? *in->at : 0;
}

static cJSON *read_handle(json_scanner *in)
{
    const char *first = in->at;
    double value = (double)(int64_t)read_digits(in);
    ptrdiff_t digits = in->at - first;
    bool is_plain = digits == 1 || (digits > 1 && digits <= LONGEST_EXACT_INTEGER && *first != '0');
    return is_plain ? json_new_number(in->error->memory, value) : NULL;
}

/* Reads a list of handles, or of such lists. At anything else it gives NULL. */
// NOLINTNEXTLINE(misc-no-recursion): the levels are counted
HOT_PATH static cJSON *read_handles(json_scanner *in, size_t levels)
{
    cJSON *list = levels > 0 ? json_new(in->error->memory, cJSON_Array) : NULL;
    while (list) {
        in->at++; /* the bracket or a comma */
        if (!json_add(list, NULL, peek(in) == '[' ? read_handles(in, levels - 1) : read_handle(in)))
            return NULL;
        if (peek(in) != ',')
            break;
    }
    return list && skip_one_of(in, ']', ']') ? list : NULL;
}

/* Gives the items of the list that starts here, if it can be withheld. Or else nothing is used up.
 */
static cJSON *try_handles(json_scanner *in, size_t levels_left)
{
    const char *first = in->at;
    size_t mark = in->error->memory->used;
    const cJSON *list = read_handles(in, size_min(levels_left, DEEPEST_LIST_WITHHELD));
    if (list && (size_t)(in->at - first) >= sizeof stand_in)
        return list->child;
    arena_rewind(in->error->memory, mark);
    in->at = first;
    return NULL;
}

/* The code unit of a \uXXXX escape at this place, or -1. */
static long code_unit_at(const json_scanner *in, const char *at)
{
    if (in->end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[5] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* cJSON would end the string here, and what is left could pass for another id or key. So it is
 * given bytes that are not UTF-8 instead. */
static bool refuse_zero(json_scanner *in, const char *escape)
{
    json_scan_refuse(in, escape, "a string holds U+0000");
    return conceal(in, escape, '\xff') != NULL;
}

static bool scan_escape(json_scanner *in)
{
    const char *first = in->at;
    if (in->end - first >= 2 && first[1] && strchr("\"\\/bfnrt", first[1])) {
        in->at += 2;
        return true;
    }
    long unit = code_unit_at(in, first);
    if (unit < 0)
        return json_scan_refuse(in, first, "malformed escape");
    in->at += 6;
    if (unit == 0)
        return refuse_zero(in, first);
    if (unit < 0xd800 || unit > 0xdfff)
        return true;
    long low = code_unit_at(in, in->at);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return json_scan_refuse(in, first, "half of a surrogate pair");
    in->at += 6;
    return true;
}

static bool scan_string(json_scanner *in)
{
    const char *first = in->at++;
    for (;;) {
        const char *at = in->at;
        while (at < in->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
            at++;
        in->at = at;
        if (at == in->end)
            return json_scan_refuse(in, first, "a string is not closed");
        if (skip_one_of(in, '"', '"'))
            return true;
        if (*at != '\\')
            return json_scan_refuse(in, at, "a string holds an unescaped control character");
        if (!scan_escape(in))
            return false;
    }
}

bool json_scan(json_scanner *in, size_t max_nesting)
{
    size_t depth = 0;
    in->last_link = &in->withheld;
    while (in->at < in->end) {
        char c = *in->at;
        if (c == '"' || c == '-' || (c >= '0' && c <= '9')) {
            if (!(c == '"' ? scan_string(in) : scan_number(in)))
                return false;
            continue;
        }
        const char *first = in->at;
        cJSON *items = c == '[' ? try_handles(in, max_nesting - depth) : NULL;
        if (items) {
            if (!withhold(in, first, (withheld_value){.items = items}))
                return false;
            continue;
        }
        if ((c == '{' || c == '[') && ++depth > max_nesting)
            return rpc_fail(in->error, RPC_LIMIT,
                            "the JSON nests past the limit of %zu levels (--max-nesting)",
                            max_nesting);
        if ((c == '}' || c == ']') && depth > 0)
            depth--;
        if (((unsigned char)c < ' ' && !json_is_space(c)) || (c & 0x80))
            return json_scan_refuse(in, in->at, "unexpected character");
        in->nulls += c == 'n'; /* which no other word has */
        in->at++;
    }
    return depth == 0 ||
           json_scan_refuse(in, in->at, "the JSON stops short (a message takes one line)");
}

// NOLINTNEXTLINE(misc-no-recursion): the scan has bounded the nesting
static void restore(json_scanner *in, cJSON *value)
{
    for (; value && in->withheld; value = value->next) {
        if (value->child) {
            restore(in, value->child);
        } else if (value->type == cJSON_NULL && ++in->nulls == in->withheld->ordinal) {
            value->type = in->withheld->items ? cJSON_Array : cJSON_Number;
            value->child = in->withheld->items;
            value->valuedouble = in->withheld->number;
            value->valuestring = in->withheld->text;
            in->withheld = in->withheld->next;
        }
    }
}

void json_scan_restore(json_scanner *in, cJSON *tree)
{
    in->nulls = 0;
    restore(in, tree);
}
