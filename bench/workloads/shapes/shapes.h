/* Inputs of shapes that libecs was not tuned to, for seeing how its time grows with their size.
 *
 * Each shape is put through its whole life, so a step that grew faster than the others would come
 * to outweigh them. The writes are in transactions, as a room's are. */
#ifndef BENCH_WORKLOADS_SHAPES_SHAPES_H
#define BENCH_WORKLOADS_SHAPES_SHAPES_H

#include "bench/common/random.h"
#include "bench/subjects/libecs.h"

typedef struct {
    ecs_world *world;
    size_t size; /* N: how many edges, entities, definitions or hundreds of bytes */
    random_stream random;
} shape_trial;

/* A shape's run gives the CPU time that it took, having verified the outcome. */
typedef struct {
    const char *name;
    double (*run)(shape_trial *run);
} shape;

/* Each ends with a shape that has no name. */
extern const shape graph_shapes[];
extern const shape data_shapes[];

/* Deletes the entities one by one in random order, which must leave the world empty. */
void delete_in_random_order(shape_trial *run, const ecs_entity *entities, size_t count);

#endif
