/* Read a line, run it, and go round again. */
#include "clients/ecsctl/shell/shell.h"

#include <stdlib.h>

#include "clients/ecsctl/shell/editor.h"
#include "clients/ecsctl/shell/line.h"

static bool is_farewell(const char *line)
{
    size_t length = strlen(line);
    line = text_trim(line, &length);
    return length == strlen("quit") &&
           (memcmp(line, "quit", length) == 0 || memcmp(line, "exit", length) == 0);
}

/* An interrupt or the end of a stream hangs up, and notifications and completion need a connection.
 * One that was lost waits for the next command. */
static void get_ready(ctl_session *session)
{
    if (session->was_lost)
        return;
    ctl_status status = session_prepare(session, true);
    if (status != CTL_OK && session->channel.socket < 0)
        session->was_lost = true;
    else if (status == CTL_OK)
        session->was_lost = session_idle(session, 0) == CTL_UNREACHABLE;
}

static void converse(editor *input, const ctl_options *options)
{
    puts("ecsctl " ECSD_VERSION ". Tab completes, \"help\" lists the commands, and Ctrl-D leaves.");
    for (char *line; (line = editor_read(input)); free(line)) {
        if (is_farewell(line)) {
            free(line);
            return;
        }
        ctl_status status = line_run(input->session, options, line);
        if (editor_take_interrupt(input) || status == CTL_INTERRUPTED)
            putchar('\n');
        get_ready(input->session);
    }
}

ctl_status shell_run(ctl_session *session, const ctl_options *options)
{
    /* The room of ECSD_ROOM may be yet to be created. */
    ctl_status status = session_prepare(session, true);
    if (status != CTL_OK && (options->room || session->channel.socket < 0))
        return status;
    editor input;
    status = editor_open(&input, session);
    if (status == CTL_OK)
        converse(&input, options);
    editor_close(&input);
    return status;
}
