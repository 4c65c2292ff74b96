/* A database that cannot be written: its whole rooms are served from a copy, or it is refused. */
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/trial.h"
#include "tests/durability/support/verdicts.h"
#include "tests/e2e/harness/disk.h"

enum {
    LONG_VALUE = 5 * PAGE_SIZE,
    PAGE_COUNT_OFFSET = 28, /* in the header: four bytes, big-endian */
    MANY_ROOMS = 200,
};

static void cut_to(size_t size)
{
    cr_assert_eq(truncate(DATABASE, (off_t)size), 0);
}

static size_t database_size(void)
{
    struct stat file;
    cr_assert_eq(stat(DATABASE, &file), 0);
    return (size_t)file.st_size;
}

E2E_TEST(rescue, a_file_that_is_cut_too_short_to_hold_a_room_is_refused)
{
    call(start_in_arena(""), "spawn");
    daemon_stop(SIGTERM);
    const size_t sizes[] = {(size_t)3 * PAGE_SIZE, PAGE_SIZE, 100, 1, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        cut_to(sizes[i]);
        assert_start_is_refused(1, sizes[i] ? "cut short" : "it is empty");
        cr_assert_neq(access(DATABASE ".new", F_OK), 0);
    }
}

static void assert_is_kept_aside(const char *file, const ecs_buffer *bytes)
{
    glob_t found;
    cr_assert_eq(glob(format(DATA_DIRECTORY "/damaged-*/%s", file), 0, NULL, &found), 0);
    cr_assert_eq(found.gl_pathc, 1);
    ecs_buffer kept = bytes_read(found.gl_pathv[0]);
    cr_assert(kept.size == bytes->size && memcmp(kept.data, bytes->data, kept.size) == 0);
    ecs_buffer_clear(&kept);
    globfree(&found);
}

/* The end of the file is all the arena's. After SIGKILL, the last write is in the log. */
static void assert_whole_rooms_outlive_a_cut(int signal)
{
    daemon_start("");
    client *c = connect_room("other");
    call(c, "spawn");
    call(c, "spawn");
    call(c, "room.snapshot {'label':'early'}");
    call(connect_room("arena"), "context.set {'values':{'long':'%s'}}", repeat("x", LONG_VALUE));
    daemon_restart(SIGTERM);
    long long survivor = spawn_named(connect_room("other"), "survivor");
    daemon_stop(signal);
    cut_to(offset_of(DATABASE, repeat("x", PAGE_SIZE - 8)) + PAGE_SIZE);
    ecs_buffer cut = bytes_read(DATABASE);
    ecs_buffer log = bytes_read(DATABASE_LOG);
    assert_check_finds(1, "room \"arena\": cannot be loaded");

    daemon_start("");
    assert_mentions(daemon_log(), "room \"arena\": cannot be loaded");
    assert_mentions(daemon_log(), "1 of its 2 rooms are whole");
    c = assert_only_arena_is_refused("its journal is missing");
    cr_assert_gt(spawn_named(c, "newcomer"), survivor);
    assert_has(call(c, "room.snapshots"), "{'snapshots':[{'label':'early'}]}");
    call(c, "room.fork {'name':'past','tick':1}");
    daemon_restart(SIGKILL);
    call(connect_room("other"), "get {'entity':'newcomer'}");
    assert_is_kept_aside("ecsd.db", &cut);
    if (signal == SIGKILL)
        assert_is_kept_aside("ecsd.db-wal", &log);
    ecs_buffer_clear(&cut);
    ecs_buffer_clear(&log);
}

E2E_TEST(rescue, a_file_that_is_cut_short_is_put_aside_and_its_whole_rooms_are_served)
{
    assert_whole_rooms_outlive_a_cut(SIGTERM);
}

E2E_TEST(rescue, so_is_one_that_has_a_log)
{
    assert_whole_rooms_outlive_a_cut(SIGKILL);
}

E2E_TEST(rescue, a_short_file_whose_log_has_the_rest_is_sound)
{
    daemon_start("");
    daemon_restart(SIGTERM);
    size_t size = database_size();
    call(connect_room("arena"), "context.set {'values':{'long':'%s'}}", repeat("x", LONG_VALUE));
    daemon_stop(SIGKILL);
    flip_bit(DATABASE, PAGE_COUNT_OFFSET + 2, 0); /* as a checkpoint leaves it after one page */
    cr_assert_eq(database_size(), size);
    assert_mentions(printed(call(restart_in_arena(SIGTERM), "context.get")), "xxx");
    cr_assert_null(strstr(daemon_log(), "cut short"));
}

static void stop_with_many_rooms(void)
{
    daemon_start("");
    client *c = connect_admin();
    for (int i = 0; i < MANY_ROOMS; i++)
        post(c, "room.create {'name':'%s%d'}", repeat("r", 60), i);
    for (int i = 0; i < MANY_ROOMS; i++)
        result(c);
    daemon_stop(SIGTERM);
}

E2E_TEST(rescue, rooms_are_salvaged_from_a_file_that_has_lost_the_names_of_others)
{
    stop_with_many_rooms();
    ecs_buffer file = bytes_read(DATABASE);
    const char *last = format("%s%d", repeat("r", 60), MANY_ROOMS - 1);
    for (char *named; (named = memmem(file.data, file.size, last, strlen(last)));)
        memset(named - (named - file.data) % PAGE_SIZE, 0, PAGE_SIZE);
    file.size--;
    bytes_write(DATABASE, &file);
    ecs_buffer_clear(&file);
    assert_start_is_refused(1, "may have lost their names");
    cr_assert_eq(daemon_run("check --salvage saved").status, 1);
    cr_assert_eq(rename("saved/ecsd.db", DATABASE), 0);
    daemon_start("");
    call(connect_admin(), "join {'room':'%s0'}", repeat("r", 60));
}

/* The cuts are in the middle of the pages that have the last names. */
E2E_TEST(rescue, no_cut_leaves_a_room_out_of_the_list)
{
    stop_with_many_rooms();
    ecs_buffer file = bytes_read(DATABASE);
    const char *last = format("%s%d", repeat("r", 60), MANY_ROOMS - 1);
    size_t cuts = 0;
    size_t served = 0;
    for (char *named = file.data;
         (named =
              memmem(named + 1, (size_t)(file.data + file.size - named - 1), last, strlen(last)));
         cuts++) {
        files_remove();
        bytes_write(DATABASE,
                    &(ecs_buffer){.data = file.data, .size = (size_t)(named - file.data) + 30});
        pid_t launched = daemon_launch();
        if (is_start_refused(launched))
            continue;
        served++;
        cr_assert_eq(json_length(at(call(connect_unix(), "room.list"), "rooms")), MANY_ROOMS);
        refused(connect_unix(), "conflict", "room.create {'name':'%s'}", last);
        kill(launched, SIGKILL);
        program_wait(launched);
    }
    cr_assert_geq(cuts, 2);
    cr_assert_gt(served, 0);
    ecs_buffer_clear(&file);
}

E2E_TEST(rescue, a_broken_page_that_stops_all_writes_is_left_behind_at_the_next_start)
{
    static const char *const tables[] = {"urgent", "summaries"};
    client *c = start_in_arena("");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        spawn_named(c, tables[i]);
        daemon_stop(SIGTERM);
        long long page = select_number(
            format("SELECT rootpage FROM sqlite_schema WHERE name = '%s'", tables[i]));
        flip_bit(DATABASE, (size_t)(page - 1) * PAGE_SIZE, 0);
        refused(start_in_arena(""), "storage", "spawn");
        assert_mentions(daemon_log(), "a restart copies the whole rooms");
        daemon_end(SIGTERM);

        c = start_in_arena("");
        call(c, "get {'entity':'%s'}", tables[i]);
        call(c, "spawn");
        assert_checks_as_sound();
    }
}

ROOM_TEST(rescue, a_sound_database_is_left_alone_though_it_is_marked)
{
    spawn_named(c, "kept");
    daemon_stop(SIGKILL);
    file_write(DATABASE ".broken", "");
    call(start_in_arena(""), "get {'entity':'kept'}");
    cr_assert_null(strstr(daemon_log(), "damaged"));
    cr_assert_neq(access(DATABASE ".broken", F_OK), 0);
}

/* Each round starts from the files as a crash after one more of the moves would leave them. */
ROOM_TEST(rescue, an_exchange_that_was_cut_short_is_finished)
{
    static const char *const moved[] = {"none", DATABASE_INDEX, DATABASE_LOG, DATABASE};
    spawn_named(c, "kept");
    for (size_t i = 0; i < COUNT_OF(moved); i++) {
        daemon_stop(SIGKILL);
        cr_assert_eq(daemon_run(format("check --salvage copy%zu", i)).status, 0);
        cr_assert_eq(rename(format("copy%zu/ecsd.db", i), DATABASE ".rescued"), 0);
        for (size_t k = 1; k <= i; k++)
            cr_assert_eq(unlink(moved[k]), 0);
        assert_check_finds(i + 1 < COUNT_OF(moved) ? 1 : 3, "ecsd.db.rescued");
        c = start_in_arena("");
        call(c, "get {'entity':'kept'}");
        call(c, "spawn");
    }
}

E2E_TEST(rescue, a_disk_that_fails_during_the_copy_costs_nothing)
{
    disk_state *disk = disk_install();
    spawn_named(start_in_arena(""), "kept");
    daemon_stop(SIGTERM);
    flip_bit(DATABASE, PAGE_COUNT_OFFSET + 2, 0);
    uint64_t before = files_digest();
    disk->capacity = 1;
    cr_assert_eq(daemon_await(daemon_launch()), 1);
    cr_assert_eq(files_digest(), before);
    disk_mend();
    call(start_in_arena(""), "get {'entity':'kept'}");
}
