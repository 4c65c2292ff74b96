/* help: only the layout is here. What it says of commands and params is their tables'. */
#include <ctype.h>
#include <stdio.h>

#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/convert.h"
#include "protocol/methods/methods.h"

static const char introduction[] =
    "Usage: ecsctl [OPTIONS] COMMAND [VALUE...] [--PARAM VALUE...]\n"
    "       ecsctl [OPTIONS]\n"
    "\n"
    "Runs a command, or calls a method of the ecsd daemon. With neither, opens a shell.\n"
    "A terminal gets tables, and a pipe gets JSON.\n"
    "\n"
    "  ecsctl room.create arena\n"
    "  ecsctl -r arena spawn ship\n"
    "  ecsctl -r arena spawn pilot\n"
    "  ecsctl -r arena relate pilot ChildOf ship\n"
    "  ecsctl -r arena query 'ChildOf(ship)' --limit 10\n"
    "\n"
    "Bare values fill a method's params in order, passing over those given by name.\n"
    "A REF is a handle (42) or a name (ship). A name of digits is quoted: '\"42\"'.\n";

static void print_summary(const rpc_method *about)
{
    printf("  %-17s %s\n", about->name, about->summary);
}

static void print_overview(void)
{
    printf("%s\nOptions:\n%s\nCommands:\n", introduction, options_help);
    for (const ctl_command *const *command = ctl_commands; *command; command++)
        print_summary(&(*command)->about);
    puts("\nMethods:");
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        print_summary(*method);
}

static void print_usage(const rpc_method *method)
{
    printf("Usage: ecsctl %s%s", method->is_roomless ? "" : "-r ROOM ", method->name);
    for (const rpc_param *param = method->params; param->name; param++) {
        fputs(param->required ? " " : " [", stdout);
        for (const char *letter = param->name; *letter; letter++)
            putchar(toupper((unsigned char)*letter));
        fputs(param->required ? "" : "]", stdout);
    }
    putchar('\n');
}

static void print_param(const rpc_param *param)
{
    printf("  --%s ", param->name);
    if (param->type == RPC_CHOICE) {
        for (const char *const *choice = param->choices; *choice; choice++)
            printf("%s%s", choice == param->choices ? "" : "|", *choice);
    } else {
        fputs(convert_placeholder(param->type), stdout);
    }
    printf("\n      %s\n", param->summary);
}

static void print_method(const rpc_method *method)
{
    if (method->hosted == RPC_HOST_AUTH) {
        puts("Usage: ecsctl auth\n\nPresent the token from ECSD_TOKEN or ECSD_TOKEN_FILE.");
        return;
    }
    print_usage(method);
    printf("\n%s\n%s", method->summary, method->params->name ? "\n" : "");
    for (const rpc_param *param = method->params; param->name; param++)
        print_param(param);
}

static ctl_status run_help(ctl_call *call)
{
    const char *name = command_text(call, "command");
    rpc_error error = {.memory = call->memory};
    ctl_command command;
    if (!name)
        print_overview();
    else if (command_find(name, &command, &error))
        print_method(&command.about);
    else
        return output_misuse(&error);
    return output_flush();
}

const ctl_command ctl_help = {
    .about = {"help", "List the commands and methods, or describe one.",
              RPC_PARAMS({"command", RPC_STRING, "A command or method."}), .is_roomless = true},
    .run = run_help,
    .is_offline = true,
};
