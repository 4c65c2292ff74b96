/* The database file, seen from outside: what it holds, and what happens when it is not right. */
#include <poll.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "tests/e2e/harness/harness.h"

#define DATABASE DATA_DIRECTORY "/ecsd.db"
#define IN_ARENA " WHERE stream = (SELECT id FROM streams WHERE name = 'arena')"

static sqlite3 *open_database(int flags)
{
    sqlite3 *db;
    cr_assert_eq(sqlite3_open_v2(DATABASE, &db, flags, NULL), SQLITE_OK);
    sqlite3_busy_timeout(db, PATIENCE_SECONDS * 1000);
    return db;
}

/* Safe while the daemon runs. */
static long long select_number(const char *query)
{
    sqlite3 *db = open_database(SQLITE_OPEN_READONLY);
    sqlite3_stmt *row;
    cr_assert(sqlite3_prepare_v2(db, query, -1, &row, NULL) == SQLITE_OK &&
                  sqlite3_step(row) == SQLITE_ROW,
              "%s: %s", query, sqlite3_errmsg(db));
    long long number = sqlite3_column_int64(row, 0);
    sqlite3_finalize(row);
    sqlite3_close(db);
    return number;
}

static void alter_database(const char *script)
{
    daemon_stop(SIGTERM);
    sqlite3 *db = open_database(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    cr_assert_eq(sqlite3_exec(db, script, NULL, NULL, NULL), SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
}

static void assert_start_is_refused(const char *reason)
{
    program_outcome outcome = daemon_run("--data " DATA_DIRECTORY " --listen 127.0.0.1:0");
    cr_assert_eq(outcome.status, 1);
    assert_mentions(outcome.err, reason);
}

ROOM_TEST(database, a_write_is_answered_only_once_it_is_in_the_file)
{
    for (int i = 0; i < 20; i++) {
        long long tick = number_at(call(c, "spawn"), "tick");
        cr_assert_eq(select_number("SELECT max(tick) FROM journal"), tick);
    }
}

ROOM_TEST(database, a_write_that_nobody_awaits_gets_there_by_itself)
{
    tell(c, "spawn");
    flush(c);
    for (patience waiting = {0}; select_number("SELECT max(tick) FROM journal") == 0;)
        keep_waiting(&waiting, "the journal");
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 1);
}

E2E_TEST(database, automatic_snapshots_keep_it_in_proportion_to_the_state)
{
    client *c = start_in_arena("--snapshot-after 4KB --history 0");
    for (int i = 1; i <= 300; i++)
        call(c, "context.set {'values':{'text':'%s','last':%d}}", repeat(i % 2 ? "a" : "b", 500),
             i);
    assert_has(call(c, "room.snapshots"), "{'snapshots':[]}");
    daemon_stop(SIGTERM);
    cr_assert_eq(select_number("SELECT count(*) FROM snapshots"), 1);
    cr_assert_eq(select_number("SELECT count(*) FROM snapshot_chunks"), 1);
    cr_assert_leq(select_number("SELECT sum(length(data)) FROM journal"), 4096);
    assert_has(call(restart_in_arena(SIGTERM), "context.get"),
               "{'values':{'last':300},'tick':300}");
}

ROOM_TEST(database, it_holds_nothing_of_deleted_rooms_or_those_that_are_not_durable)
{
    call(c, "room.snapshot {'label':'kept'}");
    call(c, "spawn");
    call(c, "room.delete {'name':'arena'}");
    call(c, "room.create {'name':'lobby','durable':false,'id_space':'dream'}");
    call(c, "join {'room':'lobby'}");
    call(c, "spawn");
    daemon_stop(SIGTERM);
    static const char *const tables[] = {"streams", "journal", "snapshots", "snapshot_chunks"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        cr_assert_eq(select_number(format("SELECT count(*) FROM %s", tables[i])), 0, "%s",
                     tables[i]);
}

E2E_TEST(database, a_damaged_room_is_refused_until_deleted_and_the_others_are_served)
{
    static const char *const damage[] = {
        "UPDATE journal SET data = zeroblob(length(data))" IN_ARENA,
        "DELETE FROM journal" IN_ARENA " AND tick = 2",
        "UPDATE snapshot_chunks SET data = substr(data, 2)" IN_ARENA,
        "DELETE FROM snapshot_chunks" IN_ARENA,
        "UPDATE snapshots SET tick = tick + 1" IN_ARENA,
        "DELETE FROM snapshots" IN_ARENA,
    };
    daemon_start("--history 0"); /* or it could do without its snapshots */
    spawn_named(connect_room("other"), "survivor");
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        client *c = connect_room("arena");
        call(c, "spawn");
        call(c, "room.snapshot");
        call(c, "spawn");
        call(c, "spawn");
        alter_database(damage[i]);
        daemon_restart(SIGTERM);
        assert_mentions(daemon_log(), "room \"arena\"");

        c = connect_room("other");
        call(c, "get {'entity':'survivor'}");
        refused(c, "storage", "join {'room':'arena','create':true}");
        refused(c, "conflict", "room.create {'name':'arena'}");
        call(c, "room.delete {'name':'arena'}");
    }
}

ROOM_TEST(database, a_damaged_id_space_issues_no_more_handles)
{
    call(c, "room.create {'name':'east','id_space':'world'}");
    alter_database("UPDATE journal SET checksum = 0"
                   " WHERE stream = (SELECT id FROM streams WHERE name = 'world')");
    c = restart_in_arena(SIGTERM);
    refused(c, "storage", "join {'room':'east'}");
    refused(c, "storage", "room.create {'name':'west','id_space':'world'}");
    call(c, "room.delete {'name':'east'}");
}

E2E_TEST(database, another_programs_is_refused_and_left_alone)
{
    mkdir(DATA_DIRECTORY, S_IRWXU);
    alter_database("CREATE TABLE recipes (name TEXT)");
    assert_start_is_refused("another program");
    cr_assert_eq(select_number("SELECT count(*) FROM sqlite_schema"), 1);
    cr_assert(select_number("SELECT journal_mode = 'delete' FROM pragma_journal_mode"));
}

E2E_TEST(database, a_file_that_is_no_database_is_refused_and_left_alone)
{
    const char *text = repeat("a shopping list\n", 100);
    mkdir(DATA_DIRECTORY, S_IRWXU);
    file_write(DATABASE, text);
    assert_start_is_refused("ecsd.db");
    cr_assert_str_eq(file_read(DATABASE), text);
}

E2E_TEST(database, a_newer_format_is_refused)
{
    daemon_start("");
    alter_database("PRAGMA user_version = 999");
    assert_start_is_refused("format 999");
}

/* Holding the database's write lock is a disk that has stalled. */
ROOM_TEST(database, while_it_stalls_replies_wait_and_pushes_do_not)
{
    client *observer = connect_room("arena");
    client *late = connect_room("arena");
    call(observer, "observe");
    sqlite3 *db = open_database(SQLITE_OPEN_READWRITE);
    cr_assert_eq(sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);

    post(c, "spawn");
    flush(c);
    notification(observer, "events");
    post(observer, "get {'entity':1}");
    flush(observer);

    /* A new observer must learn its subscription before it is sent any event. */
    post(late, "observe");
    tell(late, "spawn");
    result(late);
    cr_assert_eq(late->notifications.count, 0);
    notification(late, "events");
    notification(observer, "events");

    struct pollfd waiting[] = {{c->socket, POLLIN}, {observer->socket, POLLIN}};
    cr_assert_eq(poll(waiting, COUNT_OF(waiting), 50), 0, "a reply came before its tick was saved");
    sqlite3_close(db);
    assert_has(result(c), "{'entity':1}");
    assert_has(result(observer), "{'entity':1}");
}
