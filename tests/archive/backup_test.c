/* ecsctl backup. */
#include <glob.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/archive/support/files.h"
#include "tests/ecsctl/run.h"

static void assert_is_sound(const char *path)
{
    sqlite3 *db;
    sqlite3_stmt *verdict;
    cr_assert_eq(sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE, NULL), SQLITE_OK);
    cr_assert_eq(sqlite3_prepare_v2(db, "PRAGMA integrity_check", -1, &verdict, NULL), SQLITE_OK);
    cr_assert_eq(sqlite3_step(verdict), SQLITE_ROW);
    cr_assert_str_eq((const char *)sqlite3_column_text(verdict, 0), "ok");
    sqlite3_finalize(verdict);
    sqlite3_close(db);
}

static client *start_from(const char *backup)
{
    assert_is_sound(backup);
    daemon_stop(SIGTERM);
    cr_assert_eq(rename(DATA_DIRECTORY, "old"), 0);
    cr_assert_eq(mkdir(DATA_DIRECTORY, S_IRWXU), 0);
    cr_assert_eq(rename(backup, DATA_DIRECTORY "/ecsd.db"), 0);
    return start_in_arena("");
}

ROOM_TEST(backup, it_is_private_and_a_daemon_opens_it)
{
    make_large(c);
    call(c, "room.snapshot {'label':'kept'}");
    spawn_named(c, "latest");
    const char *state = state_of(c);
    file_write("copy.db", "an earlier one");
    cr_assert_str_empty(printed_text(CTL("backup", "copy.db")));
    call(c, "room.reset");

    struct stat file;
    cr_assert_eq(stat("copy.db", &file), 0);
    cr_assert_eq(file.st_mode & 0777, 0600);
    cr_assert_eq(glob("{copy.db?*," DATA_DIRECTORY "/backup*}", GLOB_BRACE, NULL, &(glob_t){0}),
                 GLOB_NOMATCH);
    client *restored = start_from("copy.db");
    cr_assert_str_eq(state_of(restored), state);
    call(restored, "room.restore {'snapshot':'kept'}");
}

ROOM_TEST(backup, over_tcp_and_under_writes_it_has_whole_ticks_and_all_that_was_answered)
{
    setenv("ECSD_TOKEN", daemon_token(), 1);
    call(c, "spawn {'count':700}");
    const char *address = daemon_address();
    pid_t backup =
        program_start("backup", ARGS(ECSCTL_BINARY, "--connect", address, "backup", "copy.db"));
    int status;
    while ((status = program_poll(backup)) < 0)
        call(c, "spawn {'count':7}");
    cr_assert_eq(status, 0, "%s", file_read("backup.err"));
    unsetenv("ECSD_TOKEN");

    long long count = count_of(start_from("copy.db"), "");
    cr_assert(count >= 700 && count % 7 == 0, "%lld", count);
}

ROOM_TEST(backup, it_is_not_mixed_with_what_a_crash_left_of_the_database_that_it_replaces)
{
    spawn_named(c, "saved");
    printed_text(CTL("backup", "copy.db"));
    call(c, "spawn {'count':5}");
    daemon_stop(SIGKILL);
    cr_assert_eq(rename("copy.db", DATA_DIRECTORY "/ecsd.db"), 0);
    assert_mentions(daemon_run("check").out, "it is a backup");
    assert_mentions(daemon_run("--listen 127.0.0.1:0").err, "it is a backup");

    cr_assert_eq(remove(DATA_DIRECTORY "/ecsd.db-wal"), 0);
    cr_assert_eq(daemon_run("check").status, 0);
    cr_assert_eq(count_of(start_in_arena(""), ""), 1);
}

ROOM_TEST(backup, it_never_replaces_the_live_database)
{
    assert_fails(CTL("backup", DATA_DIRECTORY "/ecsd.db"), MISUSED, "in use");
    spawn_named(c, "later");
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 1);
}
