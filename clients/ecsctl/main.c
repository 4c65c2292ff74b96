/* ecsctl: talks to ecsd from a terminal or a script. This file decides what is being asked for. */
#include <unistd.h>

#include "clients/ecsctl/command.h"
#include "clients/ecsctl/shell/shell.h"

static ctl_status run(ctl_session *session, ctl_options *options)
{
    if (options->wants_version) {
        puts("ecsctl " ECSD_VERSION);
        return output_flush();
    }
    if (options->wants_help)
        return command_run(session, options, (const char *[]){"help", options->words[0], NULL});
    if (options->words[0])
        return command_run(session, options, options->words);
    if (!isatty(STDIN_FILENO))
        return output_failure(CTL_MISUSED, "give a method; ecsctl --help lists them, and "
                                           "\"ecsctl run -\" reads commands from standard input");
    options->origin = FROM_SHELL;
    return shell_run(session, options);
}

int main(int argc, char **argv)
{
    json_init();
    ctl_options options;
    ctl_status status = options_read(&options, argc, argv);
    if (status != CTL_OK)
        return (int)status;

    ctl_session session;
    status = session_init(&session, &options);
    if (status == CTL_OK)
        status = run(&session, &options);
    session_clear(&session);
    if (status == CTL_OK)
        status = output_flush();
    return (int)status;
}
