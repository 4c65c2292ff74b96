/* A relation's graph with its cycles drawn together. Entities that all reach one another are one
 * group, and any other with an edge is a group by itself. Every link leads to a lower group. */
#ifndef ECS_QUERY_CONDENSE_H
#define ECS_QUERY_CONDENSE_H

#include "ecs/query/walk.h"

#define NO_GROUP UINT32_MAX

/* The links of group g lead to `ends[i]`, for i from `starts[g]` up to `starts[g + 1]`. */
typedef struct {
    uint32_t group_count;
    const uint32_t *starts;
    const uint32_t *ends;
} group_links;

/* Its memory is the run's. */
typedef struct {
    const hash_map *members;
    const char *is_cyclic; /* by group */
    group_links links;
} condensed_graph;

/* Gives false if the run does not go on. */
ECS_NODISCARD bool condense(query_run *run, const definition *relation, condensed_graph *result);

/* NO_GROUP if the slot has no edge. */
uint32_t condensed_group_of(const condensed_graph *condensed, uint32_t slot);

#endif
