/* A tree of N nodes and fan-out four is built, traversed, partly rearranged, and deleted. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

enum {
    FAN_OUT = 4,
    NODES_PER_MOVE = 10,
    TIMED_TRAVERSALS = 10,
};

/* A parent always comes before its children, which rules out cycles. The root is first. */
typedef struct {
    handle *nodes;
    handle *parents; /* what each node's parent should be */
} tree;

static tree tree_create(size_t size)
{
    return (tree){allocate(size, sizeof(handle)), allocate(size, sizeof(handle))};
}

static void tree_destroy(tree *model)
{
    free(model->nodes);
    free(model->parents);
}

static void verify_parents(const trial *run, const tree *model, const char *what)
{
    size_t placed = 0;
    for (size_t i = 0; i < run->size; i++)
        placed += subject_target(run->world, model->nodes[i]) == model->parents[i];
    verify(what, placed, run->size);
}

/* Gives the CPU time that it took. */
static double build(trial *run, tree *model)
{
    const vector position = {0, 0};

    double start = cpu_time();
    model->nodes[0] = subject_spawn(run->world, position, nth_velocity(0));
    for (size_t i = 1; i < run->size; i++) {
        model->parents[i] = model->nodes[(i - 1) / FAN_OUT];
        model->nodes[i] =
            subject_spawn_child(run->world, model->parents[i], position, nth_velocity(i));
    }
    double time = cpu_time() - start;

    verify_parents(run, model, "build");
    return time;
}

/* Gives the CPU time that it took. */
static double reparent(trial *run, tree *model, size_t move_count)
{
    edge *moves = allocate(move_count, sizeof *moves);
    for (size_t i = 0; i < move_count; i++) {
        size_t child = 1 + random_below(&run->random, run->size - 1);
        model->parents[child] = model->nodes[random_below(&run->random, child)];
        moves[i] = (edge){model->nodes[child], model->parents[child]};
    }

    double time = relate_edges(run->world, moves, move_count);

    verify_parents(run, model, "reparent");
    free(moves);
    return time;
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
    tree model = tree_create(run->size);
    size_t move_count = run->size / NODES_PER_MOVE;
    report("build", build(run, &model), run->size);
    report("reparent", reparent(run, &model, move_count), move_count);
    measure_cascade_delete(run, &model);
    tree_destroy(&model);
}

static void verify_positions(const trial *run, const tree *model, const char *what)
{
    size_t placed = 0;
    for (size_t i = 1; i < run->size; i++) {
        vector origin = subject_position(run->world, model->parents[i]);
        placed += vector_equals(subject_position(run->world, model->nodes[i]),
                                vector_sum(origin, nth_velocity(i)));
    }
    verify(what, placed, run->size - 1);
}

/* The root moves first, so that every position changes and a wrong order shows. */
static void traverse(trial *run, const tree *model)
{
    handle root = model->nodes[0];
    subject_set_position(run->world, root,
                         vector_sum(subject_position(run->world, root), nth_velocity(0)));
    subject_traverse(run->world);
}

static void measure_traversals(trial *run, const tree *model, size_t count, const char *figure)
{
    double start = cpu_time();
    for (size_t i = 0; i < count; i++)
        traverse(run, model);
    double time = cpu_time() - start;

    verify_positions(run, model, figure);
    report(figure, time, run->size * count);
}

void workload_traverse(trial *run)
{
    tree model = tree_create(run->size);
    build(run, &model);
    subject_prepare_traversal(run->world);
    traverse(run, &model);
    measure_traversals(run, &model, TIMED_TRAVERSALS, "steady");

    reparent(run, &model, run->size / NODES_PER_MOVE);
    measure_traversals(run, &model, 1, "first_after_reparenting");
    measure_traversals(run, &model, TIMED_TRAVERSALS, "steady_after_reparenting");
    tree_destroy(&model);
}
