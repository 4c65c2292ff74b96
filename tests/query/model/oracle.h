/* What a question means, found by trying every binding. */
#ifndef TESTS_QUERY_MODEL_ORACLE_H
#define TESTS_QUERY_MODEL_ORACLE_H

#include "tests/query/model/question.h"

typedef struct {
    const scene *stage;
    unsigned bound;
    int entities[VARIABLE_COUNT]; /* NOBODY where ? or || leaves a variable null */

    /* What binding_next() varies, and those among them that may be NOBODY. */
    unsigned varying;
    unsigned nullable;
} binding;

/* These step through every extension of `outer` to more variables. After the last, `stage` is
 * NULL. */
binding binding_first(const binding *outer, unsigned variables, unsigned nullable);
void binding_next(binding *subject);

int binding_entity(const binding *subject, ref wanted);

/* The variables that a term binds for all of its parts. It leaves the rest to each part. */
unsigned oracle_own_variables(const node *term, const binding *given);

/* `nullable` are the bound variables that no other term mentions. */
bool oracle_holds(const node *term, const binding *given, unsigned nullable);

/* An entity is its handle, and a missing value is NaN. */
double oracle_value(const node *expression, const binding *given);

/* Where a field's owner is: on one entity, with NOBODY as `target`, or on an edge. */
typedef struct {
    const ecs_definition *type;
    int source;
    int target;
    const void *value; /* NULL if it is missing */
} owner_place;

owner_place oracle_locate(const node *owner, const binding *given);

#endif
