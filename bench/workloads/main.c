/* Runs one workload once, in one mode of the subject that it is linked with. Each run is a process
 * of its own, so none inherits another's heap. */
#include <stdio.h>
#include <string.h>

#include "bench/common/support.h"
#include "bench/workloads/heap.h"
#include "bench/workloads/workload.h"

enum {
    LEAST_SIZE = 100, /* leaves each source enough targets to choose from */
    MOST_SIZE = 100000000,
};

typedef struct {
    const char *name;
    world_shape shape;
    void (*run)(trial *run);
} workload;

static const workload workloads[] = {
    {"many_to_many", SHAPE_MANY_TO_MANY, workload_many_to_many},
    {"delete_targets", SHAPE_MANY_TO_MANY, workload_delete_targets},
    {"graph_queries", SHAPE_QUERIED_GRAPH, workload_graph_queries},
    {"retarget", SHAPE_EXCLUSIVE, workload_retarget},
    {"retarget_few", SHAPE_EXCLUSIVE, workload_retarget_few},
    {"tree", SHAPE_TREE, workload_tree},
    {"traverse", SHAPE_QUERIED_TREE, workload_traverse},
    {"components", SHAPE_COMPONENTS, workload_components},
    {"empty_world", SHAPE_EMPTY, workload_empty_world},
    {0},
};

static const workload *find_workload(const char *name)
{
    for (const workload *work = workloads; work->name; work++) {
        if (strcmp(work->name, name) == 0)
            return work;
    }
    fail("there is no workload \"%s\"", name);
}

static size_t find_mode(const workload *work, const char *name)
{
    for (size_t mode = 0; subject_mode_name(work->shape, mode); mode++) {
        if (strcmp(subject_mode_name(work->shape, mode), name) == 0)
            return mode;
    }
    fail("%s has no mode \"%s\"", work->name, name);
}

static void print_modes(const workload *work)
{
    for (size_t mode = 0; subject_mode_name(work->shape, mode); mode++)
        puts(subject_mode_name(work->shape, mode));
}

/* `heap_size` is what an earlier run of the same work needed, or 0 if there was none. */
static void run_workload(const workload *work, const char *mode_name, const char *size,
                         const char *seed, const char *heap_size)
{
    size_t mode = find_mode(work, mode_name);
    trial run = {
        .size = parse_number(size, LEAST_SIZE, MOST_SIZE),
        .random = {parse_number(seed, 0, UINT64_MAX)},
    };
    heap_prepare(parse_number(heap_size, 0, PTRDIFF_MAX));

    if (work->shape != SHAPE_EMPTY)
        run.world = subject_create(work->shape, mode);
    work->run(&run);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "name") == 0)
        subject_print_name();
    else if (argc == 3 && strcmp(argv[1], "modes") == 0)
        print_modes(find_workload(argv[2]));
    else if (argc == 7 && strcmp(argv[1], "run") == 0)
        run_workload(find_workload(argv[2]), argv[3], argv[4], argv[5], argv[6]);
    else
        fail("expected: name | modes WORKLOAD | run WORKLOAD MODE SIZE SEED HEAP_BYTES");
    return 0;
}
