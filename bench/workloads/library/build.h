/* Makes and changes a shape's world, in steps that a case can also take, and time, by itself.
 *
 * Each entity has a Position whose x is its number, and a Health whose hp is 0 if it is marked.
 * Only the root has a Theme, and none has the tag Extra. */
#ifndef BENCH_WORKLOADS_LIBRARY_BUILD_H
#define BENCH_WORKLOADS_LIBRARY_BUILD_H

#include "bench/workloads/library/trial.h"

enum {
    LABEL_BYTES = 5000, /* on the marked entities of "long_strings" */
};

/* A world with only the definitions. `space` may be NULL. */
void build_world(trial *run, ecs_id_space *space, ecs_policy on_delete_target);

void build_entities(const trial *run);
void build_edges(const trial *run);
void build_all(const trial *run); /* both of those */

/* In "definitions", each kind also has a relation, with one edge. */
void build_numbered_relations(const trial *run);

/* Each writes to every entity, in random order. The first sets its Position's y to 1. */
void raise_each(const trial *run);
void delete_each(const trial *run);

/* Defines something under a name such as "C7". */
ecs_id define_numbered(const trial *run, const char *prefix, size_t number, ecs_kind kind);

#endif
