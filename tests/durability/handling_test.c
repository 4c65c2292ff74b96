/* What people do to a sound data directory, after a stop or a crash. None of it counts as damage.
 */
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/trial.h"

static void read_it(void)
{
    cr_assert_gt(select_number("SELECT count(*) FROM journal"), 0);
}

static void vacuum_it(void)
{
    alter_database("VACUUM");
}

static void copy_it_without_its_index(void)
{
    unlink(DATABASE_INDEX);
}

static void replace_it_with_a_compact_copy(void)
{
    sqlite3 *db = open_database(SQLITE_OPEN_READONLY);
    cr_assert_eq(sqlite3_exec(db, "VACUUM INTO 'copy.db'", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    cr_assert_eq(rename("copy.db", DATABASE), 0);
    unlink(DATABASE_LOG);
}

static void assert_nothing_is_lost(client *c, int signal)
{
    static void (*const handlings[])(void) = {read_it, vacuum_it, copy_it_without_its_index,
                                              replace_it_with_a_compact_copy};
    for (size_t i = 0; i < COUNT_OF(handlings); i++) {
        call(c, "room.snapshot");
        call(c, "spawn");
        daemon_stop(signal);
        handlings[i]();
        assert_checks_as_sound();
        c = restart_in_arena(signal);
        cr_assert_eq(count_of(c, ""), (long long)i + 1);
    }
}

ROOM_TEST(handling, after_a_stop)
{
    assert_nothing_is_lost(c, SIGTERM);
}

ROOM_TEST(handling, after_a_crash)
{
    assert_nothing_is_lost(c, SIGKILL);
}

ROOM_TEST(handling, a_log_that_another_program_is_writing_is_left_alone)
{
    call(c, "spawn");
    daemon_stop(SIGKILL);
    sqlite3 *db = open_database(SQLITE_OPEN_READWRITE);
    cr_assert_eq(sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    const struct timespec long_ago[2] = {0};
    cr_assert_eq(utimensat(AT_FDCWD, DATABASE_LOG, long_ago, 0), 0);

    cr_assert(is_start_refused(daemon_launch()));
    struct stat log;
    cr_assert_eq(stat(DATABASE_LOG, &log), 0);
    cr_assert_eq(log.st_mtime, 0, "the log was written to");
    sqlite3_close(db);
    cr_assert_eq(count_of(restart_in_arena(SIGTERM), ""), 1);
}
