/* Reading the options and the environment. */
#include "clients/ecsctl/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "protocol/endpoint.h"

const char options_help[] =
    "  -r, --room ROOM          Join this room first. Also ECSD_ROOM.\n"
    "  -d, --data DIR           Reach the daemon that keeps its data here. Also ECSD_DATA.\n"
    "  -c, --connect HOST:PORT  Use TCP, with the token from ECSD_TOKEN or ECSD_TOKEN_FILE.\n"
    "  -j, --json               Print JSON, as for a pipe.\n"
    "  -t, --table              Print tables, as for a terminal.\n"
    "  -h, --help               Print this help.\n"
    "  -V, --version            Print the version.\n";

/* The plus stops at the method, and the colon keeps getopt from printing users' text itself. */
static const char short_options[] = "+:r:d:c:jthV";
static const struct option long_options[] = {
    {"room", required_argument, NULL, 'r'},    {"data", required_argument, NULL, 'd'},
    {"connect", required_argument, NULL, 'c'}, {"json", no_argument, NULL, 'j'},
    {"table", no_argument, NULL, 't'},         {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},       {0},
};

const char *options_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static ctl_status take_option(ctl_options *options, int letter, const char *word)
{
    if (letter == '?')
        return output_failure(CTL_MISUSED, "there is no option %s; see ecsctl --help", word);
    if (letter == ':' || (optarg && !*optarg))
        return output_failure(CTL_MISUSED, "%s needs a value", word);

    if (letter == 'r')
        options->room = optarg;
    else if (letter == 'd')
        options->data = optarg;
    else if (letter == 'c')
        options->address = optarg;
    else if (letter == 'j' || letter == 't')
        options->is_readable = letter == 't';
    else if (letter == 'h')
        options->wants_help = true;
    else
        options->wants_version = true;
    return CTL_OK;
}

ctl_status options_read(ctl_options *options, int argc, char **argv)
{
    *options = (ctl_options){.default_room = options_variable("ECSD_ROOM"),
                             .is_readable = isatty(STDOUT_FILENO)};
    while (optind < argc) {
        const char *word = argv[optind];
        int letter = getopt_long(argc, argv, short_options, long_options, NULL);
        if (letter == -1)
            break;
        ctl_status status = take_option(options, letter, word);
        if (status != CTL_OK)
            return status;
    }
    if (options->data && options->address)
        return output_failure(CTL_MISUSED, "give --data or --connect, not both");
    if (!options->data)
        options->data = options_variable("ECSD_DATA");
    options->words = (const char *const *)argv + optind;
    return CTL_OK;
}

ctl_status options_read_token(char **token)
{
    const char *text = options_variable("ECSD_TOKEN");
    const char *path = options_variable("ECSD_TOKEN_FILE");
    if (text && path)
        return output_failure(CTL_MISUSED, "ECSD_TOKEN and ECSD_TOKEN_FILE are both set: keep one");
    if (text) {
        *token = strdup(text);
        return *token ? CTL_OK : output_no_memory();
    }
    if (!path)
        return output_failure(CTL_MISUSED,
                              "a token is needed: set ECSD_TOKEN, or set ECSD_TOKEN_FILE to a file "
                              "such as the daemon's DIR/" ENDPOINT_TOKEN_FILE);
    *token = endpoint_read_token(path);
    if (!*token)
        return output_failure(CTL_MISUSED, "cannot read ECSD_TOKEN_FILE, %s: %s", path,
                              strerror(errno));
    return CTL_OK;
}
