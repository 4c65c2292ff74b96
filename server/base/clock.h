/* Units of time, for readings of uv_hrtime(); and the time of day. */
#ifndef SERVER_BASE_CLOCK_H
#define SERVER_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_PER_MS ((uint64_t)1000 * 1000)
#define MS_PER_SECOND 1000
#define NS_PER_SECOND (MS_PER_SECOND * NS_PER_MS)

/* How long one piece of work goes on before it gives the rest of its loop a turn. */
#define TIME_SLICE_NS NS_PER_MS

/* Since 1970. */
static inline uint64_t wall_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * MS_PER_SECOND + (uint64_t)now.tv_nsec / NS_PER_MS;
}

#endif
