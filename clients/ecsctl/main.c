/* ecsctl: calls ecsd's methods from a shell. This file decides what a command line asks for. */
#include <stdio.h>

#include "clients/ecsctl/command.h"
#include "clients/ecsctl/help.h"
#include "protocol/methods/methods.h"

static bool is_word(const char *word, const char *expected)
{
    return word && strcmp(word, expected) == 0;
}

static ctl_status print_help(const char *name)
{
    arena memory = {0};
    rpc_error error = {.memory = &memory};
    ctl_command command;
    ctl_status status = command_find(name, &command, &error) ? CTL_OK : output_misuse(&error);
    if (status == CTL_OK)
        help_method(&command.about);
    arena_clear(&memory);
    return status;
}

static ctl_status run(const ctl_options *options)
{
    bool says_help = is_word(options->words[0], "help");
    const char *const *words = options->words + says_help;
    bool wants_help = says_help || options->wants_help ||
                      (words[0] && (is_word(words[1], "--help") || is_word(words[1], "-h")));

    if (options->wants_version)
        puts("ecsctl " ECSD_VERSION);
    else if (words[0] && wants_help)
        return print_help(words[0]);
    else if (words[0])
        return command_run(&(ctl_session){0}, options, words);
    else if (wants_help)
        help_overview();
    else
        return output_failure(CTL_MISUSED, "give a method; ecsctl --help lists them");
    return CTL_OK;
}

int main(int argc, char **argv)
{
    json_init();
    ctl_options options;
    ctl_status status = options_read(&options, argc, argv);
    if (status == CTL_OK)
        status = run(&options);
    if (status == CTL_OK)
        status = output_flush();
    return (int)status;
}
