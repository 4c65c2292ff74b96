/* Each of the disk's operations failing in turn, and a disk that is too small. */
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/durability/support/files.h"
#include "tests/durability/support/power.h"
#include "tests/durability/support/workload.h"

enum {
    HEAD_START = 3 << 20, /* bytes of the log */
    REQUESTS_AT_ONCE = 10,
};

static void erase_disk(disk_state *disk, rng *random)
{
    disk_mend();
    files_remove();
    power_cut(disk, random);
}

static void await_service(void)
{
    disk_mend();
    client *c = connect_unix();
    for (patience waiting = {0};; keep_waiting(&waiting, "the disk to be in use again")) {
        post(c, "join {'room':'plain'}");
        if (find(reply(c), "result"))
            break;
    }
    await_writes(c);
    disconnect(c);
}

/* The daemon meets the trouble and is then killed, or is left to recover from it. Either way the
 * power is cut afterwards, which shows whether what it went on to promise was really synced. */
static void survive(disk_state *disk, workload *load, rng *random)
{
    workload_hear_all(load);
    if (rng_one_in(random, 2)) {
        await_service();
    } else {
        daemon_stop(SIGKILL);
        disk_mend();
        if (rng_one_in(random, 2))
            power_cut(disk, random);
        daemon_restart(SIGKILL);
    }
    workload_verify(load);
    workload_converse(load, 4);
    cr_assert_eq(workload_hear_all(load), 0, "service has not returned with the disk");
    daemon_stop(SIGKILL);
    power_cut(disk, random);
    daemon_restart(SIGKILL);
    workload_verify(load);
    daemon_stop(SIGKILL);
    assert_checks_as_sound();
    for (size_t i = 0; i < load->room_count; i++)
        disconnect(load->rooms[i].c);
}

static bool is_checkpointed(void)
{
    ecs_buffer bytes = bytes_read(DATABASE);
    bool has_rooms = memmem(bytes.data, bytes.size, "plain", strlen("plain")) != NULL;
    ecs_buffer_clear(&bytes);
    return has_rooms;
}

static void give_log_a_head_start(void)
{
    client *c = connect_room("filler");
    struct stat log = {0};
    for (int i = 0; log.st_size < HEAD_START; i++) {
        call(c, "context.set {'values':{'text':'%d%s'}}", i, repeat("x", 100000));
        cr_assert_eq(stat(DATABASE_LOG, &log), 0);
    }
    disconnect(c);
}

/* Goes on past a checkpoint, so that the log starts again. How soon that comes depends on which
 * writes share a commit. */
static void converse_past_a_checkpoint(workload *load)
{
    for (patience waiting = {0}; !disk_has_struck() && !is_checkpointed();
         keep_waiting(&waiting, "a checkpoint"))
        workload_converse(load, REQUESTS_AT_ONCE);
    workload_converse(load, REQUESTS_AT_ONCE);
}

/* The same conversation each time, with the fault one stride later, until it comes too late. */
static void fail_in_turn(disk_operation failing, size_t stride)
{
    disk_state *disk = power_install();
    rng random = trial_random(failing);
    size_t faults = 0;
    for (size_t nth = 1 + rng_below(&random, stride);; nth += stride, faults++) {
        erase_disk(disk, &random);
        daemon_start(WORKLOAD_FLAGS);
        give_log_a_head_start();
        workload *load = workload_create((rng){7}, false);
        cr_assert_not(is_checkpointed());
        disk->counted = failing;
        disk->keeps_failed_syncs = rng_one_in(&random, 2);
        disk_plan(rng_one_in(&random, 2) ? DISK_FAILS_ONCE : DISK_FAILS_UNTIL_MENDED, (int64_t)nth);
        converse_past_a_checkpoint(load);
        if (!disk_has_struck())
            break;
        survive(disk, load, &random);
    }
    disk_mend();
    fprintf(stderr, "%zu %s failed in turn\n", faults, failing == DISK_SYNCS ? "syncs" : "writes");
    cr_assert_gt(faults, 0);
}

E2E_TEST(disk_faults, each_write_fails_in_turn)
{
    fail_in_turn(DISK_WRITES, from_environment("SOAK_STRIDE", 250));
}

E2E_TEST(disk_faults, each_sync_fails_in_turn)
{
    fail_in_turn(DISK_SYNCS, from_environment("SOAK_STRIDE", 35));
}

/* Gives false if the daemon got as far as to listen first. */
static bool disturb_start(disk_state *disk, disk_fault fault, int64_t nth, rng *random)
{
    disk_plan(fault, nth);
    pid_t launched = daemon_launch();
    int status = daemon_await(launched);
    bool has_struck = disk_has_struck();
    if (status < 0) {
        kill(launched, SIGKILL);
        status = program_wait(launched);
    }
    cr_assert(status == 1 || status == 128 + SIGKILL, "the daemon ended with status %d", status);
    disk_mend();
    power_cut(disk, random);
    return has_struck;
}

E2E_TEST(disk_faults, a_first_start_that_is_cut_short_leaves_nothing_in_the_way)
{
    disk_state *disk = power_install();
    rng random = trial_random(4);
    int64_t stride = (int64_t)from_environment("SOAK_STRIDE", 5);
    for (disk_fault fault = DISK_FAILS_UNTIL_MENDED; fault <= DISK_KILLS_THE_DAEMON; fault++) {
        int64_t nth = 1;
        for (; disturb_start(disk, fault, nth, &random); nth += stride) {
            call(start_in_arena(""), "spawn");
            daemon_stop(SIGKILL);
            erase_disk(disk, &random);
        }
        cr_assert_gt(nth, stride);
        erase_disk(disk, &random);
    }
}

E2E_TEST(disk_faults, every_new_name_is_synced_before_the_daemon_listens)
{
    disk_state *disk = disk_install();
    daemon_start_bare("--listen 127.0.0.1:0 --data outer/inner");
    static const char *const names[] = {"outer", "inner", "token", "ecsd.db", "ecsd.db-wal"};
    const char *synced = format("\n%s", file_read(disk->synced_names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_mentions(synced, format("\n%s\n", names[i]));
}

static void leave_a_commit_that_failed_to_sync(disk_state *disk, client *c)
{
    disk_stall();
    post(c, "spawn {'name':'doubtful'}");
    flush(c);
    for (patience waiting = {0}; !disk->is_holding_a_sync;)
        keep_waiting(&waiting, "the commit");
    daemon_stop(SIGKILL);
    disk_end_stall();
    memset(disk->files[DISK_LOG].is_dirty, false, sizeof disk->files[DISK_LOG].is_dirty);
}

E2E_TEST(disk_faults, a_commit_that_only_the_cache_has_is_synced_before_it_is_built_upon)
{
    disk_state *disk = power_install();
    leave_a_commit_that_failed_to_sync(disk, start_in_arena(""));
    client *c = restart_in_arena(SIGKILL);
    call(c, "get {'entity':'doubtful'}");
    spawn_named(c, "answered");
    daemon_stop(SIGKILL);
    power_cut(disk, &(rng){1});
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 2);
}

static void spawn_megabytes(client *c, int count)
{
    call(c, "spawn {'count':%d,'components':{'Note':{'text':'%s'}}}", count * 100,
         repeat("x", 10000));
}

static client *start_with_notes(void)
{
    client *c = start_in_arena("--snapshot-after 1GB");
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    return c;
}

E2E_TEST(disk_faults, a_failed_sync_loses_nothing_of_a_checkpoint_that_a_reader_cut_short)
{
    disk_state *disk = power_install();
    client *c = start_with_notes();
    spawn_megabytes(c, 3);
    sqlite3 *reader = open_database(SQLITE_OPEN_READONLY);
    sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM journal", NULL, NULL, NULL);
    spawn_megabytes(c, 2);
    cr_assert(disk->files[DISK_DATABASE].is_unsynced);
    sqlite3_close(reader);

    disk->counted = DISK_DATABASE_SYNCS;
    disk_plan(DISK_FAILS_ONCE, 1);
    for (int i = 0; i < 3; i++)
        call(c, "spawn");
    assert_mentions(daemon_log(), "cannot checkpoint");
    daemon_stop(SIGKILL);
    power_cut(disk, &(rng){1});
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 503);
}

E2E_TEST(disk_faults, a_disk_that_fills_loses_nothing)
{
    disk_state *disk = power_install();
    rng random = trial_random(5);
    for (size_t fills = from_environment("SOAK_FILLS", 1); fills > 0; fills--) {
        erase_disk(disk, &random);
        daemon_start(WORKLOAD_FLAGS);
        workload *load = workload_create((rng){rng_next(&random)}, true);
        disk->capacity = (int64_t)(16 + rng_below(&random, 16)) << 20;
        client *c = connect_unix();
        call(c, "join {'room':'filler','create':true}");
        for (int i = 0; !strstr(daemon_log(), "cannot write"); i++) {
            workload_pipeline(load, 2);
            post(c, "context.set {'values':{'%d':'%s'}}", i, repeat("x", 1 << 19));
            reply(c);
        }
        assert_mentions(daemon_log(), "disk is full");
        disconnect(c);
        survive(disk, load, &random);
    }
}

E2E_TEST(disk_faults, a_daemon_starts_on_a_full_disk_and_serves_reads)
{
    disk_state *disk = disk_install();
    spawn_named(start_in_arena(""), "saved");
    daemon_stop(SIGTERM);
    disk->capacity = 1;
    client *c = restart_in_arena(SIGTERM);
    call(c, "get {'entity':'saved'}");
    refused(c, "storage", "spawn");
    disk_mend();
    await_writes(c);
}
