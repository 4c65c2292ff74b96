/* The library under measurement, as the workloads see it.
 *
 * libecs and Flecs both use the prefix ecs_, so each implements this header in a program of its
 * own. The calls are bound at link time, where the optimizer inlines them. A call that the library
 * refuses ends the process. */
#ifndef BENCH_SUBJECTS_SUBJECT_H
#define BENCH_SUBJECTS_SUBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bench/common/vector.h"

/* A world with the components Position, Velocity and Health, and a relation. */
typedef struct subject subject;

typedef uint64_t handle;

typedef struct {
    handle source;
    handle target;
} edge;

/* What a workload asks of a world, which decides the modes that can serve it. */
typedef enum {
    SHAPE_EMPTY,
    SHAPE_COMPONENTS,
    SHAPE_MANY_TO_MANY,
    SHAPE_EXCLUSIVE,     /* one target a source */
    SHAPE_TREE,          /* exclusive, and a source dies with its target */
    SHAPE_QUERIED_GRAPH, /* many to many, with a second, exclusive relation: MemberOf */
    SHAPE_QUERIED_TREE,
} world_shape;

/* Prints the library's name and version, on one line. */
void subject_print_name(void);

/* A mode is one of the library's ways to store a shape. Gives NULL past the last. */
const char *subject_mode_name(world_shape shape, size_t mode);

/* It lasts as long as the process, since taking a large world apart can cost seconds. */
subject *subject_create(world_shape shape, size_t mode);

/* The library's smallest world, with no definitions and no `subject` around it. */
void *subject_empty_world_create(void);
bool subject_empty_world_can_spawn(void *world);
void subject_empty_world_destroy(void *world);

handle subject_spawn(subject *self, vector position, vector velocity);
handle subject_spawn_child(subject *self, handle parent, vector position, vector velocity);
void subject_delete(subject *self, handle entity);
bool subject_is_alive(const subject *self, handle entity);

vector subject_position(const subject *self, handle entity);
vector subject_velocity(const subject *self, handle entity);
void subject_set_position(subject *self, handle entity, vector position);
void subject_add_health(subject *self, handle entity);
void subject_remove_health(subject *self, handle entity);
bool subject_has_health(const subject *self, handle entity);

void subject_relate(subject *self, handle source, handle target);

/* The source's first target, or 0. */
handle subject_target(const subject *self, handle source);

/* These three are for SHAPE_MANY_TO_MANY. Asking for the sum of the sources' handles, and not for
 * a list, lets a library read them where they lie. */
void subject_unrelate(subject *self, handle source, handle target);
bool subject_has_edge(const subject *self, handle source, handle target);
uint64_t subject_sum_sources(const subject *self, handle target);

/* Each is called before item `next` of `count`, and lets a mode that takes hints look ahead. */
void subject_foresee_relate(const subject *self, const edge *edges, size_t next, size_t count);
void subject_foresee_has_edge(const subject *self, const edge *edges, size_t next, size_t count);
void subject_foresee_sources(const subject *self, const handle *targets, size_t next, size_t count);

void subject_defer_begin(subject *self);
void subject_defer_end(subject *self);

/* For SHAPE_QUERIED_GRAPH. */
void subject_enrol(subject *self, handle member, handle team);

/* A subject holds one query. Each `prepare` replaces it with the one that the next call runs. */

typedef enum {
    LIKES_FIRST,
    MEMBER_OF_FIRST,
} term_order;

/* Likes($x), MemberOf($x, team). A library that does not plan is given its better order whichever
 * is asked for. The result is the sum over the rows of $this times $x. */
void subject_prepare_join(subject *self, handle team, term_order order);
uint64_t subject_join(subject *self);

/* Position += Velocity, for every entity. */
void subject_prepare_move(subject *self);
void subject_move(subject *self);

/* Position = the parent's Position + Velocity, parents first. For SHAPE_QUERIED_TREE. */
void subject_prepare_traversal(subject *self);
void subject_traverse(subject *self);

#endif
