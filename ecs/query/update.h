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

/* `component += rate * factor`, field by field. */
typedef struct {
    const definition *component;
    const definition *rate; /* NULL if the update is not of this form */
    ecs_type type;
    double factor;
} integration;

typedef struct {
    query_run *run;
    assignment *assignments;
    size_t count;
    variable_set variables;
    bool may_collide; /* two results may be for one field */
    bool is_dense;    /* every block is whole rows of a table, and only they are written */

    integration fused;
    const table *integrated; /* the latest table that it has done whole */

    size_t updated;
    run_store *counted; /* the entities among those, if bindings can repeat them */
    run_store *staged;
    run_store *shadows;
    column_writer writer;
} update;

void update_stage(update *self, const assignment *assigned, const block *bindings);
void update_store_staged(update *self);

void update_shadow(update *self, const assignment *assigned, const block *bindings);

/* For a dense update. */
integration update_find_integration(const update *self);

/* Computes a table's whole new column. Gives false if the general path must do it after all. */
bool update_integrate(update *self, const table *rows);

/* Swaps the new columns in, or frees them if the run has failed. */
void update_store_shadows(update *self);

#endif
