/* Finding the text that a fault is in, and pointing at it. */
#include "clients/ecsctl/show/notice.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/page.h"
#include "clients/ecsctl/terminal.h"

enum {
    INDENT = 2,
    WIDEST_QUOTE = 160,
    LONGEST_FIELD_TOLD = 48, /* the daemon cuts a key of `set` to this in a message */
};

static void print_aside(page *out)
{
    if (!out->text.failed)
        fwrite(out->text.data, 1, out->text.size, stderr);
    ecs_buffer_clear(&out->text);
}

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* A lone value is its own first item. */
static const cJSON *item_at(const cJSON *list, size_t index)
{
    const cJSON *item = cJSON_IsArray(list) ? list->child : list;
    for (; item && index > 0; index--)
        item = item->next;
    return item;
}

/* The message begins by naming the text, as in `select[1]: `, unless it is the query itself. */
static const cJSON *faulty_text(const char *message, const cJSON *params)
{
    const char *rest;
    if ((rest = after(message, "select[")))
        return item_at(json_member(params, "select"), strtoul(rest, NULL, 10));
    if ((rest = after(message, "order_by[")))
        return item_at(json_member(params, "order_by"), strtoul(rest, NULL, 10));
    if (!(rest = after(message, "set[\"")))
        return json_member(params, json_member(params, "require") ? "require" : "query");
    JSON_EACH (field, json_member(params, "set")) {
        size_t length = strnlen(field->string, LONGEST_FIELD_TOLD);
        if (strncmp(rest, field->string, length) == 0 && after(rest + length, "\"]"))
            return field;
    }
    return NULL;
}

/* A query that was laid out over several lines is quoted on one. */
static void quote(ecs_buffer *out, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        size_t length = size_min(strcspn(text, "\t\r\n"), (size_t)(end - text));
        terminal_escape(out, text, length);
        text += length;
        if (text < end) {
            buffer_append_byte(out, ' ');
            text++;
        }
    }
}

static void draw_caret(page *out, const ecs_buffer *quoted, size_t fault)
{
    size_t room = size_max(size_min(out->width, WIDEST_QUOTE), 20) - INDENT - 1;
    size_t before = terminal_width(quoted->data, fault);
    size_t skipped = before < room - 1 ? 0 : terminal_fit(quoted->data, fault, before - room / 2);
    page_add(out, INK_PLAIN, "%*s", INDENT + (skipped ? 2 : 0), skipped ? "…" : "");
    page_add_cut(out, INK_PLAIN, quoted->data + skipped, quoted->size - skipped, room);
    page_end_line(out);
    page_repeat(out, INK_PLAIN, " ",
                INDENT + terminal_width(quoted->data + skipped, fault - skipped));
    page_line(out, INK_BAD, "^");
}

static void point_at(const char *text, size_t offset)
{
    page out = page_for(STDERR_FILENO);
    ecs_buffer quoted = {0};
    quote(&quoted, text, offset);
    size_t fault = quoted.size;
    quote(&quoted, text + offset, strlen(text + offset));
    if (!quoted.failed && quoted.size > 0) {
        draw_caret(&out, &quoted, fault);
        print_aside(&out);
    }
    ecs_buffer_clear(&quoted);
}

void notice_refusal(const cJSON *error, const cJSON *params)
{
    const cJSON *data = json_member(error, "data");
    const char *message = json_text_at(error, "message");
    output_complaint("%s: %s", json_text_at(data, "kind"), message);

    const cJSON *index = json_member(data, "index");
    if (index) {
        params = json_member(item_at(json_member(params, "commands"), json_whole(index)), "params");
        if (after(message, "commands[") && strchr(message, ' '))
            message = strchr(message, ' ') + 1;
    }
    const cJSON *offset = json_member(data, "offset");
    const char *text = cJSON_GetStringValue(faulty_text(message, params));
    if (offset && text && json_whole(offset) <= strlen(text))
        point_at(text, json_whole(offset));
}

void notice_show(const cJSON *notification)
{
    const char *kind = json_text_at(notification, "method");
    const cJSON *params = json_member(notification, "params");
    if (strcmp(kind, "warning") == 0) {
        notice_refusal(params, NULL);
        return;
    }
    page out = page_for(STDERR_FILENO);
    page_add(&out, INK_NOTABLE, "%s ", kind);
    page_value(&out, params);
    page_end_line(&out);
    print_aside(&out);
}
