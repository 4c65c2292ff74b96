/* An index for the step that enters a chain: for each anchor, the ways to the least and the
 * greatest ends that it leads to. A row is then given only those, and the later steps still test
 * them.
 *
 * The ends go back along the chain a link at a time, the best first, and each claims whoever is
 * still unclaimed. So it costs a sort and the chain's edges. Where the row may rule an end out, as
 * `$x != $this` does, an entity can be claimed once more. */
#ifndef ECS_QUERY_PLAN_EXTREMES_H
#define ECS_QUERY_PLAN_EXTREMES_H

#include "ecs/query/plan/chain.h"

/* For the step that follows the chain's link. NULL on failure. */
extremes *extremes_create(query_run *run, const chain *entered);

/* Says whether the index has dealt with the step's row. It builds one once that is worthwhile. */
bool extremes_take(query_run *run, step *self, const block *in, size_t row);

#endif
