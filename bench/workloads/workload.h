/* The workloads, and the pieces that they share.
 *
 * A workload draws its input before it starts the clock, verifies the outcome after it stops it,
 * and only then reports. To add a row, report a new figure and list it in in_process.py. */
#ifndef BENCH_WORKLOADS_WORKLOAD_H
#define BENCH_WORKLOADS_WORKLOAD_H

#include "bench/common/random.h"
#include "bench/subjects/subject.h"

/* One run of one workload. */
typedef struct {
    subject *world; /* NULL for SHAPE_EMPTY */
    size_t size;    /* N: how many sources, nodes, entities or worlds */
    random_stream random;
} trial;

void workload_many_to_many(trial *run);
void workload_delete_targets(trial *run);
void workload_graph_queries(trial *run);
void workload_retarget(trial *run);
void workload_retarget_few(trial *run);
void workload_tree(trial *run);
void workload_traverse(trial *run);
void workload_components(trial *run);
void workload_empty_world(trial *run);

/* Differs between neighbours, and is small and whole so that sums of it are exact. */
vector nth_velocity(size_t index);

/* Spawns entities at the origin, each with its nth_velocity(), and gives their handles for free().
 */
handle *spawn_entities(subject *world, size_t count);

/* Relates the edges in order, and gives the CPU time that it took. */
double relate_edges(subject *world, const edge *edges, size_t count);

size_t count_alive(const subject *world, const handle *entities, size_t count);

/* Of entities from spawn_entities(): how many are where their velocity takes them in this time. */
size_t count_arrived(const subject *world, const handle *entities, size_t count, float duration);

#endif
