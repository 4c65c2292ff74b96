/* The heap's settings and accounts, as glibc offers them. */
#include "bench/workloads/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/common/support.h"

void heap_prepare(size_t size)
{
    if (!mallopt(M_MMAP_MAX, 0) || !mallopt(M_TRIM_THRESHOLD, -1))
        fail("this malloc() cannot be told to keep its pages");

    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    char *block = allocate(size + 1, 1);
    for (size_t at = 0; at < size; at += page_size)
        ((volatile char *)block)[at] = 1; /* volatile, or the unread block is optimized away */
    free(block);
}

size_t heap_extent(void)
{
    return mallinfo2().arena;
}

double heap_bytes(void)
{
    return (double)mallinfo2().uordblks;
}
