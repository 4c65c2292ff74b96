/* Preloaded into the daemon, this holds up every sync while the file "stall" is in its data
 * directory, which is its working directory. */
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's name is reserved
__attribute__((visibility("default"))) int fdatasync(int file)
{
    while (access("stall", F_OK) == 0)
        usleep(1000);
    return (int)syscall(SYS_fdatasync, file);
}
