/* Places whose values have changed, and that the next delta saves as they are by then: a component
 * of an entity, an edge, or a whole column. A place that has since gone, or been reused, is
 * harmless: saving what is there now is never wrong. */
#ifndef ECS_FORMAT_POSTPONED_H
#define ECS_FORMAT_POSTPONED_H

#include "ecs/world.h"

/* Postpones the value that an entry gave to a component, an edge or a column. */
ECS_NODISCARD bool postponed_note(ecs_world *world, const log_entry *entry);

/* Whether that value is a component's, and lies in a postponed column. Its entity is alive. */
bool postponed_column_has(const ecs_world *world, const log_entry *entry);

/* Postpones the columns that the open transaction saved whole, and keeps track of the entities that
 * it moved out of any postponed column. */
ECS_NODISCARD bool postponed_follow_log(ecs_world *world);

typedef struct {
    ecs_change_visitor value;                                  /* as a set */
    void (*column)(void *context, const table_column *values); /* with rows, and without texts */
    void *context;
} postponed_visitor;

void postponed_visit(const ecs_world *world, const postponed_visitor *visitor);

void postponed_clear(ecs_world *world);

#endif
