/* Terms, with their names looked up in the world and their args filled in. */
#ifndef ECS_QUERY_GOAL_H
#define ECS_QUERY_GOAL_H

#include "ecs/query/run.h"

/* The simple kinds come first, the cheapest to test ahead. */
typedef enum {
    GOAL_NEVER, /* it names something that is missing */
    GOAL_SAME,  /* `source` and `target` are one entity */
    GOAL_COMPONENT,
    GOAL_EDGE,
    GOAL_TEST,
    GOAL_UP,
    GOAL_PATH, /* one or more edges */

    GOAL_NOT,
    GOAL_EITHER,
    GOAL_OPTIONAL,
    GOAL_ALL,
    GOAL_HIDDEN, /* all of its children, none of which gives the row anything */
    GOAL_NESTED, /* an edge to a variable, and the query that it must match */
} goal_kind;

struct goal {
    goal_kind kind;
    goal *parent;
    goal *children;
    goal *next;

    definition *subject;   /* the component, or the relation's name; NULL for any relation */
    definition *inherited; /* the component of up() */
    operand source;        /* also the holder of a component */
    operand target;
    bool is_transitive; /* as typed, even where one edge is as good as a path */
    expression *test;

    variable_set mentioned; /* anywhere within it */
    variable_set exposed;   /* outside any ! or ?, so that holding says something of them */
    variable_set anchored;  /* likewise, and on every side of any || */
    bool reads_values;
    bool has_path;
    bool is_comparison; /* a GOAL_HIDDEN of one, and of the terms that it implies */
    uint64_t fingerprint;

    bool is_counted;
    double count; /* see estimate.c */
    step *guard;  /* see row.c */
};

/* These give NULL on failure. */
goal *goal_bind(query_run *run, const syntax_term *term);
goal *goal_bind_pattern(query_run *run, const syntax_pattern *pattern);
goal *goal_create(query_run *run, goal_kind kind, goal *children);

/* The test that a goal comes down to, through any brackets and negations; or NULL. */
const expression *goal_sole_test(const goal *subject, bool *is_negated);

/* A comparison under ! joins its variables as any other does. */
static inline goal_kind goal_acting_kind(const goal *subject)
{
    bool is_negated;
    return goal_sole_test(subject, &is_negated) ? GOAL_TEST : subject->kind;
}

/* Gives false, failing the run unless it tolerates that, if there is no such entity. */
bool operand_bind(query_run *run, const syntax_ref *ref, operand *bound);
bool operand_from_scalar(query_run *run, const ecs_scalar *value, text_place at, operand *bound);

/* Whether the run tolerates a missing definition or field. */
static inline bool run_is_lenient(const query_run *run)
{
    return run->options.strictness == ECS_REQUIRE_NOTHING;
}

static inline bool goal_is_conjunction(const goal *subject)
{
    return subject->kind >= GOAL_ALL;
}

#endif
