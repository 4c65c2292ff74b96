/* Counting malloc()'s bytes, and keeping page faults out of the timings.
 *
 * The first touch of a page can cost more than the work that is measured, and in a virtual machine
 * that cost varies severalfold from run to run. It would weigh most on the library that uses most
 * memory, which has a row of its own. So both libraries work on pages that are already there. */
#ifndef BENCH_WORKLOADS_HEAP_H
#define BENCH_WORKLOADS_HEAP_H

#include <stddef.h>

/* Has the kernel supply this many bytes of pages now. From then on every block comes from the one
 * heap, which never shrinks. Call this first. */
void heap_prepare(size_t size);

/* The heap's size, and so the most that it has had to hold. */
size_t heap_extent(void);

/* The bytes that are handed out at present, with malloc()'s headers and padding. */
double heap_bytes(void);

#endif
