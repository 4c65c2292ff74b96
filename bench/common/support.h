/* What every benchmark program needs. A benchmark that cannot go on has nothing to save, so these
 * end the process instead of returning a failure. */
#ifndef BENCH_COMMON_SUPPORT_H
#define BENCH_COMMON_SUPPORT_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, for free(). */
void *allocate(size_t count, size_t item_size) __attribute__((malloc, returns_nonnull));

uint64_t parse_number(const char *text, uint64_t least, uint64_t most);

uint64_t clock_nanoseconds(clockid_t clock);

#endif
