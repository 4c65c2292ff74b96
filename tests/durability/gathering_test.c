/* Many prompt writers share a sync, and nobody else waits for that. */
#include "server/store/journal.h"
#include "tests/e2e/harness/harness.h"

enum {
    MANY = 12,
};

/* In place of the store's thread: a batch is on disk as soon as the test says so. */
struct store {
    store_batch *batch;
};

void store_submit(store *writer, store_batch *batch)
{
    writer->batch = batch;
}

static void add_writers(journal *log, size_t count, uint64_t absent_ms)
{
    stream source = {.log = log, .id = 1};
    cr_assert(stream_release_snapshot(&source, 1));
    journal_await(log, journal_open_gate(log));
    while (count-- > 0)
        journal_note_writer(log, journal_open_gate(log), absent_ms);
}

/* Syncs the open batch, while so many prompt writers join the next. */
static void sync_batch(journal *log, size_t meanwhile)
{
    store writer;
    cr_assert(journal_is_due(log));
    journal_submit(log, &writer);
    if (meanwhile > 0)
        add_writers(log, meanwhile, 0);
    writer.batch->receipt.run(&writer.batch->receipt.task);
}

Test(gathering, two_groups_of_prompt_writers_become_one)
{
    journal log = {0};
    add_writers(&log, MANY, PROMPT_MS);
    sync_batch(&log, 3);
    add_writers(&log, MANY - 1, 0);
    cr_assert_not(journal_is_due(&log));
    add_writers(&log, 1, 0);
    sync_batch(&log, 0);
}

Test(gathering, few_writers_and_slow_ones_are_not_waited_for)
{
    journal log = {0};
    add_writers(&log, 3, 0);
    sync_batch(&log, 3);
    sync_batch(&log, 0);
    add_writers(&log, MANY, PROMPT_MS + 1);
    sync_batch(&log, 1);
    sync_batch(&log, 0);
}

Test(gathering, writers_who_stop_are_waited_for_only_once)
{
    journal log = {0};
    add_writers(&log, MANY, 0);
    sync_batch(&log, 1);
    cr_assert_not(journal_is_due(&log));
    journal_stop_gathering(&log);
    sync_batch(&log, 1);
    sync_batch(&log, 0);
}

ROOM_TEST(gathering, writers_who_drop_out_one_by_one_leave_the_rest_answered_and_saved)
{
    (void)c;
    client *writers[2 * MANY];
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        writers[i] = connect_room("arena");
        post(writers[i], "spawn");
    }
    long long spawned = 0;
    for (size_t left = COUNT_OF(writers); left > 0; left--) {
        for (size_t i = 0; i < left; i++, spawned++) {
            result(writers[i]);
            if (i + 1 < left)
                post(writers[i], "spawn");
        }
    }
    daemon_restart(SIGKILL);
    cr_assert_eq(count_of(connect_room("arena"), ""), spawned);
}
