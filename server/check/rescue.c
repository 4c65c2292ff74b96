#include "server/check/rescue.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/check/verify.h"
#include "server/data_directory.h"
#include "server/store/database_check.h"

#define FOLDER_PATTERN "damaged-XXXXXX"

static const char *const log_files[] = {DATABASE_FILE "-wal", DATABASE_FILE "-shm"};

/* A room that had lost its name could be created again, empty, by the next client to want it. */
static bool copy_rooms(database *refuge, findings *found)
{
    database *db = database_open_for_check(false, findings_add_problem, found);
    if (!db)
        return log_failure("out of memory");
    if (database_has_failed(db))
        findings_add_problem(found, database_error(db));
    bool is_copied = !database_has_failed(db) &&
                     verify_streams(db, (salvage){refuge, .keeps_names = true}, found) &&
                     !found->lacks_names && found->rooms > found->damaged_rooms;
    database_close(db);
    return is_copied;
}

static bool link_into(const char *folder, const char *file)
{
    char path[sizeof FOLDER_PATTERN "/" DATABASE_FILE "-wal"];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    return link(file, path) == 0 || errno == ENOENT;
}

/* They are linked and not moved, as a start that found no database would make an empty one. */
static bool put_aside(char *folder)
{
    bool is_kept = mkdtemp(folder) && link_into(folder, DATABASE_FILE);
    for (size_t i = 0; is_kept && i < COUNT_OF(log_files); i++)
        is_kept = link_into(folder, log_files[i]);
    return (is_kept && sync_directory(folder) && sync_directory(".")) ||
           log_failure("cannot put " DATABASE_FILE " aside: %s", strerror(errno));
}

static bool replace_with(database *refuge)
{
    if (!database_install_draft(refuge))
        return log_failure("cannot finish the copy: %s", database_error(refuge));
    /* If a log stays, opening the database says so. */
    for (size_t i = 0; i < COUNT_OF(log_files); i++)
        unlink(log_files[i]);
    return true;
}

bool rescue_if_cut_short(const char *shown_path)
{
    if (!database_is_cut_short())
        return true;
    char folder[] = FOLDER_PATTERN;
    findings found = {.are_logged = true};
    database *refuge = database_open_draft();
    bool is_rescued =
        refuge && copy_rooms(refuge, &found) && put_aside(folder) && replace_with(refuge);
    database_close(refuge);
    if (!is_rescued)
        return log_failure("cannot open %s/" DATABASE_FILE
                           ": it is cut short, and no copy of it can be served; it is left as it "
                           "is, for \"ecsd check\"",
                           shown_path);
    log_line(LOG_ERROR,
             DATABASE_FILE " was cut short, and is kept as it was in %s/%s; serving a copy of the "
                           "%zu of its %zu rooms that are whole, without their history",
             shown_path, folder, found.rooms - found.damaged_rooms, found.rooms);
    return true;
}
