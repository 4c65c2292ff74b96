/* Data that has been damaged. Whatever it is, the daemon and ecsd check say so, nothing is served
 * but what was stored, and nothing is overwritten. */
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/trial.h"
#include "tests/durability/support/verdicts.h"
#include "tests/e2e/harness/disk.h"

#define ARENA "(SELECT stream FROM seals WHERE name = 'arena')"
#define IN_ARENA " WHERE stream = " ARENA

enum {
    LONG_VALUE = 5 * PAGE_SIZE,
};

/* It has a snapshot at tick 1, and ticks 2 and 3 in its journal. */
static void fill_arena(void)
{
    client *c = connect_room("arena");
    call(c, "spawn");
    call(c, "room.snapshot {'label':'first'}");
    call(c, "spawn");
    call(c, "spawn");
}

E2E_TEST(damage, a_room_is_refused_until_deleted_and_the_others_are_served)
{
    static const struct {
        const char *script;
        const char *reason;
    } cases[] = {
        {"UPDATE journal SET data = zeroblob(length(data))" IN_ARENA, "its journal fails"},
        {"DELETE FROM journal" IN_ARENA " AND tick = 2", "its journal lacks"},
        {"DELETE FROM journal" IN_ARENA " AND tick = 3", "its journal has lost its end"},
        {"UPDATE snapshot_chunks SET data = substr(data, 2)" IN_ARENA, "its snapshot fails"},
        {"DELETE FROM snapshot_chunks" IN_ARENA, "its snapshot is cut short"},
        {"UPDATE snapshots SET tick = tick + 1" IN_ARENA, "snapshot 1 fails"},
        {"UPDATE snapshots SET label = 'fist'" IN_ARENA, "a snapshot that a user asked for"},
        {"DELETE FROM snapshots" IN_ARENA, "its journal lacks"},
        {"DELETE FROM streams WHERE id = " ARENA, "its row in the table of streams"},
        {"UPDATE streams SET name = 'arenb' WHERE id = " ARENA, "its row in the table of streams"},
        {"UPDATE streams SET id = 99 WHERE id = " ARENA, "its row in the table of streams"},
        {"UPDATE seals SET name = 'arenb'" IN_ARENA, "its seal fails"},
    };
    daemon_start("--history 0"); /* or it could do without its snapshots */
    spawn_named(connect_room("other"), "survivor");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fill_arena();
        alter_database(cases[i].script);
        const char *rows = "SELECT (SELECT count(*) FROM snapshot_chunks) + count(*) FROM journal";
        long long stored = select_number(rows);
        client *c = assert_only_arena_is_refused(cases[i].reason);
        cr_assert_eq(select_number(rows), stored + 1, "after %s", cases[i].script);
        call(c, "room.delete {'name':'arena'}");
    }
}

E2E_TEST(damage, a_lost_end_is_noticed_in_what_was_written_before_a_crash)
{
    daemon_start("");
    spawn_named(connect_room("other"), "survivor");
    fill_arena();
    daemon_restart(SIGKILL);
    alter_database("DELETE FROM journal" IN_ARENA " AND tick = 3");
    assert_only_arena_is_refused("its journal has lost its end");
}

ROOM_TEST(damage, an_id_space_issues_no_more_handles)
{
    call(c, "room.create {'name':'east','id_space':'world'}");
    call(connect_room("east"), "spawn");
    alter_database("DELETE FROM journal WHERE position > 0"
                   " AND stream = (SELECT id FROM streams WHERE name = 'world')");
    assert_check_finds(1, "id_space \"world\"");
    c = restart_in_arena(SIGTERM);
    refused(c, "storage", "join {'room':'east'}");
    refused(c, "storage", "room.create {'name':'west','id_space':'world'}");
    call(c, "room.delete {'name':'east'}");
}

/* Breaks the link from one of the pages that hold a long value to the next. */
static void break_overflow_page(void)
{
    size_t page = offset_of(DATABASE, repeat("x", PAGE_SIZE - 8)) / PAGE_SIZE;
    flip_bit(DATABASE, page * PAGE_SIZE, 6);
}

E2E_TEST(damage, a_room_on_a_broken_page_can_be_deleted_and_made_again)
{
    daemon_start("");
    spawn_named(connect_room("other"), "survivor");
    call(connect_room("arena"), "context.set {'values':{'long':'%s'}}", repeat("x", LONG_VALUE));
    daemon_stop(SIGTERM);
    break_overflow_page();
    client *c = assert_only_arena_is_refused("database disk image is malformed");
    post(c, "room.delete {'name':'arena'}");
    reply(c);
    await_writes(c);
    spawn_named(connect_room("arena"), "newcomer");
    call(restart_in_arena(SIGKILL), "get {'entity':'newcomer'}");

    alter_database("DROP TABLE urgent"); /* its remains must be in the one that is rebuilt */
    daemon_restart(SIGTERM);
    call(restart_in_arena(SIGTERM), "room.create {'name':'later'}");
}

E2E_TEST(damage, a_broken_page_in_history_that_is_due_to_be_trimmed_stops_no_writes_for_long)
{
    client *c = start_in_arena("");
    call(c, "context.set {'values':{'long':'%s'}}", repeat("x", LONG_VALUE));
    call(c, "context.set {'values':{'long':''}}");
    call(c, "room.snapshot");
    daemon_stop(SIGTERM);
    break_overflow_page();
    assert_check_finds(1, "room \"arena\": history");

    daemon_start("--history 0");
    c = connect_room("arena");
    await_writes(c);
    post(c, "room.snapshot");
    reply(c);
    await_writes(c);
    spawn_named(c, "later");
    call(restart_in_arena(SIGKILL), "get {'entity':'later'}");
}

static void stop_with_arena(int signal)
{
    daemon_start("");
    fill_arena();
    daemon_stop(signal);
}

E2E_TEST(damage, a_log_is_not_thrown_away_with_its_database)
{
    stop_with_arena(SIGKILL);
    cr_assert_eq(truncate(DATABASE, 0), 0);
    assert_start_is_refused(1, "it is empty");
    cr_assert_eq(unlink(DATABASE), 0);
    assert_start_is_refused(1, "it is missing");
}

E2E_TEST(damage, a_log_that_has_lost_commits_is_refused_until_that_is_accepted)
{
    stop_with_arena(SIGKILL);
    ecs_buffer log = bytes_read(DATABASE_LOG);
    const size_t places[] = {0, 17, 40, log.size / 2, log.size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        flip_bit(DATABASE_LOG, places[i], 0);
        assert_start_is_refused(1, "may have lost its latest writes");
        bytes_write(DATABASE_LOG, &log);
    }
    cr_assert_eq(unlink(DATABASE_LOG), 0);
    assert_start_is_refused(1, "may have lost its latest writes");
    log.size--;
    bytes_write(DATABASE_LOG, &log);
    ecs_buffer_clear(&log);
    assert_start_is_refused(1, "may have lost its latest writes");

    cr_assert_eq(unlink(DATABASE_INDEX), 0);
    cr_assert_eq(count_of(restart_in_arena(SIGTERM), ""), 2);
}

E2E_TEST(damage, another_programs_database_is_refused)
{
    mkdir(DATA_DIRECTORY, S_IRWXU);
    alter_database("CREATE TABLE recipes (name TEXT)");
    assert_start_is_refused(3, "another program");
}

E2E_TEST(damage, a_file_that_is_no_database_is_refused)
{
    mkdir(DATA_DIRECTORY, S_IRWXU);
    file_write(DATABASE, repeat("a shopping list\n", 100));
    assert_start_is_refused(1, "not a database");
}

E2E_TEST(damage, a_newer_format_is_refused_even_if_only_its_log_says_so)
{
    stop_with_arena(SIGTERM);
    sqlite3 *db = open_database(SQLITE_OPEN_READWRITE);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    sqlite3_exec(db, "PRAGMA user_version = 999", NULL, NULL, NULL);
    sqlite3_close(db);
    assert_check_finds(3, "format 999");
    ecs_buffer before = bytes_read(DATABASE);
    cr_assert_eq(daemon_await(daemon_launch()), 1);
    assert_mentions(daemon_log(), "format 999");
    ecs_buffer after = bytes_read(DATABASE);
    cr_assert(after.size == before.size && memcmp(after.data, before.data, after.size) == 0);
    cr_assert_eq(access(DATABASE_LOG, F_OK), 0);
    ecs_buffer_clear(&before);
    ecs_buffer_clear(&after);
}
