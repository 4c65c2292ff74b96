/* The layout of the help. What it says of methods and params is the table's. */
#include "clients/ecsctl/help.h"

#include <ctype.h>
#include <stdio.h>

#include "clients/ecsctl/convert.h"
#include "clients/ecsctl/options.h"
#include "protocol/methods/methods.h"

static const char introduction[] =
    "Usage: ecsctl [OPTIONS] METHOD [VALUE...] [--PARAM VALUE...]\n"
    "       ecsctl [OPTIONS] types\n"
    "       ecsctl help [METHOD]\n"
    "\n"
    "Calls a method of the ecsd daemon and prints its result as JSON.\n"
    "\n"
    "  ecsctl room.create arena\n"
    "  ecsctl -r arena spawn ship\n"
    "  ecsctl -r arena spawn pilot\n"
    "  ecsctl -r arena relate pilot ChildOf ship\n"
    "  ecsctl -r arena query 'ChildOf(ship)' --limit 10\n"
    "\n"
    "Bare values fill a method's params in order, passing over those given by name.\n"
    "A REF is a handle (42) or a name (ship). A name of digits is quoted: '\"42\"'.\n";

void help_overview(void)
{
    size_t width = 0;
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        width = size_max(width, strlen((*method)->name));

    printf("%s\nOptions:\n%s\nMethods:\n", introduction, options_help);
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        printf("  %-*s  %s\n", (int)width, (*method)->name, (*method)->summary);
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

void help_method(const rpc_method *method)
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
