/* A word ends at white space outside brackets. A phrase goes on to the next --param or JSON object.
 * Either may instead be in single quotes, or be a JSON string. */
#include "clients/ecsctl/shell/line.h"

#include <ctype.h>

#include "clients/ecsctl/params.h"
#include "clients/ecsctl/scan.h"

#define SPACES " \t\r\n"

typedef struct {
    typed_line *line;
    const char *here;
    uint64_t given;           /* a bit for each param that has a value */
    const rpc_param *awaited; /* whose name was the word before */
    bool is_past_names;       /* after -- */
} splitter;

bool line_is_phrase(const rpc_param *param)
{
    return param && (param->type == RPC_EXPRESSIONS || strcmp(param->name, "query") == 0 ||
                     strcmp(param->name, "require") == 0);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

/* `#42` is a handle, so after the first word a comment's sign stands apart. */
static bool is_end(const char *text)
{
    return !*text || (text[0] == '#' && strchr(SPACES, text[1]));
}

static bool is_param_name(const char *text)
{
    return text[0] == '-' && text[1] == '-' && isalpha((unsigned char)text[2]);
}

static const char *end_of_phrase(const char *start)
{
    const char *end = scan_to(start, SPACES);
    for (const char *next;
         next = skip_spaces(end), !is_end(next) && !is_param_name(next) && *next != '{';)
        end = scan_to(next, SPACES);
    return end;
}

static const char *copy_word(splitter *in, const char *start, const char *end)
{
    return arena_copy_text(&in->line->memory, start, (size_t)(end - start));
}

/* A ref keeps its double quotes, which are what make "42" a name. */
static const char *read_quoted(splitter *in, const rpc_param *param)
{
    const char *start = in->here;
    const char *end = start + 1;
    while (*end && *end != *start)
        end += *start == '"' && end[0] == '\\' && end[1] ? 2 : 1;
    in->here = end + (*end != '\0');
    if (!*end)
        in->line->fault = "a quote is not closed";
    else if (!strchr(SPACES, *in->here))
        in->line->fault = "a closing quote must end its word";
    if (*start == '\'' || in->line->fault)
        return copy_word(in, start + 1, end);
    if (param && param->type == RPC_REF)
        return copy_word(in, start, in->here);

    rpc_error error = {.memory = &in->line->memory};
    const cJSON *text = json_parse(start, (size_t)(in->here - start), 1, &error);
    if (error.kind != RPC_NO_ERROR)
        in->line->fault = "text in double quotes takes JSON's escapes; single quotes take none";
    return in->line->fault ? "" : text->valuestring;
}

static const char *read_value(splitter *in, const rpc_param *param)
{
    const char *start = in->here;
    in->line->last = start;
    in->line->param = param;
    if (*start == '\'' || *start == '"')
        return read_quoted(in, param);
    in->here = line_is_phrase(param) ? end_of_phrase(start) : scan_to(start, SPACES);
    return copy_word(in, start, in->here);
}

static bool push(splitter *in, const char *word)
{
    return word && ARRAY_PUSH(NULL, &in->line->words, word);
}

static uint64_t bit_of(const splitter *in, const rpc_param *param)
{
    return param ? UINT64_C(1) << (param - in->line->command.about.params) : 0;
}

static bool read_name(splitter *in)
{
    const char *start = in->here;
    const char *end = start + strcspn(start, "=" SPACES);
    const rpc_method *about = &in->line->command.about;
    const rpc_param *param =
        about->name ? params_named(about, start + 2, (size_t)(end - start - 2)) : NULL;
    in->line->last = start;
    in->line->param = NULL;
    in->given |= bit_of(in, param);
    in->is_past_names = end == start + 2;
    in->here = end + (*end == '=');
    if (*end != '=') {
        in->awaited = param;
        return push(in, copy_word(in, start, end));
    }
    const char *value = read_value(in, param);
    size_t length = (size_t)(end + 1 - start);
    char *word = value ? arena_alloc(&in->line->memory, length + strlen(value) + 1) : NULL;
    if (word)
        memcpy(mempcpy(word, start, length), value, strlen(value) + 1);
    return push(in, word);
}

static const rpc_param *next_free_param(const splitter *in)
{
    const rpc_param *param = in->line->command.about.params;
    while (param && param->name && in->given & bit_of(in, param))
        param++;
    return param && param->name ? param : NULL;
}

static bool is_word(const char *text, const char *word)
{
    return strcspn(text, SPACES) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

static bool read_next(splitter *in)
{
    const rpc_param *param = in->awaited;
    in->awaited = NULL;
    if (param && param->type == RPC_BOOL && !is_word(in->here, "true") &&
        !is_word(in->here, "false"))
        param = NULL;
    if (!param && !in->is_past_names && strncmp(in->here, "--", 2) == 0)
        return read_name(in);
    if (!param)
        param = next_free_param(in);
    in->given |= bit_of(in, param);
    return push(in, read_value(in, param));
}

bool line_split(typed_line *line, const char *text)
{
    splitter in = {line, skip_spaces(text)};
    if (*in.here && *in.here != '#') {
        if (!push(&in, read_value(&in, NULL)))
            return false;
        if (!command_find(line->words.items[0], &line->command,
                          &(rpc_error){.memory = &line->memory}))
            line->command = (ctl_command){0};
        while (in.here = skip_spaces(in.here), !is_end(in.here)) {
            if (!read_next(&in))
                return false;
        }
    }
    return ARRAY_PUSH(NULL, &line->words, NULL);
}

void line_clear(typed_line *line)
{
    ARRAY_CLEAR(NULL, &line->words);
    arena_clear(&line->memory);
}

ctl_status line_run(ctl_session *session, const ctl_options *options, const char *text)
{
    typed_line line = {0};
    ctl_status status = line_split(&line, text) ? CTL_OK : output_no_memory();
    if (status == CTL_OK && line.fault)
        status = output_failure(CTL_MISUSED, "%s", line.fault);
    if (status == CTL_OK && line.words.items[0])
        status = command_run(session, options, line.words.items);
    line_clear(&line);
    return status;
}
