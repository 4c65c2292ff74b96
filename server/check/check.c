#include "server/check/check.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/check/verify.h"
#include "server/config.h"
#include "server/data_directory.h"
#include "server/store/database_check.h"

enum {
    EXIT_DAMAGED = 1,
    EXIT_NOT_CHECKED = 3,
};

typedef struct {
    config settings;
    const char *salvage; /* or NULL */
} check_options;

static const config_option salvage_option = {
    .name = "salvage",
    .placeholder = "DIR",
    .member = offsetof(check_options, salvage),
    .summary = "also copy the rooms that load into this new data directory",
};

static config_outcome print_help(void)
{
    puts("Usage: ecsd check [OPTION]...\n"
         "Verify a data directory by rebuilding every room, snapshot and history in it.\n");
    config_describe(config_find("data"));
    config_describe(&salvage_option);
    puts("  --help\n\n"
         "It changes nothing in the directory, and can run beside the daemon.\n"
         "The exit status is 0 if all is sound, 1 if there is damage, 2 for bad options,\n"
         "and 3 if the check could not be made.");
    return CONFIG_ANSWERED;
}

static config_outcome read_options(check_options *chosen, int argc, char **argv)
{
    static const struct option known[] = {
        {"data", required_argument, NULL, 'd'},
        {"salvage", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    const char *data = NULL;
    bool is_sound = true;
    for (int found; is_sound && (found = getopt_long(argc, argv, "h", known, NULL)) >= 0;) {
        if (found == 'h')
            return print_help();
        if (found == 'd')
            data = optarg;
        else
            is_sound = found == 's' && config_apply_flag(chosen, &salvage_option, optarg);
    }
    if (is_sound && optind < argc)
        fprintf(stderr, "ecsd: unexpected argument \"%s\"\n", argv[optind]);
    else if (is_sound && config_settle(&chosen->settings, config_find("data"), data))
        return CONFIG_RUN;
    fputs("Try 'ecsd check --help'.\n", stderr);
    return CONFIG_REFUSED;
}

typedef struct {
    int origin; /* the working directory that the paths were given in */
    data_directory data;
    database *db;
    data_directory refuge_directory;
    database *refuge;
    findings found;
} check;

static bool open_refuge(check *self, const char *path)
{
    umask(S_IRWXG | S_IRWXO);
    if (fchdir(self->origin) != 0)
        return log_failure("cannot go back: %s", strerror(errno));
    if (access(path, F_OK) == 0)
        return log_failure("--salvage makes a new directory, and %s exists", path);
    return data_directory_enter(&self->refuge_directory, path) &&
           ((self->refuge = database_open_draft()) != NULL || log_failure("out of memory"));
}

/* Says whether there is a verdict. */
static bool run(check *self, const check_options *chosen)
{
    bool is_in_use;
    if (!data_directory_visit(&self->data, chosen->settings.data, &is_in_use))
        return false;
    self->db = database_open_for_check(is_in_use, findings_add_problem, &self->found);
    if (!self->db)
        return log_failure("out of memory");
    if (database_is_damaged(self->db)) {
        findings_add_problem(&self->found, database_error(self->db));
        return true;
    }
    if (database_has_failed(self->db))
        return log_failure("cannot check %s/" DATABASE_FILE ": %s", self->data.path,
                           database_error(self->db));
    if (chosen->salvage && !open_refuge(self, chosen->salvage))
        return false;
    database_check_structure(self->db, findings_add_problem, &self->found);
    return verify_streams(self->db, (salvage){self->refuge}, &self->found) &&
           (!self->refuge || database_install_draft(self->refuge, DATABASE_FILE) ||
            log_failure("cannot finish the copy: %s", database_error(self->refuge)));
}

int check_main(int argc, char **argv)
{
    check_options chosen = {0};
    config_outcome outcome = read_options(&chosen, argc, argv);
    if (outcome != CONFIG_RUN)
        return outcome == CONFIG_ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;

    check self = {.origin = open(".", O_PATH | O_CLOEXEC), .refuge_directory.lock = -1};
    bool has_verdict = run(&self, &chosen);
    if (has_verdict)
        findings_summarise(&self.found);
    if (has_verdict && self.refuge)
        printf("salvaged into %s: rooms %zu\n", self.refuge_directory.path,
               self.found.rooms - self.found.damaged_rooms);
    database_close(self.refuge);
    database_close(self.db);
    data_directory_leave(&self.refuge_directory);
    data_directory_leave(&self.data);
    if (self.origin >= 0)
        close(self.origin);
    if (!has_verdict)
        return EXIT_NOT_CHECKED;
    return self.found.problems ? EXIT_DAMAGED : EXIT_SUCCESS;
}
