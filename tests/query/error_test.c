/* Bad queries: what they say and where, args, strictness, and the limits on a query's size. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/query/ask.h"
#include "tests/support/rng.h"

WORLD_TEST(query_error, it_says_what_was_expected_where_and_the_nearest_name)
{
    static const struct {
        const char *terms;
        size_t offset;
        const char *phrase;
        const char *suggestion;
    } mistakes[] = {
        {"Health,", 7, "expected a term at the end", ""},
        {"Health Frozen", 7, "expected a comma at \"Frozen\"", ""},
        {"Health && Frozen", 7, "a comma between terms", ""},
        {"Health | Frozen", 7, "\"||\"", ""},
        {"Health.hp = 1", 10, "\"==\"", ""},
        {"1 < Health.hp < 3", 14, "a comma between two comparisons", ""},
        {"Health.hp <", 11, "a value", ""},
        {"Health.hp < 1e999", 12, "a finite number", ""},
        {"Health.hp", 0, "expected a comparison", ""},
        {"(Health, Frozen", 15, "a comma or \")\"", ""},
        {"Likes(red team)", 10, "quotes around the whole name", ""},
        {"Likes('bob)", 11, "a closing quote", ""},
        {"Likes('\\ud800')", 8, "JSON's escapes", ""},
        {"Likes(#x)", 7, "a handle", ""},
        {"Likes($)", 7, "a name", ""},
        {"Health, Likes($x)", 14, "$x has no value and appears only once", ""},
        {"Likes(bob) -> (Health)", 0, "no target before ->", ""},
        {"Likes -> Health", 9, "\"(\"", ""},
        {"Health -> (Frozen)", 0, "has no targets", ""},
        {"Frozen, Health+", 8, "has no targets", ""},
        {"up(Likes, Health)", 3, "exclusive, acyclic", ""},
        {"up(ChildOf, Likes)", 12, "looks for a component", ""},
        {"count() > 1", 0, "belongs in select", ""},
        {"Frozen, !Helth", 9, "no component or relation is named \"Helth\"", "Health"},
        {"up(ChildOf, Lable)", 12, "Lable", "Label"},
        {"Likes(bob).amout > 1", 11, "Likes has no field \"amout\"", "amount"},
        {"sqr(2) > 1", 0, "no function sqr()", "sqrt"},
        {"dept(ChildOf) > 1", 0, "no function dept()", "depth"},
    };
    fixture_populate(f);
    const ecs_error *error = ecs_last_error(f->world);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *terms = mistakes[i].terms;
        assert_refused(f, QUERY(terms), NULL, ECS_ERR_BAD_QUERY, mistakes[i].phrase);
        cr_expect_eq(error->offset, mistakes[i].offset, "%s: at %zu", terms, error->offset);
        cr_expect_str_eq(error->suggestion, mistakes[i].suggestion, "%s", terms);
    }
}

WORLD_TEST(query_error, it_names_the_text_that_it_is_in)
{
    assert_refused(f, QUERY("", SELECT("1", "2 +")), NULL, ECS_ERR_BAD_QUERY, "select[1]: ");
    cr_assert_eq(ecs_last_error(f->world)->offset, 3);
    assert_refused(f, QUERY("", ORDER_BY("1 down")), NULL, ECS_ERR_BAD_QUERY, "order_by[0]: ");
    assert_refused(f, QUERY("", SET({"Health.hp", "Helth.hp"})), NULL, ECS_ERR_BAD_QUERY,
                   "set[\"Health.hp\"]: ");
    assert_refused(f, QUERY("", SELECT("count()"), ORDER_BY("Helth.hp")), NULL, ECS_ERR_BAD_QUERY,
                   "order_by[0]: ");
}

WORLD_TEST(query_error, the_text_that_it_quotes_is_cut_between_characters)
{
    assert_refused(f, QUERY("Health aéééééééééééééééé"), NULL, ECS_ERR_BAD_QUERY,
                   "at \"aééééééééééé\"");
}

WORLD_TEST(query_args, each_is_a_ref_or_a_value_according_to_where_it_stands)
{
    fixture_populate(f);
    ecs_arg args[] = {{"who", {ECS_SCALAR_STRING, .text = "eve"}},
                      {"n", {ECS_SCALAR_NUMBER, .number = (double)named(f, "bob")}}};
    ecs_query_options options = {args, COUNT_OF(args)};
    assert_answer(f, QUERY("Frozen, Likes($n, $who)", SELECT("$who", "$n + 1", "name($n)")),
                  &options, "eve, 5, bob");
    assert_answer(f, QUERY("name() == $who, Married($n), Health.hp > $n"), &options, "eve");

    assert_refused(f, QUERY("Likes($whom), Health($n)"), &options, ECS_ERR_BAD_QUERY,
                   "\"who\" is not used");
    cr_assert_str_eq(ecs_last_error(f->world)->suggestion, "whom");
    args[1].value.number = 1.5;
    assert_refused(f, QUERY("Likes($n, $who)"), &options, ECS_ERR_BAD_QUERY, "a name or a handle");
    args[1].value.number = 99;
    assert_refused(f, QUERY("Likes($n, $who)"), &options, ECS_ERR_NO_ENTITY, "99");
}

WORLD_TEST(query_strictness, a_term_that_names_something_missing_can_just_not_hold)
{
    static const struct {
        const char *terms;
        ecs_status strictly;
        size_t count;
    } cases[] = {
        {"Likes(bbo)", ECS_ERR_NO_ENTITY, 0},
        {"!Likes(#99)", ECS_ERR_NO_ENTITY, 5},
        {"Health, ?Likes(bbo)", ECS_ERR_NO_ENTITY, 3},
        {"Frozen || Health(bbo)", ECS_ERR_NO_ENTITY, 1},
        {"Likes(bbo, *) -> (Health)", ECS_ERR_NO_ENTITY, 0},
        {"?Likes -> (Likes(bbo))", ECS_ERR_NO_ENTITY, 5},
        {"$this != bbo", ECS_ERR_NO_ENTITY, 0},
        {"depth(ChildOf, bbo) >= 0", ECS_ERR_NO_ENTITY, 0},
        {"coalesce(Health(bbo).hp, 1) == 1", ECS_ERR_NO_ENTITY, 5},
        {"Wings", ECS_ERR_BAD_QUERY, 0},
        {"!Wings($x), Likes($x)", ECS_ERR_BAD_QUERY, 1},
        {"?Rides -> (Health, ?(Frozen, Label))", ECS_ERR_BAD_QUERY, 5},
        {"?up(ChildOf, Wings), !up(Rides, Health)", ECS_ERR_BAD_QUERY, 5},
        {"!Health.max > 0", ECS_ERR_BAD_QUERY, 5},
        {"target(Rides) == bob", ECS_ERR_BAD_QUERY, 0},
        {"distance(Position, Wings) > 0", ECS_ERR_BAD_QUERY, 0},
    };
    fixture_populate(f);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ecs_strictness enough =
            cases[i].strictly == ECS_ERR_NO_ENTITY ? ECS_REQUIRE_DEFINITIONS : ECS_REQUIRE_NOTHING;
        assert_refused(f, QUERY(cases[i].terms), &(ecs_query_options){.strictness = enough - 1},
                       cases[i].strictly, "");
        assert_count(f, QUERY(cases[i].terms), &(ecs_query_options){.strictness = enough},
                     cases[i].count);
    }
}

WORLD_TEST(query_strictness, a_missing_name_leaves_the_variables_as_they_were)
{
    ecs_query_options lenient = {.strictness = ECS_REQUIRE_NOTHING};
    fixture_populate(f);
    assert_count(f, QUERY("", SET({"Wings.span", "1"}, {"Health.hp", "1"})), &lenient, 0);
    assert_count(f, QUERY("", SET({"Health.hp", "1"}), ORDER_BY("depth(Rides)")), &lenient, 3);
    assert_answer(f, QUERY("Frozen, ?Rides($x)", SELECT("$this", "$x")), &lenient, "cargo, null");
    assert_answer(f, QUERY("Frozen, ?Wings($x).span > 1", SELECT("$x")), &lenient, "null");
    assert_answer(f, QUERY("Frozen || $x == bbo", SELECT("$x")), &lenient, "null");
    assert_answer(f, QUERY("Likes($x)", SELECT("Wings($x).span")), &lenient, "null; null");
}

WORLD_TEST(query_check, it_fails_as_a_run_would)
{
    const ecs_query_text texts[] = {{"Helth"},
                                    {"", SELECT("Health.hq")},
                                    {"", SELECT("count()", "Health.hp")},
                                    {"", ORDER_BY("sqr(1)")},
                                    {"", SET({"Health.hp", "'a'"})},
                                    {"Health", SELECT("count()")}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ecs_query *query;
        ASSERT_OK(ecs_query_create_with(f->world, &texts[i], &query));
        cr_expect_eq(ecs_query_check(query, NULL), ask(f, texts[i], NULL).status, "text %zu", i);
        ecs_query_destroy(query);
    }
}

static void assert_limit(fixture *f, const char *const parts[3], size_t most, const char *phrase)
{
    char *allowed = nested_text(parts[0], parts[1], parts[2], most);
    char *excessive = nested_text(parts[0], parts[1], parts[2], most + 1);
    outcome result = ask(f, QUERY(allowed), NULL);
    cr_expect_eq(result.status, ECS_OK, "%.60s: %s", allowed, result.text);
    assert_refused(f, QUERY(excessive), NULL, ECS_ERR_LIMIT, phrase);
    free(allowed);
    free(excessive);
}

WORLD_TEST(query_limit, nesting)
{
    static const char *const shapes[][3] = {
        {"(", "Health", ")"},           {"!", "Health", ""},
        {"!(", "Health", ")"},          {"?", "Health", ""},
        {"has(", "Health", ")"},        {"Likes -> (", "", ")"},
        {"Frozen || (", "Health", ")"}, {"-", "dt < 1", ""},
    };
    fixture_populate(f);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_limit(f, shapes[i], ECS_MAX_QUERY_NESTING, "32 levels");
}

WORLD_TEST(query_limit, tokens)
{
    fixture_populate(f);
    assert_limit(f, TEXTS("Likes, ", "Health", ""), ECS_MAX_QUERY_TOKENS / 2 - 1, "4096 words");
    assert_limit(f, TEXTS("Likes || ", "Health", ""), ECS_MAX_QUERY_TOKENS / 2 - 1, "4096 words");
    assert_limit(f, TEXTS("1 + ", "1 > 0", ""), ECS_MAX_QUERY_TOKENS / 2 - 2, "4096 words");
}

WORLD_TEST(query_limit, variables)
{
    fixture_populate(f);
    assert_limit(f, TEXTS("Likes -> (), ", "Health", ""), ECS_MAX_QUERY_VARIABLES - 1,
                 "60 variables");
    char terms[2048] = "Health";
    for (int i = 1; i <= ECS_MAX_QUERY_VARIABLES; i++) {
        assert_count(f, QUERY(terms), NULL, i == 1 ? 3 : 2);
        snprintf(terms + strlen(terms), 32, ", Married($v%d), Health($v%d)", i, i);
    }
    assert_refused(f, QUERY(terms), NULL, ECS_ERR_LIMIT, "60 variables");
}

static const char *const fragments[] = {
    "Health",  "Likes",  "ChildOf",   "OwnedBy",   "Label",    "Wings", "bob",    "#2",
    "'eve'",   "$x",     "$this",     "*",         "+",        "-",     "(",      ")",
    ",",       "!",      "?",         "||",        "->",       ".",     "==",     "<",
    "1",       "true",   "dt",        "up(",       "has(",     "if(",   "depth(", "name(",
    "target(", "count(", "min(",      "\"",        "\\",       "\xff",  " ",      "context.",
    ".hp",     ".text",  "distance(", "coalesce(", "random()", " desc",
};

/* Damages a good text, which gets further than pure noise does. */
static const char *garble(rng *random, const char *const *samples, size_t count, char text[256])
{
    snprintf(text, 256, "%s", samples[rng_below(random, count)]);
    for (size_t edits = rng_below(random, 3); edits > 0; edits--) {
        size_t at = rng_below(random, strlen(text) + 1);
        while (at > 0 && strchr(" (,.", text[at - 1]) == NULL && !rng_one_in(random, 20))
            at--;
        char rest[160];
        size_t cut = rng_one_in(random, 2) ? strcspn(text + at, " (),.") : rng_below(random, 2);
        snprintf(rest, sizeof rest, "%s", text + at + size_min(cut, strlen(text + at)));
        snprintf(text + at, 256 - at, "%s%s", fragments[rng_below(random, COUNT_OF(fragments))],
                 rest);
    }
    return text;
}

WORLD_TEST(query_error, garbage_is_answered_or_refused)
{
    static const char *const terms[] = {
        "",
        "Likes($x), !Health($x) || ?up(ChildOf, Label)",
        "* -> (has(Health), ?Owns(*, $this))",
        "ChildOf+(ship), Health.hp < 3 * dt",
        "target(ChildOf, $x) == $this, Label($x).text != 'a'",
    };
    static const char *const values[] = {
        "Health.hp",
        "Likes(bob, eve).amount",
        "Label.text",
        "min(Health(bob).hp) + count()",
        "if(name() < 'c', Label.text, context.a)",
        "distance(Position, up(ChildOf, Position))",
        "depth(ChildOf)",
        "coalesce(target(ChildOf, $this), $this)",
    };
    fixture_populate(f);
    rng random = {1};
    for (int i = 0; i < 30000; i++) {
        char texts[3][256];
        const char *value = garble(&random, values, COUNT_OF(values), texts[0]);
        ecs_assignment set = {garble(&random, values, 3, texts[1]), value};
        ecs_query_text text = {"", &value, i % 4 == 1, &value, i % 4 == 2, &set, i % 4 == 3};
        if (i % 4 == 0 || i % 3 == 0)
            text.terms = garble(&random, terms, COUNT_OF(terms), texts[2]);
        outcome result =
            ask(f, text, &(ecs_query_options){.strictness = (ecs_strictness)(i % 7 % 3)});
        if (result.status != ECS_OK && ecs_last_error(f->world)->status != result.status)
            cr_assert_fail("%s [%s]: the error was not described", text.terms, value);
    }
}
