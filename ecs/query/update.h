/* The parts of an update. Results are all computed before any is stored, so that each reads the
 * values from before. Most are staged one by one; a whole column is computed into a new one. */
#ifndef ECS_QUERY_UPDATE_H
#define ECS_QUERY_UPDATE_H

#include "ecs/change/columns.h"
#include "ecs/query/value/expression.h"

typedef struct {
    expression *place; /* an EXPRESSION_FIELD */
    expression *value;
} assignment;

typedef struct {
    query_run *run;
    assignment *assignments;
    size_t count;
    variable_set variables;
    bool may_collide; /* two results may be for one field */
    bool is_dense;    /* every block is whole rows of a table, and only they are written */

    size_t updated;
    run_store *counted; /* the entities among those, if bindings can repeat them */
    run_store *staged;
    run_store *shadows;
    column_writer writer;
} update;

void update_stage(update *self, const assignment *assigned, const block *bindings);
void update_store_staged(update *self);

void update_shadow(update *self, const assignment *assigned, const block *bindings);

/* Swaps the new columns in, or frees them if the run has failed. */
void update_store_shadows(update *self);

#endif
