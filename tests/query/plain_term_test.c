/* Listing the terms of a query that are only a name. */
#include <stdio.h>

#include "ecs/base/buffer.h"
#include "tests/support/fixture.h"

static void assert_plain_terms(fixture *f, const char *terms, const char *expected)
{
    ecs_query *query;
    ASSERT_OK(ecs_query_create(f->world, terms, &query));
    ecs_buffer listed = {0};
    ecs_plain_term term;
    const void *cursor = NULL;
    while (ecs_query_next_plain_term(query, &cursor, &term)) {
        buffer_append_text(&listed, listed.size ? " " : "");
        buffer_append_text(&listed, term.is_optional ? "?" : "");
        buffer_append_text(&listed, term.name);
    }
    cr_assert_not(ecs_query_next_plain_term(query, &cursor, &term), "it began again");
    buffer_append_byte(&listed, '\0');
    cr_assert_str_eq(listed.data, expected, "\"%s\" gave \"%s\"", terms, listed.data);
    ecs_buffer_clear(&listed);
    ecs_query_destroy(query);
}

WORLD_TEST(plain_term, they_come_in_the_order_typed)
{
    assert_plain_terms(f, "Position", "Position");
    assert_plain_terms(f, "Label, ?Health, Position, Label", "Label ?Health Position Label");
    assert_plain_terms(f, "", "");
}

WORLD_TEST(plain_term, a_name_is_not_looked_up)
{
    assert_plain_terms(f, "Unknown, Likes", "Unknown Likes");
}

WORLD_TEST(plain_term, anything_more_than_a_name_is_passed_over)
{
    static const char *const others[] = {
        "!Frozen",    "Frozen || Label",  "has(Label)",         "Likes(bob)",
        "Likes(*)",   "Likes -> (Label)", "up(ChildOf, Label)", "?up(ChildOf, Label)",
        "*",          "Health.hp > 0",    "?(Label, Frozen)",   "?Likes(bob)",
        "Label(bob)", "?!Frozen",         "ChildOf+",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char terms[64];
        snprintf(terms, sizeof terms, "Position, %s, ?Health", others[i]);
        assert_plain_terms(f, terms, "Position ?Health");
        assert_plain_terms(f, others[i], "");
    }
}
