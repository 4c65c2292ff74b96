/* A tree of N nodes and fan-out four is built, partly rearranged, and deleted from its root. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

enum {
    FAN_OUT = 4,
    NODES_PER_MOVE = 10,
};

/* A parent always comes before its children, which rules out cycles. The root is first. */
typedef struct {
    handle *nodes;
    handle *parents; /* what each node's parent should be */
} tree;

static void verify_parents(const trial *run, const tree *model, const char *what)
{
    size_t placed = 0;
    for (size_t i = 0; i < run->size; i++)
        placed += subject_target(run->world, model->nodes[i]) == model->parents[i];
    verify(what, placed, run->size);
}

static void measure_build(trial *run, tree *model)
{
    const vector position = {0, 0};
    const vector velocity = {1, 1};

    double start = cpu_time();
    model->nodes[0] = subject_spawn(run->world, position, velocity);
    for (size_t i = 1; i < run->size; i++) {
        model->parents[i] = model->nodes[(i - 1) / FAN_OUT];
        model->nodes[i] = subject_spawn_child(run->world, model->parents[i], position, velocity);
    }
    double time = cpu_time() - start;

    verify_parents(run, model, "build");
    report("build", time, run->size);
}

static void measure_reparent(trial *run, tree *model)
{
    size_t move_count = run->size / NODES_PER_MOVE;
    edge *moves = allocate(move_count, sizeof *moves);
    for (size_t i = 0; i < move_count; i++) {
        size_t child = 1 + random_below(&run->random, run->size - 1);
        model->parents[child] = model->nodes[random_below(&run->random, child)];
        moves[i] = (edge){model->nodes[child], model->parents[child]};
    }

    double time = relate_edges(run->world, moves, move_count);

    verify_parents(run, model, "reparent");
    report("reparent", time, move_count);
    free(moves);
}

static void measure_cascade_delete(trial *run, const tree *model)
{
    double start = cpu_time();
    subject_delete(run->world, model->nodes[0]);
    double time = cpu_time() - start;

    verify("cascade_delete", count_alive(run->world, model->nodes, run->size), 0);
    report("cascade_delete", time, run->size);
}

void workload_tree(trial *run)
{
    tree model = {
        .nodes = allocate(run->size, sizeof(handle)),
        .parents = allocate(run->size, sizeof(handle)),
    };
    measure_build(run, &model);
    measure_reparent(run, &model);
    measure_cascade_delete(run, &model);
    free(model.nodes);
    free(model.parents);
}
