/* The metrics of the process and its threads. One that cannot be read has no sample. */
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

#include "server/loop/worker.h"
#include "server/ops/exposition.h"
#include "server/ops/metrics.h"

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + seconds_of_ns((uint64_t)time.tv_nsec);
}

static void write_cpu(const server *shared, ecs_buffer *out)
{
    struct timespec used;
    metric all = metric_counter(out, "process_cpu_seconds_total", "CPU time of all threads.");
    if (clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) == 0)
        metric_sample(all, seconds_of(used));

    metric loops = metric_counter(out, "loop_cpu_seconds_total", "CPU time of each event loop.");
    for (size_t i = 0; i < shared->worker_count; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i);
        clockid_t clock;
        if (pthread_getcpuclockid(shared->workers[i].thread, &clock) == 0 &&
            clock_gettime(clock, &used) == 0)
            metric_labelled(loops, "loop", number, seconds_of(used));
    }
}

void metrics_write_process(const server *shared, ecs_buffer *out)
{
    write_cpu(shared, out);

    size_t resident;
    metric memory = metric_gauge(out, "process_resident_memory_bytes", "Memory that is in RAM.");
    if (uv_resident_set_memory(&resident) == 0)
        metric_sample(memory, (double)resident);

    struct rlimit limit;
    metric files = metric_gauge(out, "process_max_fds", "The limit on open files and sockets.");
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        metric_sample(files, (double)limit.rlim_cur);

    metric_sample(metric_gauge(out, "process_start_time_seconds", "When it started, since 1970."),
                  (double)shared->first_epoch / 1e6);
}
