/* The comparisons of a join, taken apart.
 *
 * Their parts are the largest expressions that are of the scanned variable alone, which an index
 * keeps, or of earlier variables alone, which each row gives. What is left of each side is a
 * formula of those parts, and often just one of them. */
#ifndef ECS_QUERY_PLAN_JOIN_TERMS_H
#define ECS_QUERY_PLAN_JOIN_TERMS_H

#include "ecs/query/plan/agenda.h"
#include "ecs/query/value/interval.h"
#include "ecs/query/value/proximity.h"

enum {
    MOST_COMPARISONS = 6, /* enough for two boxes that overlap */
    MOST_PARTS = 12,      /* on each side */
};

typedef enum {
    SCANNED,
    GIVEN,
    MIXED,
} provenance;

typedef struct formula {
    provenance source;
    expression *node;
    size_t part; /* its position among those of its source, unless it is mixed */
    const interval_rule *rule;
    const struct formula *arguments[3];
} formula;

typedef struct {
    const formula *sides[2];
    unsigned outcomes; /* that it holds for */
} comparison;

typedef struct {
    expression *items[MOST_PARTS];
    size_t count;
    unsigned required; /* a bit for each without which nothing matches */
} part_list;

typedef struct {
    comparison comparisons[MOST_COMPARISONS]; /* those that are likely to match fewer first */
    size_t count;
    size_t operations; /* in all their formulas */
    part_list parts[MIXED];

    /* Sets of the scanned parts, with a bit for each. */
    unsigned equated; /* to a given part */
    unsigned banded;  /* likely to be bounded both above and below, as the equated are */

    proximity near; /* its radius is NULL if there is none; its first end is the scanned one */
} join_terms;

/* Reads the pending comparisons between the variable, which has just been bound, and earlier ones.
 * It leaves out any that it cannot bound, or has no room for. */
void join_terms_read(query_run *run, const agenda *todo, unsigned variable, join_terms *terms);

/* Adds a comparison of the variable with earlier ones, unless it would be left out. */
void join_terms_add(query_run *run, unsigned variable, const expression *test, join_terms *terms);

/* 0 for an equality, 2 for `!=`, and 1 for the rest, whether or not it holds of missing values. */
static inline unsigned comparison_breadth(unsigned outcomes)
{
    return (outcomes & OUTCOME_BELOW ? 1U : 0U) + (outcomes & OUTCOME_ABOVE ? 1U : 0U);
}

/* Whether it equates a scanned part, which is then its first side, with a given one. */
static inline bool comparison_is_key(const comparison *by)
{
    return by->outcomes == OUTCOME_EQUAL && by->sides[0]->source == SCANNED &&
           by->sides[1]->source == GIVEN;
}

#endif
