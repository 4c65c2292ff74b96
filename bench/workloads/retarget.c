/* An exclusive relation whose N sources keep moving to other targets. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/heap.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

enum {
    SOURCES_PER_TARGET = 10,
    FEW_TARGETS = 16,
    DEFERRED_MOVES = 3, /* a source; more than one, so that a queue has something to merge */
};

typedef struct {
    handle *sources;
    handle *targets;
    size_t target_count;
    edge *moves; /* the current round's, in order of source */
    size_t moves_per_source;
    size_t move_count;
} population;

static void draw_moves(trial *run, population *input, size_t moves_per_source)
{
    input->moves_per_source = moves_per_source;
    input->move_count = run->size * moves_per_source;
    for (size_t i = 0; i < input->move_count; i++) {
        handle target = input->targets[random_below(&run->random, input->target_count)];
        input->moves[i] = (edge){input->sources[i / moves_per_source], target};
    }
}

/* Every source must be where its last move sent it. */
static void verify_moves(const trial *run, const population *input, const char *what)
{
    size_t arrived = 0;
    for (size_t i = 1; i <= run->size; i++) {
        edge last = input->moves[i * input->moves_per_source - 1];
        arrived += subject_target(run->world, last.source) == last.target;
    }
    verify(what, arrived, run->size);
}

static void measure_first_edges(trial *run, population *input)
{
    draw_moves(run, input, 1);

    double before = heap_bytes();
    relate_edges(run->world, input->moves, input->move_count);
    double bytes = heap_bytes() - before;

    verify_moves(run, input, "edge_bytes");
    report("edge_bytes", bytes, input->move_count);
}

static void measure_immediate(trial *run, population *input)
{
    draw_moves(run, input, 1);
    double time = relate_edges(run->world, input->moves, input->move_count);
    verify_moves(run, input, "immediate");
    report("immediate", time, input->move_count);
}

static void measure_deferred(trial *run, population *input)
{
    draw_moves(run, input, DEFERRED_MOVES);

    double start = cpu_time();
    subject_defer_begin(run->world);
    relate_edges(run->world, input->moves, input->move_count);
    subject_defer_end(run->world);
    double time = cpu_time() - start;

    verify_moves(run, input, "deferred");
    report("deferred", time, input->move_count);
}

static void retarget_among(trial *run, size_t target_count)
{
    population input = {.target_count = target_count};
    input.sources = spawn_entities(run->world, run->size);
    input.targets = spawn_entities(run->world, target_count);
    input.moves = allocate(run->size * DEFERRED_MOVES, sizeof *input.moves);

    measure_first_edges(run, &input);
    measure_immediate(run, &input);
    measure_deferred(run, &input);

    free(input.sources);
    free(input.targets);
    free(input.moves);
}

void workload_retarget(trial *run)
{
    retarget_among(run, run->size / SOURCES_PER_TARGET);
}

void workload_retarget_few(trial *run)
{
    retarget_among(run, FEW_TARGETS);
}
