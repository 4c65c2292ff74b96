/* Running a query once, with its outcome written out so that a test can state it in one string. */
#ifndef TESTS_QUERY_ASK_H
#define TESTS_QUERY_ASK_H

#include "tests/support/fixture.h"

/* Parts of an ecs_query_text's initialiser. */
#define TEXTS(...) ((const char *const[]){__VA_ARGS__})
#define SELECT(...) .select = TEXTS(__VA_ARGS__), .select_count = COUNT_OF(TEXTS(__VA_ARGS__))
#define ORDER_BY(...) .order_by = TEXTS(__VA_ARGS__), .order_by_count = COUNT_OF(TEXTS(__VA_ARGS__))
#define SET(...)                                                                                   \
    .set = (const ecs_assignment[]){__VA_ARGS__},                                                  \
    .set_count = COUNT_OF(((const ecs_assignment[]){__VA_ARGS__}))
#define QUERY(...) ((ecs_query_text){__VA_ARGS__})

typedef struct {
    ecs_status status;
    size_t count;     /* of entities, rows of values or entities updated */
    size_t row_parts; /* in all the entities' rows */
    char text[512];   /* as much as fits of "bob, 20; eve, 30", or the error's message */
} outcome;

/* Updates if the text has `set`, selects if it has `select`, and else reads entities and rows. */
outcome ask(fixture *f, ecs_query_text text, const ecs_query_options *options);

void assert_answer(fixture *f, ecs_query_text text, const ecs_query_options *options,
                   const char *expected);
void assert_count(fixture *f, ecs_query_text text, const ecs_query_options *options,
                  size_t expected);

/* The error's message must contain `phrase`. */
void assert_refused(fixture *f, ecs_query_text text, const ecs_query_options *options,
                    ecs_status expected, const char *phrase);

/* Gives `opening` and `closing`, each `count` times, around `middle`. Free the result. */
char *nested_text(const char *opening, const char *middle, const char *closing, size_t count);

#endif
