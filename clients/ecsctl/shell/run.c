/* run: a file of commands, each as it would be typed in the shell. */
#include <errno.h>
#include <stdlib.h>

#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/scan.h"
#include "clients/ecsctl/shell/line.h"

enum {
    LONGEST_COMMAND = 64 << 20,
};

typedef struct {
    FILE *file;
    size_t lines_read;
    size_t first_line; /* of the command */
    ecs_buffer command;
    ecs_buffer line;
} command_reader;

/* At the end of the file, it leaves the buffer empty. Otherwise that ends with a NUL. */
static ctl_status read_line(command_reader *in)
{
    buffer_truncate(&in->line, 0);
    int byte;
    while ((byte = getc(in->file)) != EOF && byte != '\n' && !in->line.failed) {
        if (byte == '\0')
            return output_failure(CTL_MISUSED, "the file holds a NUL byte; save it as UTF-8 text");
        buffer_append_byte(&in->line, (char)byte);
    }
    if (ferror(in->file))
        return output_failure(CTL_MISUSED, "cannot read the file: %s", strerror(errno));
    if (byte != EOF || in->line.size > 0)
        buffer_append_byte(&in->line, '\0');
    if (in->line.failed)
        return output_failure(CTL_MISUSED, "the line is over %d MB", LONGEST_COMMAND >> 20);
    in->lines_read++;
    if (in->line.size == 0)
        return CTL_OK;

    size_t length = in->line.size - 1;
    const char *text = text_trim(in->line.data, &length);
    memmove(in->line.data, text, length);
    in->line.data[length] = '\0';
    if (strchr(in->line.data, '\r'))
        return output_failure(CTL_MISUSED, "a line must end in LF or CRLF, and not in CR alone");
    return CTL_OK;
}

/* A command goes on over the next line while its JSON is open, or after a backslash. */
static ctl_status read_command(command_reader *in)
{
    buffer_truncate(&in->command, 0);
    for (long depth = 0;;) {
        if (in->command.size == 0)
            in->first_line = in->lines_read + 1;
        ctl_status status = read_line(in);
        if (status != CTL_OK)
            return status;
        if (in->line.size == 0)
            return in->command.size ? output_failure(CTL_MISUSED, "the file ends within a command")
                                    : CTL_OK;
        const char *text = in->line.data;
        if (!*text || (*text == '#' && (in->command.size == 0 || text[1] == ' ')))
            continue;

        size_t length = (size_t)(scan_code(text, &depth) - text);
        bool is_continued = length > 0 && text[length - 1] == '\\';
        buffer_append(&in->command, text, length - is_continued);
        buffer_append_byte(&in->command, is_continued || depth > 0 ? ' ' : '\0');
        if (in->command.failed)
            return output_failure(CTL_MISUSED, "the command is over %d MB", LONGEST_COMMAND >> 20);
        if (!is_continued && depth <= 0)
            return CTL_OK;
    }
}

static ctl_status run_commands(ctl_call *call, FILE *file, const char *name)
{
    ctl_options options = *call->options;
    options.origin = FROM_FILE;
    command_reader in = {file, .command.limit = LONGEST_COMMAND, .line.limit = LONGEST_COMMAND};
    ctl_status status = read_command(&in);
    while (status == CTL_OK && in.command.size > 0) {
        status = line_run(call->session, &options, in.command.data);
        if (status == CTL_OK)
            status = read_command(&in);
    }
    if (status != CTL_OK)
        output_complaint("stopped at line %zu of %s", in.first_line, name);
    ecs_buffer_clear(&in.command);
    ecs_buffer_clear(&in.line);
    return status;
}

static ctl_status run_file(ctl_call *call)
{
    const char *path = command_text(call, "file");
    if (call->options->origin == FROM_FILE)
        return output_failure(CTL_MISUSED, "a file of commands cannot run another");
    if (strcmp(path, "-") == 0 && call->options->origin == FROM_ARGUMENTS)
        return run_commands(call, stdin, "standard input");
    FILE *file = fopen(path, "re");
    if (!file)
        return output_failure(CTL_MISUSED, "cannot read %s: %s", path, strerror(errno));
    ctl_status status = run_commands(call, file, path);
    fclose(file);
    return status;
}

const ctl_command ctl_run = {
    .about = {"run", "Run a file of commands, and stop at the first that fails.",
              RPC_PARAMS(
                  {"file", RPC_STRING, "Its path, or - for standard input.", .required = true}),
              .is_roomless = true},
    .run = run_file,
    .is_offline = true,
};
