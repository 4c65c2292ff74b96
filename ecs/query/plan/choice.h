/* Choosing which variable a plan binds next, and by which goal: whichever costs the fewest rows. */
#ifndef ECS_QUERY_PLAN_CHOICE_H
#define ECS_QUERY_PLAN_CHOICE_H

#include "ecs/query/plan/chain.h"
#include "ecs/query/plan/estimate.h"

enum {
    SHORT_SCAN = 64, /* in rows; it does little harm to repeat one */
};

static inline bool approach_is_long_scan(approach way)
{
    return approach_is_scan(way) && way.rows > SHORT_SCAN;
}

typedef struct {
    approach way;
    size_t position;  /* of its goal in the agenda, or SIZE_MAX if it tries every entity */
    double crossed;   /* how many times over the plan's cross products then multiply the rows */
    chain entered;    /* by this approach; it has no links if there is none */
    bool needs_trial; /* the plan's manner is undecided, and a wary one would choose otherwise */
} choice;

/* `unbound` are the variables that must still be bound, of which there is at least one, and
 * `unscanned` those that no scan may bind. `rows` is how many the step is expected to be given. */
choice choose_cheapest(query_run *run, const agenda *todo, variable_set unbound,
                       variable_set unscanned, double crossed, double rows);

#endif
