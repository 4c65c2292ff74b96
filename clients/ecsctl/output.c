/* Printing results and failures. */
#include "clients/ecsctl/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/ecsctl/terminal.h"
#include "protocol/json_write.h"

enum {
    LONGEST_COMPLAINT = 8192, /* room for the longest path and the words around it */
};

typedef void (*text_filter)(ecs_buffer *out, const char *text, size_t size);

static void apply_filter(ecs_buffer *text, text_filter filter)
{
    if (text->failed)
        return;
    ecs_buffer before = buffer_take(text);
    filter(text, before.data, before.size);
    ecs_buffer_clear(&before);
}

static ctl_status print_json(const cJSON *value, bool is_indented)
{
    ecs_buffer text = {0};
    json_tree(&text, value);
    apply_filter(&text, terminal_escape);
    if (is_indented)
        apply_filter(&text, terminal_indent);
    buffer_append_byte(&text, '\n');
    return output_escaped(&text);
}

ctl_status output_json(const cJSON *value)
{
    return print_json(value, isatty(STDOUT_FILENO));
}

ctl_status output_json_line(const cJSON *value)
{
    return print_json(value, false);
}

ctl_status output_escaped(ecs_buffer *text)
{
    if (!text->failed && text->size)
        fwrite(text->data, 1, text->size, stdout);
    ctl_status status = text->failed ? output_no_memory() : output_flush();
    ecs_buffer_clear(text);
    return status;
}

ctl_status output_flush(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return output_failure(CTL_FAILED, "cannot write the output: %s", strerror(errno));
    return CTL_OK;
}

void output_complaint(const char *format, ...)
{
    char message[LONGEST_COMPLAINT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    ecs_buffer text = {0};
    terminal_escape(&text, message, strlen(message));
    buffer_append_byte(&text, '\0');
    fprintf(stderr, "ecsctl: %s\n", text.failed ? "out of memory" : text.data);
    ecs_buffer_clear(&text);
}

ctl_status output_misuse(const rpc_error *error)
{
    if (error->suggestion)
        output_complaint("%s; did you mean \"%s\"?", error->message, error->suggestion);
    else
        output_complaint("%s", error->message);
    return CTL_MISUSED;
}
