/* A question as text and args, with its terms in a random order. */
#ifndef TESTS_QUERY_MODEL_WORDING_H
#define TESTS_QUERY_MODEL_WORDING_H

#include "tests/query/model/question.h"

enum {
    LONGEST_TEXT = 8192,
    MOST_ARGS = 48,
};

typedef struct {
    ecs_query *query;
    ecs_query_options options;
    ecs_arg args[MOST_ARGS];
    char summary[LONGEST_TEXT]; /* all of the text and the seed, for a failure to show */
} wording;

/* Destroy the query afterwards. */
void wording_create(wording *worded, scene *stage, const question *asked);

#endif
