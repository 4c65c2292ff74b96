/* What the terms of a query say of its variables. */
#ifndef ECS_WATCH_ROUTE_H
#define ECS_WATCH_ROUTE_H

#include "ecs/watch/dependency.h"

/* The shortest ways to $this, over the edges that must hold wherever one term matters. */
typedef struct {
    variable_set reached;
    const goal *first_edges[VARIABLE_SLOTS];
} routes;

/* Stops once it has reached one of the wanted variables. */
void routes_find(query_run *run, const goal *term, variable_set wanted, routes *found);

/* The first hop from a variable that was reached, which becomes the one at the hop's other end. */
hop routes_step(const routes *known, unsigned *variable);

/* The term for the rarest badge that the variable's entity must have wherever this term matters, or
 * NULL. */
const goal *variable_find_badge(query_run *run, const goal *term, unsigned variable);

/* Whether the term holds only if the variable's entity has some component or edge. */
bool goal_grounds(const goal *term, unsigned variable);

/* The same, of the smallest term that has every mention of the variable. */
bool variable_is_grounded(const goal *root, unsigned variable);

#endif
