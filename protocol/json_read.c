#include "protocol/json_read.h"

#include <unistr.h>

#include "protocol/json_scan.h"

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

const char *text_trim(const char *text, size_t *length)
{
    static const char mark[] = "\xef\xbb\xbf";
    const char *end = text + *length;
    if (*length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0)
        text += strlen(mark);
    while (text < end && json_is_space(*text))
        text++;
    while (text < end && json_is_space(end[-1]))
        end--;
    *length = (size_t)(end - text);
    return text;
}

static cJSON *build_tree(json_scanner *in)
{
    parsing.memory = in->error->memory;
    parsing.ran_out = false;
    const char *text = in->shown ? in->shown : in->start;
    const char *stop = text;
    size_t length = (size_t)(in->end - in->start);
    cJSON *tree = cJSON_ParseWithLengthOpts(text, length, &stop, false);
    while (tree && stop < text + length && json_is_space(*stop))
        stop++;
    const char *at = in->start + (stop - text);
    if (tree && at == in->end)
        return tree;
    if (parsing.ran_out)
        (void)rpc_fail_no_memory(in->error);
    else
        json_scan_refuse(in, at, tree ? "unexpected text after the JSON" : "malformed JSON");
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
    json_scanner in = {.start = text, .at = text, .end = text + length, .error = error};
    const uint8_t *broken = is_ascii(text, length) ? NULL : u8_check((const uint8_t *)text, length);
    if (broken)
        json_scan_refuse(&in, (const char *)broken, "invalid UTF-8");

    cJSON *tree = json_scan(&in, max_nesting) ? build_tree(&in) : NULL;
    if (broken && !tree)
        json_scan_refuse(&in, (const char *)broken, "invalid UTF-8");
    json_scan_restore(&in, tree);
    return tree;
}
