/* Places whose values have changed, and that the next delta saves as they are by then: a component
 * of an entity, an edge, or a whole column. A place that has since gone, or been reused, is
 * harmless: saving what is there now is never wrong. */
#ifndef ECS_FORMAT_POSTPONED_H
#define ECS_FORMAT_POSTPONED_H

#include "ecs/world.h"

/* Visits, as sets, what was postponed and the columns that the open transaction saved whole. */
ECS_NODISCARD bool postponed_visit(ecs_world *world, ecs_change_visitor visit, void *context);

void postponed_clear(ecs_world *world);

#endif
