/* CPU time, checksums and the output format: one "FIGURE VALUE HEAP_BYTES" a line. */
#include "bench/workloads/measure.h"

#include <inttypes.h>
#include <stdio.h>

#include "bench/common/support.h"
#include "bench/workloads/heap.h"

double cpu_time(void)
{
    return (double)clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

void verify(const char *what, uint64_t found, uint64_t expected)
{
    if (found != expected)
        fail("wrong checksum for %s: %" PRIu64 ", expected %" PRIu64, what, found, expected);
}

void report(const char *figure, double total, size_t count)
{
    printf("%s %.3f %zu\n", figure, total / (double)count, heap_extent());

    /* A mode that is cut short still counts for the figures that it reached. */
    fflush(stdout);
}
