/* Whether a join's comparisons can hold, given only the least and greatest of each part. */
#ifndef ECS_QUERY_PLAN_JOIN_EXTENTS_H
#define ECS_QUERY_PLAN_JOIN_EXTENTS_H

#include "ecs/query/plan/join_terms.h"

/* A part's value. A missing one is ordered after all others. */
typedef union {
    double number;
    const char *text;
} key;

typedef struct {
    key least;
    key greatest;
} extent;

typedef struct {
    extent of[MIXED][MOST_PARTS];
} part_extents;

typedef enum {
    MATCHES_NONE,
    MATCHES_SOME, /* perhaps */
    MATCHES_ALL,
} prospect;

static inline bool key_is_missing(const expression *of, key value)
{
    return type_is_text(of->type) ? !value.text : isnan(value.number);
}

/* Gives -1, 0 or 1. */
static inline int compare_keys(const expression *of, key a, key b)
{
    if (type_is_text(of->type))
        return compare_texts(a.text, b.text);
    if (isunordered(a.number, b.number))
        return key_is_missing(of, a) - key_is_missing(of, b);
    return (a.number > b.number) - (a.number < b.number);
}

prospect extents_judge(const join_terms *terms, const part_extents *known);

#endif
