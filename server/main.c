/* ecsd: sets up the process, then runs the server, a simulation or a check. */
#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "protocol/json_read.h"
#include "server/access/token.h"
#include "server/base/log.h"
#include "server/check/check.h"
#include "server/server.h"
#include "server/sim/sim.h"

enum {
    LARGEST_REUSED_BLOCK = 32 << 20,
};

static void prepare_process(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* the write fails instead, as on a full disk */

    /* The soft limit is low only for the sake of select(), and each connection is a descriptor. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }

    /* Large replies and columns come and go every tick. Left to itself, malloc() hands their pages
     * back at once, and faulting them in again costs a sixth of such a reply. */
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_REUSED_BLOCK);
    json_init();
}

/* Points the settings at an absolute path, for free(). */
static bool locate_scripts(config *settings, char **path)
{
    if (!settings->scripts)
        return true;
    DIR *folder = opendir(settings->scripts);
    if (!folder || closedir(folder) != 0 || !(*path = realpath(settings->scripts, NULL)))
        return log_failure("cannot use the scripts folder %s: %s", settings->scripts,
                           strerror(errno));
    settings->scripts = *path;
    return true;
}

static int serve(int argc, char **argv)
{
    config settings;
    config_outcome outcome = config_read(&settings, argc, argv);
    if (outcome != CONFIG_RUN)
        return outcome == CONFIG_ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;
    umask(S_IRWXG | S_IRWXO); /* all that we create is private */

    /* These come first, while a relative path still means what was meant. */
    char *scripts = NULL;
    char *token = NULL;
    data_directory data = {.lock = -1};
    bool succeeded = locate_scripts(&settings, &scripts) && token_from_environment(&token) &&
                     data_directory_enter(&data, settings.data);
    if (succeeded) {
        log_line(LOG_INFO, "ecsd %s starting, with %zu event loops and its data in %s",
                 ECSD_VERSION, settings.threads, data.path);
        succeeded = (token || token_from_directory(&data, &token)) &&
                    server_run(&settings, token, data.path);
    }
    data_directory_leave(&data);
    free(token);
    free(scripts);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* getopt() begins its messages with the first argument, which should be the program's name. */
static char **drop_command(char **argv)
{
    argv[1] = argv[0];
    return argv + 1;
}

int main(int argc, char **argv)
{
    prepare_process();
    if (argc > 1 && strcmp(argv[1], "sim") == 0)
        return sim_main(argc - 1, drop_command(argv));
    if (argc > 1 && strcmp(argv[1], "check") == 0)
        return check_main(argc - 1, drop_command(argv));
    return serve(argc, argv);
}
