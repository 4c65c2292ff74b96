/* Telling whether one entity reaches another, in any graph, for the rest of a run.
 *
 * It takes time and memory in proportion to the relation's edges. It answers at once within a cycle
 * or a tree, whichever way that points, and for most pairs that are far apart in a mesh. Elsewhere
 * it searches, among the entities that it can rule neither in nor out: at worst, every edge. */
#ifndef ECS_QUERY_PATH_INDEX_H
#define ECS_QUERY_PATH_INDEX_H

#include "ecs/query/run.h"

enum {
    PATH_INDEX_STEPS_PER_EDGE = 8, /* about the least that making one takes */
};

typedef struct path_index path_index;

/* The relation has an edge. Gives NULL if the run does not go on. */
path_index *path_index_create(query_run *run, const definition *relation);

/* Whether one or more edges lead from `source` to `target`. */
bool path_index_connects(query_run *run, path_index *index, uint32_t source, uint32_t target);

/* Each entity has a number, and a span that holds the numbers of all that it reaches. Read
 * backwards, it has others, for all that reach it. In a forest, one of the two ways has spans that
 * hold nothing else, but for the entity's own. */
typedef enum {
    LABEL_NUMBER,
    LABEL_LOWEST,
    LABEL_HIGHEST,
} path_label_kind;

typedef struct path_label {
    const path_index *index;
    bool is_backwards;
    path_label_kind kind;
} path_label;

/* It is missing for an entity with no edge. */
double path_label_of(const path_label *wanted, uint32_t slot);

/* The sum of the spans' lengths. */
uint64_t path_index_total_span(const path_index *index, bool is_backwards);

#endif
