/* A disk that takes its time. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/harness/disk.h"
#include "tests/e2e/harness/harness.h"

enum {
    FRAME_BYTES = 24 * 1000 * 1000, /* three of these are more than may wait for the disk */
    NOTE_SIZE = 12000,
    STALL_SECONDS = 5, /* long enough for eight records */
};

E2E_TEST(slow_disk, frames_do_not_pile_up_behind_it)
{
    client *c = start_with_stallable_disk("--snapshot-after 1GB");
    call(c, "component.define {'name':'Note','fields':{'age':'u32','text':'string'}}");
    call(c, "spawn {'count':%d,'components':{'Note':{'text':'%s'}}}", FRAME_BYTES / NOTE_SIZE,
         repeat("x", NOTE_SIZE));
    call(c, "system.define {'name':'age','query':'Note','set':{'Note.age':'Note.age + 1'}}");
    call(c, "room.configure {'tick_rate':20}");

    disk_stall();
    sleep(STALL_SECONDS);
    disk_end_stall();
    daemon_stop(SIGTERM);

    /* The spawn, three records during the stall, and at most two on the way out. */
    struct stat file;
    cr_assert_eq(stat(sandbox_path(DATA_DIRECTORY "/ecsd.db"), &file), 0);
    cr_assert_lt(file.st_size, 7L * FRAME_BYTES);
}

/* Leaves the fork made and its reply waiting for the disk, and deletes its source. */
static client *fork_and_lose_the_source(void)
{
    client *admin = start_with_stallable_disk("");
    call(admin, "room.create {'name':'source','durable':false}");
    client *asker = connect_room("source");
    spawn_named(asker, "ship");
    disk_stall();
    hand_over(asker, "room.fork {'name':'copy','durable':true}");
    for (patience waiting = {0}; json_length(at(call(admin, "room.list"), "rooms")) < 3;)
        keep_waiting(&waiting, "the fork to be listed");
    call(admin, "room.delete {'name':'source'}");
    return asker;
}

E2E_TEST(slow_disk, a_fork_that_outlives_its_source_is_reported_as_made)
{
    client *asker = fork_and_lose_the_source();
    disk_end_stall();
    assert_has(result(asker), "{'from':{'tick':1},'tick':1}");
    refused(asker, "no_room", "spawn");
    call(connect_room("copy"), "get {'entity':'ship'}");
}
