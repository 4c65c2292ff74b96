#include "tests/e2e/harness/disk.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/e2e/harness/harness.h"

#define STALL_FILE DATA_DIRECTORY "/stall"

enum {
    FULL_DISK = 8192, /* room for the log, but not for one page of the database */
};

static void limit_files(rlim_t size)
{
    struct rlimit limit;
    cr_assert_eq(prlimit(daemon_pid(), RLIMIT_FSIZE, NULL, &limit), 0);
    limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
    cr_assert_eq(prlimit(daemon_pid(), RLIMIT_FSIZE, &limit, NULL), 0);
}

void disk_fill(void)
{
    limit_files(FULL_DISK);
}

void disk_make_room(void)
{
    limit_files(RLIM_INFINITY);
}

client *start_with_stallable_disk(const char *flags)
{
    const char *options = getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", format("%s:verify_asan_link_order=0", options ? options : ""), 1);
    setenv("LD_PRELOAD", STALL_LIBRARY, 1);
    return start_in_arena(flags);
}

void disk_stall(void)
{
    file_write(STALL_FILE, "");
}

void disk_end_stall(void)
{
    cr_assert_eq(unlink(sandbox_path(STALL_FILE)), 0);
}
