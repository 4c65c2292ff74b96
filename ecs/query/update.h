/* The parts of an update. Results are all computed before any is stored, so that each reads the
 * values from before. They are staged one by one, or if they change much of a column, computed into
 * a new one. */
#ifndef ECS_QUERY_UPDATE_H
#define ECS_QUERY_UPDATE_H

#include "ecs/change/columns.h"
#include "ecs/query/value/expression.h"

/* When two results may be for one field of one value. Looking for that is most of their cost. */
typedef enum {
    COLLIDES_NEVER,
    COLLIDES_IF_THIS_REPEATS, /* in several bindings, which it has not so far */
    COLLIDES_AT_ANY_TIME,
} collision;

typedef struct {
    expression *place; /* an EXPRESSION_FIELD */
    expression *value;
    collision collides;
    run_store *known; /* the results for its field, by where they go, if they may collide */

    /* The table that is being scanned, and how many of its values the staged results change. */
    const table *scanned;
    size_t changes;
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
    bool may_repeat_this; /* in several bindings */
    bool is_by_table;     /* $this comes a table at a time */
    bool is_dense;        /* it comes in whole rows too, and only they are written */

    integration fused;
    const table *integrated; /* the latest table that it has done whole */

    size_t updated;
    run_store *counted; /* the entities among those, if bindings can repeat them */
    bool has_repeated;
    run_store *staged;
    run_store *batches;
    run_store *shadows;
} update;

/* Whether each result is for a number in $this's own row, and for no other result's. */
static inline bool assignment_fills_own_row(const assignment *assigned)
{
    const goal *owner = assigned->place->owner;
    return assigned->collides == COLLIDES_NEVER && owner->kind == GOAL_COMPONENT &&
           owner->source.variable == THIS_VARIABLE && !owner->subject->layout.has_text;
}

/* Gives how many results it has kept. */
size_t update_stage(update *self, const assignment *assigned, const block *bindings);
void update_store_staged(update *self);

/* Call it before staging the first binding whose $this has come before. */
void update_expect_repeats(update *self);

/* For an assignment that fills its own row, and rows of a table. */
void update_shadow(update *self, const assignment *assigned, const block *bindings);

/* For a dense update. */
integration update_find_integration(const update *self);

/* Computes a table's whole new column. Gives false if the general path must do it after all. */
bool update_integrate(update *self, const table *rows);

/* Swaps the new columns in, or frees them if the run has failed. Staged results are stored after
 * that, or the swap would lose them. */
void update_store_shadows(update *self);

#endif
