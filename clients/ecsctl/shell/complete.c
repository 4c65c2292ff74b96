/* Finding the word at the cursor, and writing what is offered so that the line reads it back. */
#include "clients/ecsctl/shell/complete.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/shell/line.h"
#include "clients/ecsctl/shell/vocabulary.h"
#include "clients/ecsctl/terminal.h"
#include "protocol/json_write.h"

typedef enum {
    IN_WORD,
    IN_LIST,
    IN_QUERY,
    IN_JSON,
} setting;

typedef struct {
    setting within;
    const char *value; /* the whole of the param's value */
    const char *start; /* of what is being completed, at its quote if it has one */
    bool is_ref;
} spot;

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

static const char *start_of_name(const char *text, const char *end)
{
    while (end > text && (is_name_byte(end[-1]) || end[-1] == '.'))
        end--;
    return end;
}

static const char *open_quote_in(const char *text)
{
    const char *open = NULL;
    for (; *text; text++) {
        if (*text == '"')
            open = open ? NULL : text;
        text += text[0] == '\\' && text[1];
    }
    return open;
}

static spot find_spot(const rpc_param *param, const char *value)
{
    const char *name = start_of_name(value, value + strlen(value));
    if (line_is_phrase(param)) {
        const char *quote = open_quote_in(value + (*value == '"'));
        return (spot){IN_QUERY, value, quote ? quote : name};
    }
    if (param && param->type == RPC_OBJECT)
        return (spot){IN_JSON, value, name};
    if (param && (param->type == RPC_STRINGS || param->type == RPC_REFS))
        return (spot){IN_LIST, value, strchr(value, ',') ? strrchr(value, ',') + 1 : value};
    return (spot){IN_WORD, value, value, param && param->type == RPC_REF};
}

/* The name before the innermost bracket that is open at the spot, which may be empty; or NULL. */
static const char *owner_of(arena *memory, spot at, const char *brackets)
{
    const char *end = at.start;
    for (size_t depth = 1; depth > 0;
         depth += (size_t)(*end == brackets[1]) - (*end == brackets[0])) {
        if (end-- == at.value)
            return NULL;
    }
    while (at.within == IN_JSON && end > at.value && strchr("\": ", end[-1]))
        end--;
    const char *start = start_of_name(at.value, end - (end > at.value && end[-1] == '+'));
    return arena_copy_text(memory, start, (size_t)(end - start));
}

/* Definitions take entities as their arguments, and are capitalised; functions are not. */
static void gather(offers *found, const typed_line *line, spot at)
{
    const rpc_method *about = &line->command.about;
    const char *owner = owner_of(&found->memory, at, at.within == IN_JSON ? "{}" : "()");
    if (line->words.count == 2)
        offer_commands(found);
    else if (!line->param || (at.start == at.value && *at.start == '-'))
        offer_params(found, about);
    else if (at.within == IN_JSON && owner && *owner)
        offer_fields(found, owner);
    else if (at.within == IN_QUERY &&
             (*at.start == '"' || (owner && isupper((unsigned char)*owner))))
        offer_entities(found);
    else if (at.within == IN_QUERY || at.within == IN_JSON)
        offer_definitions(found);
    else
        offer_values(found, about, line->param);
}

static const char *stem_of(arena *memory, const char *typed)
{
    const char *closed = *typed == '"' ? arena_format(memory, "%s\"", typed) : NULL;
    rpc_error error = {.memory = memory};
    const cJSON *text = closed ? json_parse(closed, strlen(closed), 1, &error) : NULL;
    return text && !error.kind ? text->valuestring : typed + (*typed == '\'' || *typed == '"');
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Of sorted words. It never ends inside a character. */
static size_t shared_length(const offers *found)
{
    const char *first = found->words.items[0];
    const char *last = found->words.items[found->words.count - 1];
    size_t length = 0;
    while (first[length] && first[length] == last[length])
        length++;
    while (length > 0 && (first[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static bool needs_quotes(spot at, const char *word)
{
    if (at.within == IN_JSON || at.within == IN_LIST)
        return false;
    bool is_plain = !(isdigit((unsigned char)*word) && (at.is_ref || at.within == IN_QUERY)) &&
                    !(*word == '-' && at.is_ref);
    for (const char *rest = word; *rest; rest++)
        is_plain &= is_name_byte(*rest) || strchr(at.within == IN_QUERY ? "." : ".-/:", *rest);
    ecs_buffer escaped = {0};
    terminal_escape(&escaped, word, strlen(word));
    is_plain &= escaped.size == strlen(word);
    ecs_buffer_clear(&escaped);
    return !is_plain || *at.start == '"' || *at.start == '\'';
}

static void write_word(ecs_buffer *out, spot at, const char *word, bool is_whole)
{
    ecs_buffer text = {0};
    if (needs_quotes(at, word)) {
        json_text(&text, word);
        text.size -= !is_whole && !text.failed;
    } else {
        buffer_append_text(&text, word);
    }
    if (is_whole && at.within == IN_WORD && word[strlen(word) - 1] != '/')
        buffer_append_byte(&text, ' ');
    terminal_escape(out, text.data, text.size);
    buffer_append_byte(out, '\0');
    out->failed |= text.failed;
    ecs_buffer_clear(&text);
}

static size_t add_escaped(page *out, const char *word, size_t columns)
{
    page escaped = {0};
    page_add(&escaped, INK_PLAIN, "%s", word);
    size_t width = page_add_cut(out, INK_PLAIN, escaped.text.data, escaped.text.size, columns);
    ecs_buffer_clear(&escaped.text);
    return width;
}

static void list_choices(page *out, const offers *found)
{
    size_t width = 1;
    for (size_t i = 0; i < found->words.count; i++) {
        width = size_max(width, add_escaped(out, found->words.items[i], out->width));
        buffer_truncate(&out->text, 0);
    }
    size_t across = size_max(out->width / (width + 2), 1);
    for (size_t i = 0; i < found->words.count; i++) {
        page_repeat(out, INK_PLAIN, " ",
                    width + 2 - add_escaped(out, found->words.items[i], width));
        if ((i + 1) % across == 0 || i + 1 == found->words.count)
            page_end_line(out);
    }
    if (found->is_partial)
        page_line(out, INK_FAINT, "… and more");
}

static void choose(completion *result, offers *found, spot at)
{
    qsort((void *)found->words.items, found->words.count, sizeof(char *), by_text);
    size_t length = shared_length(found);
    bool is_whole = found->words.count == 1;
    const char *shared = arena_copy_text(&found->memory, found->words.items[0], length);
    result->replaced = strlen(at.start);
    if (shared && !found->is_partial && (is_whole || length > strlen(found->stem)))
        write_word(&result->inserted, at, shared, is_whole);
    else
        list_choices(&result->choices, found);
}

completion complete_line(ctl_session *session, const char *text)
{
    completion result = {.choices = page_for(STDOUT_FILENO)};
    offers found = {session};
    typed_line line = {0};
    /* With a letter added, the cursor is in the last word even if none has been begun. */
    const char *probe = arena_format(&found.memory, "%sx", text);
    if (probe && line_split(&line, probe) && line.last) {
        spot at = find_spot(line.param, text + (line.last - probe));
        found.stem = stem_of(&found.memory, at.start);
        gather(&found, &line, at);
        if (found.words.count > 0)
            choose(&result, &found, at);
    }
    line_clear(&line);
    ARRAY_CLEAR(NULL, &found.words);
    arena_clear(&found.memory);
    return result;
}

void completion_clear(completion *self)
{
    ecs_buffer_clear(&self->inserted);
    ecs_buffer_clear(&self->choices.text);
}
