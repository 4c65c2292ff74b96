/* Colours, and how values are worded. */
#include "clients/ecsctl/show/page.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "clients/ecsctl/json.h"
#include "clients/ecsctl/options.h"
#include "clients/ecsctl/terminal.h"
#include "protocol/json_write.h"

static const char *const ink_codes[] = {
    [INK_HEADING] = "\x1b[1m", [INK_FAINT] = "\x1b[2m",    [INK_NAME] = "\x1b[36m",
    [INK_GOOD] = "\x1b[32m",   [INK_NOTABLE] = "\x1b[33m", [INK_BAD] = "\x1b[31m",
};

page page_for(int descriptor)
{
    struct winsize window;
    if (ioctl(descriptor, TIOCGWINSZ, &window) != 0)
        return (page){.width = SIZE_MAX, .height = SIZE_MAX};
    const char *kind = options_variable("TERM");
    return (page){
        .width = window.ws_col ? window.ws_col : 80,
        .height = window.ws_row ? window.ws_row : 24,
        .has_colour = !options_variable("NO_COLOR") && kind && strcmp(kind, "dumb") != 0,
    };
}

static void begin_ink(page *out, ink colour)
{
    if (out->has_colour && colour != INK_PLAIN)
        buffer_append_text(&out->text, ink_codes[colour]);
}

static void end_ink(page *out, ink colour)
{
    if (out->has_colour && colour != INK_PLAIN)
        buffer_append_text(&out->text, "\x1b[0m");
}

__attribute__((format(printf, 3, 0))) static void
add_formatted(page *out, ink colour, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) {
        out->text.failed = true;
        return;
    }
    begin_ink(out, colour);
    terminal_escape(&out->text, text, (size_t)length);
    end_ink(out, colour);
    free(text);
}

void page_add(page *out, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(out, colour, format, arguments);
    va_end(arguments);
}

void page_line(page *out, ink colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(out, colour, format, arguments);
    va_end(arguments);
    page_end_line(out);
}

void page_end_line(page *out)
{
    while (out->text.size > 0 && out->text.data[out->text.size - 1] == ' ')
        out->text.size--;
    buffer_append_byte(&out->text, '\n');
}

size_t page_add_cut(page *out, ink colour, const char *text, size_t size, size_t columns)
{
    if (size == 0 || columns == 0)
        return 0;
    bool is_cut = terminal_fit(text, size, columns) < size;
    size_t kept = is_cut ? terminal_fit(text, size, columns - 1) : size;
    begin_ink(out, colour);
    buffer_append(&out->text, text, kept);
    buffer_append_text(&out->text, is_cut ? "…" : "");
    end_ink(out, colour);
    return terminal_width(text, kept) + is_cut;
}

void page_repeat(page *out, ink colour, const char *text, size_t times)
{
    begin_ink(out, colour);
    for (size_t i = 0; i < times; i++)
        buffer_append_text(&out->text, text);
    end_ink(out, colour);
}

static void add_json(page *out, const cJSON *value)
{
    ecs_buffer json = {0};
    json_tree(&json, value);
    if (json.failed)
        out->text.failed = true;
    else
        terminal_escape(&out->text, json.data, json.size);
    ecs_buffer_clear(&json);
}

void page_value(page *out, const cJSON *value)
{
    if (cJSON_IsString(value)) {
        page_add(out, INK_PLAIN, "%s", value->valuestring);
    } else if (cJSON_IsObject(value)) {
        JSON_EACH (member, value) {
            page_add(out, INK_FAINT, "%s%s: ", member == value->child ? "" : ", ", member->string);
            add_json(out, member);
        }
    } else if (value) {
        add_json(out, value);
    }
}

void page_entity(page *out, uint64_t entity, const char *name)
{
    bool is_named = name && *name;
    if (is_named)
        page_add(out, INK_NAME, "%s ", name);
    page_add(out, is_named ? INK_FAINT : INK_PLAIN, "#%" PRIu64, entity);
}

void page_bytes(page *out, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    page_add(out, INK_PLAIN, "%.*f %s", unit > 0, bytes, units[unit]);
}

void page_time(page *out, double unix_seconds)
{
    time_t when = unix_seconds > 0 && unix_seconds < JSON_EXACT_INTEGER ? (time_t)unix_seconds : 0;
    struct tm parts;
    char text[64];
    if (localtime_r(&when, &parts) && strftime(text, sizeof text, "%F %T %Z", &parts))
        page_add(out, INK_PLAIN, "%s", text);
}

ctl_status page_print(page *out)
{
    return output_escaped(&out->text);
}

/* No mode of the terminal is changed, so a signal may end the program at any time. Each line is
 * erased as it is written over, which does not flicker as clearing the screen would. */
ctl_status page_print_screen(page *out, bool is_first)
{
    page screen = {.text.failed = out->text.failed};
    page_repeat(&screen, INK_PLAIN, "\n", is_first ? out->height : 0);
    buffer_append_text(&screen.text, "\x1b[H\x1b[K");
    for (size_t i = 0; i < out->text.size; i++) {
        buffer_append_byte(&screen.text, out->text.data[i]);
        buffer_append_text(&screen.text, out->text.data[i] == '\n' ? "\x1b[K" : "");
    }
    buffer_append_text(&screen.text, "\x1b[J");
    ecs_buffer_clear(&out->text);
    return page_print(&screen);
}
