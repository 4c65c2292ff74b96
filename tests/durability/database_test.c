/* The database file, seen from outside: what it holds, and when. */
#include <poll.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "tests/durability/support/files.h"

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
    static const char *const tables[] = {"streams", "journal", "snapshots", "snapshot_chunks",
                                         "seals"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        cr_assert_eq(select_number(format("SELECT count(*) FROM %s", tables[i])), 0, "%s",
                     tables[i]);
}

static long long write_until_checkpoint(client *c)
{
    struct stat before;
    cr_assert_eq(stat(DATABASE, &before), 0);
    struct stat file = before;
    for (int i = 0; file.st_size == before.st_size; i++) {
        call(c, "context.set {'values':{'text':'%d%s'}}", i, repeat("x", 100000));
        cr_assert_eq(stat(DATABASE, &file), 0);
    }
    cr_assert_eq(stat(DATABASE_LOG, &file), 0);
    return file.st_size;
}

E2E_TEST(database, its_log_is_checkpointed_at_4_mb_whatever_the_size_of_its_pages)
{
    for (int page_size = PAGE_SIZE; page_size <= 16384; page_size *= 4) {
        client *c = start_in_arena("--snapshot-after 1GB");
        cr_assert_eq(select_number("PRAGMA page_size"), page_size);
        cr_assert_eq(write_until_checkpoint(c) >> 20, 4);
        alter_database("PRAGMA journal_mode = DELETE; PRAGMA page_size = 16384; VACUUM");
    }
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

static void execute(sqlite3 *db, const char *script)
{
    cr_assert_eq(sqlite3_exec(db, script, NULL, NULL, NULL), SQLITE_OK, "%s", sqlite3_errmsg(db));
}

/* At every moment one of two readers is in a transaction. */
static void pass_baton(sqlite3 **readers)
{
    sqlite3 *last = readers[0];
    execute(readers[1], "BEGIN; SELECT count(*) FROM streams");
    execute(last, "COMMIT");
    readers[0] = readers[1];
    readers[1] = last;
}

E2E_TEST(database, readers_that_overlap_do_not_make_the_log_grow_without_end)
{
    client *c = start_in_arena("--snapshot-after 1GB");
    sqlite3 *readers[] = {open_database(SQLITE_OPEN_READONLY), open_database(SQLITE_OPEN_READONLY)};
    execute(readers[0], "BEGIN; SELECT count(*) FROM streams");
    for (int i = 0; i < 24; i++) {
        post(c, "context.set {'values':{'text':'%d%s'}}", i, repeat("x", 4 << 20));
        flush(c);
        do
            pass_baton(readers);
        while (poll(&(struct pollfd){.fd = c->socket, .events = POLLIN}, 1, 5) == 0);
        result(c);
    }
    struct stat log;
    cr_assert_eq(stat(DATABASE_LOG, &log), 0);
    cr_assert_lt(log.st_size, 80 << 20);
    sqlite3_close(readers[0]);
    sqlite3_close(readers[1]);
}
