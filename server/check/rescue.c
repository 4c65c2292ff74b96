#include "server/check/rescue.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/base/log.h"
#include "server/check/verify.h"
#include "server/data_directory.h"
#include "server/store/database_check.h"

enum {
    LONGEST_FOLDER = 64,
};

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

static bool make_copy(void)
{
    findings found = {.are_logged = true};
    database *refuge = database_open_draft();
    bool is_made = refuge && copy_rooms(refuge, &found) &&
                   (database_install_draft(refuge, DATABASE_RESCUED) ||
                    log_failure("cannot finish the copy: %s", database_error(refuge)));
    database_close(refuge);
    if (is_made)
        log_line(LOG_ERROR, DATABASE_FILE " is damaged, and %zu of its %zu rooms are whole",
                 found.rooms - found.damaged_rooms, found.rooms);
    return is_made;
}

static bool put_aside(const char *folder)
{
    static const char *const files[] = {DATABASE_FILE "-shm", DATABASE_FILE "-wal", DATABASE_FILE};
    bool is_moved = (mkdir(folder, S_IRWXU) == 0 || errno == EEXIST) && sync_directory(".");
    for (size_t i = 0; is_moved && i < COUNT_OF(files); i++) {
        char path[LONGEST_FOLDER + sizeof "/" DATABASE_FILE "-wal"];
        snprintf(path, sizeof path, "%s/%s", folder, files[i]);
        is_moved = rename(files[i], path) == 0 || errno == ENOENT;
    }
    return is_moved && sync_directory(folder) && sync_directory(".");
}

/* The folder is named for the copy's time, so a start that follows a crash chooses the same. */
static bool exchange(const struct stat *copy, const char *shown_path)
{
    char folder[LONGEST_FOLDER];
    snprintf(folder, sizeof folder, "damaged-%lld.%09ld", (long long)copy->st_mtim.tv_sec,
             copy->st_mtim.tv_nsec);
    if (!put_aside(folder) || rename(DATABASE_RESCUED, DATABASE_FILE) != 0 || !sync_directory("."))
        return log_failure("cannot put " DATABASE_RESCUED " in place: %s", strerror(errno));
    log_line(LOG_ERROR, "the damaged database is kept as it was in %s/%s, and a copy is served",
             shown_path, folder);
    return true;
}

bool rescue_database(const char *shown_path)
{
    struct stat copy;
    bool is_refused = stat(DATABASE_RESCUED, &copy) != 0 && database_needs_rescue() && !make_copy();
    /* One with a broken page can still be read, and marks itself again. */
    bool was_marked = unlink(DATABASE_BROKEN_MARK) == 0;
    if (is_refused && !was_marked)
        return log_failure("cannot open %s/" DATABASE_FILE
                           ": it is cut short, and no copy of it can be served; it is left as it "
                           "is, for \"ecsd check\"",
                           shown_path);
    return stat(DATABASE_RESCUED, &copy) != 0 || exchange(&copy, shown_path);
}
