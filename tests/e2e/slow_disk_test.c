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
