/* A few hundred groups of a condensed graph, and which of them each group reaches and is reached
 * by.
 *
 * They are for a wide mesh, of which a spanning forest says little. Two groups that are far apart
 * there are likely to have a landmark between them, or else one that shows there is no path. */
#ifndef ECS_QUERY_LANDMARKS_H
#define ECS_QUERY_LANDMARKS_H

#include "ecs/query/condense.h"

typedef enum {
    UNREACHABLE,
    REACHABLE,
    UNDECIDED,
} verdict;

typedef struct landmark_view landmark_view;

/* The steps that landmarks_survey() takes. */
size_t landmarks_cost(const group_links *links);

/* Gives a view for each group, or NULL if the run does not go on. */
const landmark_view *landmarks_survey(query_run *run, const group_links *links);

/* What they show of whether one group reaches another. */
verdict landmarks_judge(const landmark_view *views, uint32_t from, uint32_t to);

#endif
