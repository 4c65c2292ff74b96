/* Goals that lead along edges to some entity, only to ask whether it compares well with the row, as
 * `Needs+($part), MadeBy($part, $maker), Skill($maker).level > Skill.level` does.
 *
 * Listing a chain's ends for each row is quadratic. But if any end passes such a comparison, then
 * the least or the greatest does, and those are found for all rows at once: see extremes.h. */
#ifndef ECS_QUERY_PLAN_CHAIN_H
#define ECS_QUERY_PLAN_CHAIN_H

#include "ecs/query/plan/agenda.h"

typedef struct chain_link {
    const struct chain_link *next; /* towards the chain's anchor */
    direction back;                /* likewise */
    bool is_path;
    unsigned entrance;      /* its end that is further from the anchor */
    plan_request entrances; /* those that meet the goals which are not about a further link */
} chain_link;

typedef struct {
    variable_set members;    /* linked to one another, and of no use outside the chain */
    variable_set given;      /* the others that its goals use */
    size_t link;             /* in the agenda: the one edge or path from a given one to a member */
    size_t either;           /* likewise a || that stands for one of its links, or SIZE_MAX */
    variable_set anchor;     /* that given one */
    unsigned far;            /* the member that is compared */
    variable_set excluded;   /* the given ones that it must not be */
    const chain_link *links; /* from the far member back; NULL while it has a || */

    expression *value; /* of the far member alone */
    bool wants_least;
    bool wants_greatest;
    bool wants_missing;
} chain;

/* Finds the outermost chain that an unbound variable is a member of. There is none where two ways
 * lead to the far member, or among very many variables or comparisons. */
bool chain_find(query_run *run, const agenda *todo, unsigned variable, chain *found);

#endif
