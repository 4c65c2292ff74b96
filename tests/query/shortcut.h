/* For testing the shortcuts that only a large world brings on, and that random queries seldom meet.
 * Each answer is compared with one that is reached without the shortcut. */
#ifndef TESTS_QUERY_SHORTCUT_H
#define TESTS_QUERY_SHORTCUT_H

#include "tests/query/ask.h"
#include "tests/query/model/scene.h"

enum {
    ENTITIES = 270,    /* more than a block */
    SMALL_WORLD = 101, /* the fewest of which most have a position */
    JOINS = 20,
};

/* A multiset of rows of entities. */
typedef struct {
    size_t count;
    uint64_t sum;
} digest;

void digest_add(digest *rows, ecs_entity first, ecs_entity second);
digest answer_with(const scene *stage, ecs_query_text text, const ecs_query_options *options);
digest answer(const scene *stage, ecs_query_text text);
void assert_digest(const scene *stage, ecs_query_text text, digest expected);

/* Spreads the values on both sides of 0, so that few pairs match and some lie on a boundary. */
void scatter(scene *stage);

typedef struct {
    char text[1024];
} terms;

terms put_between(const char *const around[2], const char *comparison);
void append(terms *whole, const char *more);

extern const char *const symbols[6];

/* Around a comparison, this means the same, and no index serves it. */
extern const char *const unserved[2];

/* Adds a comparison to one list, and the same in a form that no index serves to another. Some are
 * negated. */
void add_both_forms(scene *stage, const char *comparison, terms *indexed, terms *scanned);

/* The same for a random comparison. */
void add_comparison(scene *stage, terms *indexed, terms *scanned);

#endif
