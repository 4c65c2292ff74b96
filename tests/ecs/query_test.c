/* Query text, what it matches, and what its rows hold. */
#include <stdlib.h>
#include <string.h>

#include "tests/ecs/transcript.h"

typedef struct {
    ecs_entity entities[TRANSCRIPT_ENTITIES];
    size_t count;
} matches;

typedef struct {
    ecs_query *query;
    ecs_entity wanted;
    ecs_row_visitor visitor;
} row_search;

static bool collect(void *context, const ecs_entity *entities, size_t count)
{
    matches *found = context;
    cr_assert_leq(found->count + count, TRANSCRIPT_ENTITIES);
    memcpy(found->entities + found->count, entities, count * sizeof *entities);
    found->count += count;
    return true;
}

static bool stop_at_once(void *context, const ecs_entity *entities, size_t count)
{
    (void)entities;
    cr_assert_gt(count, 0);
    ++*(size_t *)context;
    return false;
}

static bool visit_wanted_row(void *context, const ecs_entity *entities, size_t count)
{
    row_search *search = context;
    for (size_t i = 0; i < count; i++) {
        if (entities[i] == search->wanted)
            ecs_query_row(search->query, entities[i], &search->visitor);
    }
    return true;
}

static int compare_entities(const void *left, const void *right)
{
    ecs_entity a = *(const ecs_entity *)left;
    ecs_entity b = *(const ecs_entity *)right;
    return (a > b) - (a < b);
}

/* `expected` lists names in order of handle. */
static void assert_matches(fixture *f, const char *text, const char *expected)
{
    matches found = {0};
    cr_assert_eq(visit_matches(f->world, text, collect, &found), ECS_OK, "%s: %s", text,
                 ecs_last_error(f->world)->message);
    qsort(found.entities, found.count, sizeof(ecs_entity), compare_entities);
    transcript log = {0};
    for (size_t i = 0; i < found.count; i++)
        transcript_add(&log, ecs_name(f->world, found.entities[i]));
    assert_transcript(&log, expected);
}

static void assert_row(fixture *f, const char *text, const char *name, const char *expected)
{
    transcript log = transcript_begin(f->world);
    row_search search = {.wanted = named(f, name), .visitor = transcript_row(&log)};
    ASSERT_OK(ecs_query_create(f->world, text, &search.query));
    ASSERT_OK(ecs_query_each(search.query, NULL, visit_wanted_row, &search));
    ecs_query_destroy(search.query);
    assert_transcript(&log, expected);
}

WORLD_TEST(query, each_kind_of_term_matches_what_it_says)
{
    fixture_populate(f);
    const char *cases[][2] = {
        {"", "ship; pilot; cargo; bob; eve"},
        {" \n", "ship; pilot; cargo; bob; eve"},
        {" Health\t,\nChildOf ( ship ) ", "pilot"},
        {"Likes", "bob"},
        {"ChildOf(*)", "pilot; cargo"},
        {"ChildOf(\"ship\")", "pilot; cargo"},
        {"ChildOf(#1)", "pilot; cargo"},
        {"OwnedBy(bob)", "ship"},
        {"Near(eve)", "ship"},
        {"Married", "bob; eve"},
        {"Health, !Married(bob)", "pilot; bob"},
        {"!Health, !ChildOf", "ship"},
        {"Health, !Health", ""},
        {"?Frozen, ChildOf, ?Likes(eve)", "pilot; cargo"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_matches(f, cases[i][0], cases[i][1]);
}

WORLD_TEST(query, quotes_reach_any_name)
{
    relate(f, spawn(f, "fan"), f->likes, spawn(f, "the \"red\\\" team, Ü)"));
    assert_matches(f, "Likes(\"the \\\"red\\\\\\\" team, Ü)\")", "fan");
}

WORLD_TEST(query, a_row_holds_what_the_terms_name_once_each)
{
    fixture_populate(f);
    assert_row(f, "", "bob", "");
    assert_row(f, "Health, Health, !Frozen, ?Label", "bob", "Health 20");
    assert_row(f, "Likes(eve), ?Health, ?Likes(ship)", "bob", "Health 20; Likes(eve) 5");
    assert_row(f, "Likes(eve), Likes(eve)", "bob", "Likes(eve) 5");
    assert_row(f, "Likes(pilot), Likes(*)", "bob", "Likes(pilot) 0; Likes(eve) 5");
    assert_row(f, "OwnedBy", "ship", "OwnedBy(bob) bought");
}

WORLD_TEST(query, an_error_points_at_its_place_in_the_text)
{
    fixture_populate(f);
    const struct {
        const char *text;
        size_t offset;
    } cases[] = {
        {",", 0},
        {"Health,", 7},
        {"Health Frozen", 7},
        {"!", 1},
        {"Likes(", 6},
        {"Likes()", 6},
        {"Likes(bob", 9},
        {"Likes(\"bob", 10},
        {"Likes(#)", 7},
        {"Health, @", 8},
        {"Likes(\"\\", 8},
        {"Health, Helth", 8},
        {"Likes(#99999999999999999999)", 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_STATUS(visit_matches(f->world, cases[i].text, collect, &(matches){0}),
                      ECS_ERR_BAD_QUERY);
        cr_assert_eq(ecs_last_error(f->world)->offset, cases[i].offset, "%s: %zu", cases[i].text,
                     ecs_last_error(f->world)->offset);
    }
}

WORLD_TEST(query, what_is_unknown_is_an_error_with_a_suggestion)
{
    fixture_populate(f);
    matches found = {0};
    ASSERT_STATUS(visit_matches(f->world, "!Helth", collect, &found), ECS_ERR_BAD_QUERY);
    cr_assert_str_eq(ecs_last_error(f->world)->suggestion, "Health");
    ASSERT_STATUS(visit_matches(f->world, "?Likes(pilto)", collect, &found), ECS_ERR_NO_ENTITY);
    cr_assert_str_eq(ecs_last_error(f->world)->suggestion, "pilot");
    ASSERT_STATUS(visit_matches(f->world, "Likes(#99)", collect, &found), ECS_ERR_NO_ENTITY);
    ASSERT_STATUS(visit_matches(f->world, "Health(bob, eve)", collect, &found), ECS_ERR_BAD_QUERY);
    cr_assert_eq(found.count, 0);
}

WORLD_TEST(query, names_are_looked_up_on_each_run)
{
    ecs_query *query;
    ASSERT_OK(ecs_query_create(f->world, "Likes(boss)", &query));
    for (size_t run = 0; run < 2; run++) {
        matches found = {0};
        ASSERT_STATUS(ecs_query_each(query, NULL, collect, &found), ECS_ERR_NO_ENTITY);
        ecs_entity fan = spawn(f, NULL);
        relate(f, fan, f->likes, spawn(f, "boss"));
        ASSERT_OK(ecs_query_each(query, NULL, collect, &found));
        cr_assert(found.count == 1 && found.entities[0] == fan);
        delete_entity(f, named(f, "boss"));
    }
    ecs_query_destroy(query);
}

WORLD_TEST(query, a_visitor_that_says_stop_hears_no_more)
{
    fixture_populate(f);
    for (size_t i = 0; i < 2000; i++)
        spawn_child(f, NULL, named(f, "ship"));
    const char *texts[] = {"", "ChildOf", "ChildOf(ship)", "!Likes"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        size_t visits = 0;
        ASSERT_OK(visit_matches(f->world, texts[i], stop_at_once, &visits));
        cr_assert_eq(visits, 1, "%s", texts[i]);
    }
}

Test(query, the_step_limit_stops_a_scan_but_not_a_narrow_search)
{
    fixture *f = fixture_create_with((ecs_world_options){.max_query_steps = 100});
    fixture_populate(f);
    for (size_t i = 0; i < 1000; i++)
        relate(f, spawn(f, NULL), f->likes, named(f, "bob"));
    ASSERT_STATUS(visit_matches(f->world, "Likes, !Likes(bob)", collect, &(matches){0}),
                  ECS_ERR_LIMIT);
    assert_matches(f, "Likes, Likes(eve)", "bob");
    fixture_destroy(f);
}
