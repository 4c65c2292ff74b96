/* Taking a figure, checking the work behind it, and printing it for run.py. */
#ifndef BENCH_WORKLOADS_MEASURE_H
#define BENCH_WORKLOADS_MEASURE_H

#include <stddef.h>
#include <stdint.h>

/* This thread's CPU time so far, in nanoseconds. */
double cpu_time(void);

/* Ends the process unless the library's answer is the one that the input dictates. */
void verify(const char *what, uint64_t found, uint64_t expected);

/* Prints the cost of one of `count` operations, and the heap that the run has needed so far. */
void report(const char *figure, double total, size_t count);

#endif
