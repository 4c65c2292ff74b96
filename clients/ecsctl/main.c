/* ecsctl: calls ecsd's methods from a shell. This file decides what a command line asks for. */
#include <stdio.h>

#include "clients/ecsctl/command.h"
#include "clients/ecsctl/help.h"
#include "clients/ecsctl/types.h"
#include "protocol/methods/methods.h"

static bool is_word(const char *word, const char *expected)
{
    return word && strcmp(word, expected) == 0;
}

static ctl_status run_method(const ctl_options *options, const char *const *words, bool wants_help)
{
    arena memory = {0};
    rpc_error error = {.memory = &memory};
    const rpc_method *method = rpc_method_find(words[0], &error);
    ctl_status status = CTL_OK;
    if (!method)
        status = output_misuse(&error);
    else if (wants_help)
        help_method(method);
    else
        status = command_run(options, &(ctl_command){method->name, method, output_json}, words + 1);
    arena_clear(&memory);
    return status;
}

static ctl_status run_types(const ctl_options *options, const char *const *words, bool wants_help)
{
    if (wants_help) {
        help_types();
        return CTL_OK;
    }
    if (words[1])
        return output_failure(CTL_MISUSED,
                              "types takes no arguments; its room is -r ROOM before it");
    return command_run(options, &(ctl_command){words[0], &rpc_schema, types_print}, words + 1);
}

static ctl_status run(const ctl_options *options)
{
    bool says_help = is_word(options->words[0], "help");
    const char *const *words = options->words + says_help;
    bool wants_help = says_help || options->wants_help ||
                      (words[0] && (is_word(words[1], "--help") || is_word(words[1], "-h")));

    if (options->wants_version)
        puts("ecsctl " ECSD_VERSION);
    else if (is_word(words[0], "types"))
        return run_types(options, words, wants_help);
    else if (words[0])
        return run_method(options, words, wants_help);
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
