/* The kinds of index that can serve a join. */
#ifndef ECS_QUERY_PLAN_JOIN_INDEX_H
#define ECS_QUERY_PLAN_JOIN_INDEX_H

#include "ecs/query/plan/join.h"
#include "ecs/query/plan/join_terms.h"
#include "ecs/query/plan/state.h"

enum {
    MATCHES_OF_A_CHEAP_ROW = 8,
};

typedef struct {
    unsigned cost; /* of building one, in scans of what it indexes */

    bool (*begin)(query_run *run, join *self);           /* false if it cannot serve after all */
    void (*add)(query_run *run, const block *rows);      /* the join is the run's receiver */
    void (*finish)(query_run *run, const step *indexed); /* or NULL */
    size_t (*look_up)(query_run *run, step *self, const block *in, size_t first_row);
} index_kind;

/* For equalities between parts, and a radius. It ignores any other comparisons. */
extern const index_kind hash_index;

/* For any comparisons. */
extern const index_kind range_index;

struct join {
    const index_kind *kind;
    unsigned variable;
    join_terms terms;
    plan_request entries; /* finds what is worth indexing */
    const goal *path;     /* that is tested afterwards, and not yet among the terms; or NULL */

    uint64_t rows_when_built; /* that its step had passed on */
    uint64_t patience;        /* see join_is_outgrown(); 0 if there is no stronger index */
    run_store *index;
    void *workspace; /* its kind's */
};

/* Whether the step has passed on so many rows, and so many for each, that a stronger index is due.
 * A look-up then stops short. */
static inline bool join_is_outgrown(const step *indexed)
{
    const join *self = indexed->join;
    return self->patience > 0 && indexed->rows_out - self->rows_when_built >
                                     self->patience + indexed->rows_in * MATCHES_OF_A_CHEAP_ROW;
}

#endif
