/* What a world costs before anything is in it, when N are held at once as rooms are. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/heap.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

void workload_empty_world(trial *run)
{
    /* Whatever a library sets up once for the process is not the cost of a world. */
    void *first = subject_empty_world_create();

    void **worlds = allocate(run->size, sizeof *worlds);
    double before = heap_bytes();
    double start = cpu_time();
    for (size_t i = 0; i < run->size; i++)
        worlds[i] = subject_empty_world_create();
    double time = cpu_time() - start;
    double bytes = heap_bytes() - before;

    size_t working = 0;
    for (size_t i = 0; i < run->size; i++) {
        working += subject_empty_world_can_spawn(worlds[i]);
        subject_empty_world_destroy(worlds[i]);
    }
    subject_empty_world_destroy(first);
    free(worlds);

    verify("working worlds", working, run->size);
    report("bytes", bytes, run->size);
    report("create", time, run->size);
}
