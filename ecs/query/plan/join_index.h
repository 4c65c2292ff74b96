/* What a join compares, and the kinds of index that can serve it. */
#ifndef ECS_QUERY_PLAN_JOIN_INDEX_H
#define ECS_QUERY_PLAN_JOIN_INDEX_H

#include "ecs/query/plan/join.h"
#include "ecs/query/plan/state.h"
#include "ecs/query/value/expression.h"

enum {
    MOST_COMPARISONS = 4, /* that an index serves; enough for two boxes that overlap */
};

/* How the scan's value may stand to the row's. */
enum {
    OUTCOME_BELOW = 1 << 0,
    OUTCOME_EQUAL = 1 << 1,
    OUTCOME_ABOVE = 1 << 2,
};

typedef struct {
    expression *scanned; /* of the join's variable alone */
    expression *given;   /* of earlier ones alone */
    unsigned outcomes;   /* that it holds for */
} comparison;

static inline const void *comparison_evaluate(query_run *run, const comparison *sides,
                                              bool is_given, const block *rows)
{
    return expression_evaluate(run, is_given ? sides->given : sides->scanned, rows);
}

typedef struct {
    unsigned cost; /* of building one, in scans */

    /* `begin` gives false if there can be no index. It and `finish` may be NULL. */
    bool (*begin)(query_run *run, join *self);
    void (*add)(query_run *run, const block *rows); /* the join is the run's receiver */
    void (*finish)(join *self);
    void (*look_up)(query_run *run, step *self, const block *in, size_t first_row);
} index_kind;

/* For one equality, or a radius. */
extern const index_kind hash_index;

/* For any comparisons. */
extern const index_kind range_index;

struct join {
    const index_kind *kind;
    unsigned variable;
    comparison comparisons[MOST_COMPARISONS];
    size_t count;
    expression *radius; /* if not NULL, the comparisons are the x and y of places this near */

    uint64_t rows_when_built; /* that its step had passed on */
    double square; /* the length of the side of the squares that places are sorted into */
    run_store *index;
};

#endif
