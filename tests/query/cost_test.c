/* What scans, limits and dense graphs cost a query. */
#include <stdlib.h>

#include "tests/query/cost.h"

enum {
    CLIQUE = 30,
};

Test(query_cost, a_query_on_one_target_costs_its_result)
{
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"Health, ChildOf(ship)", 1},
        {"Health, *(ship)", 3},
        {"Health, ChildOf+(ship)", 1},
        {"Health, Likes(bob, $this)", 2},
        {"Health.hp > 5, target(ChildOf) == ship", 1},
        {"Health, $this == bob", 1},
        {"Health, Likes($x), ChildOf($x, ship)", 1},
        {"Health, Likes -> (ChildOf -> (Label))", 1},
        {"Health, Likes(eve) || ChildOf(ship)", 2},
        {"Health, !Frozen, ?Likes, !ChildOf(crowd), Married", 2},
        {"ChildOf(crowd), Label", 0},
        {"Frozen, !ChildOf+(crowd)", 1},
        {"Health, Likes(nobody)", 0},
        {"Health, Likes($x), Health($x), Wings", 0},
        {"Frozen, Health(*), Likes(*, *), *(*, *)", 1},
    };
    fixture *f = fixture_with_steps(2500); /* a path's estimate samples about a thousand edges */
    add_crowd(f);
    fixture_populate(f);
    ecs_query_options lenient = {.strictness = ECS_REQUIRE_NOTHING};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms), &lenient, cases[i].count);
    assert_count(f, QUERY("Health"), &(ecs_query_options){.limit = &(uint64_t){3}}, 3);
    assert_count(f, QUERY("Likes+(crowd)"), &(ecs_query_options){.limit = &(uint64_t){9}}, 9);
    assert_count(f, QUERY("ChildOf(ship)", SET({"Health.hp", "1"})), NULL, 1);
    assert_refused(f, QUERY("Health"), NULL, ECS_ERR_LIMIT, "2500 steps");
    fixture_destroy(f);
}

Test(query_cost, empty_tables_count_towards_the_limit)
{
    fixture *f = fixture_with_steps(50);
    ecs_entity wanderer = spawn(f, NULL);
    set_health(f, wanderer, 1);
    assert_count(f, QUERY("Health"), NULL, 1);
    for (int i = 0; i < 60; i++) {
        char name[] = {(char)('A' + i / 20), (char)('a' + i % 20), '\0'};
        ecs_id tag = define(f, (ecs_definition){ECS_COMPONENT, name});
        ASSERT_OK(ecs_set(f->world, wanderer, tag, NULL));
        ASSERT_OK(ecs_remove(f->world, wanderer, tag));
    }
    assert_refused(f, QUERY("Health"), NULL, ECS_ERR_LIMIT, "50 steps");
    fixture_destroy(f);
}

Test(query_cost, the_first_match_of_a_lone_path_costs_a_few_edges)
{
    fixture *f = fixture_with_steps(50);
    add_crowd(f);
    assert_count(f, QUERY("Likes+(crowd)"), &(ecs_query_options){.limit = &(uint64_t){1}}, 1);
    fixture_destroy(f);
}

Test(query_cost, a_limit_spares_keeping_every_row_to_sort)
{
    fixture *f = fixture_with_steps((size_t)CROWD * 2);
    add_crowd(f);
    ecs_query_options page = {.offset = 2, .limit = &(uint64_t){2}};
    assert_answer(f, QUERY("Health", SELECT("Health.hp"), ORDER_BY("Health.hp")), &page, "2; 3");
    assert_answer(f, QUERY("Health", SELECT("Health.hp"), ORDER_BY("Health.hp desc")), &page,
                  "19997; 19996");

    /* A limit that keeps every row is no way around the bound on memory. */
    ecs_query_text all = {"Health", SELECT("1"), ORDER_BY("Health.hp")};
    assert_refused(f, all, NULL, ECS_ERR_LIMIT, "steps");
    assert_refused(f, all, &(ecs_query_options){.limit = &(uint64_t){CROWD}}, ECS_ERR_LIMIT,
                   "steps");
    fixture_destroy(f);
}

Test(query_cost, cycles_and_hubs_cost_their_edges)
{
    fixture *f = fixture_with_steps((size_t)CROWD * 40);
    add_crowd(f);
    ecs_entity crowd = ecs_lookup(f->world, "crowd");
    /* Each half of the chain, but for the two between them, is closed into a ring. */
    relate(f, crowd, f->likes, crowd + CROWD / 2 - 1);
    relate(f, crowd + CROWD / 2 + 2, f->likes, crowd + CROWD);
    assert_count(f, QUERY("Likes+($this)"), NULL, CROWD - 1);
    assert_count(f, QUERY("ChildOf($x), ChildOf($y, $x), $y != $this"), NULL, CROWD);
    assert_count(f, QUERY("Health, !(ChildOf($x, $this), Health($x).hp == 0)"), NULL, CROWD);
    fixture_destroy(f);
}

static void add_clique(fixture *f)
{
    ecs_entity members[CLIQUE];
    for (int i = 0; i < CLIQUE; i++) {
        members[i] = spawn(f, NULL);
        set_health(f, members[i], i);
        if (i < 3)
            set_label(f, members[i], "rare");
        for (int j = 0; j < i; j++)
            relate(f, members[i], f->near, members[j]);
    }
}

Test(query_cost, paths_in_a_dense_corner_of_a_large_world_cost_its_edges)
{
    enum {
        CORNER = 200,
    };
    fixture *f = fixture_with_steps((size_t)CORNER * CORNER * 8);
    ecs_entity first = spawn(f, NULL);
    for (ecs_entity i = 1; i < CROWD; i++)
        set_health(f, spawn(f, NULL), (int32_t)i);
    for (ecs_entity source = first; source < first + CORNER; source++) {
        for (ecs_entity target = first; target < source; target++)
            relate(f, source, f->likes, target);
    }
    assert_count(f, QUERY("Likes+($x), Health($x).hp < 0"), NULL, 0);
    assert_count(f, QUERY("Likes+($x, $this), Health($x).hp == 100"), NULL, 100);
    assert_count(f, QUERY("Likes, !(Likes+($x), Health($x).hp < 0)"), NULL, CORNER - 1);
    fixture_destroy(f);
}

Test(query_cost, nested_queries_cost_their_edges_and_not_their_paths)
{
    static const struct {
        const char *opening;
        const char *middle;
        size_t count;
    } cases[] = {
        {"Near -> (", "Health", CLIQUE},
        {"Near -> (", "Health.hp < 0", 0},
        {"Near -> (Health, ", "Health.hp == 1", CLIQUE},
        {"* -> (Frozen || ", "Health.hp < 0", 0},
        {"!Near -> (", "Health.hp < 0", 0},
        {"Near+ -> (", "Health.hp < 0", 0},
        {"Near -> (Label, ", "Health", CLIQUE},
    };
    fixture *f = fixture_with_steps((size_t)ECS_MAX_QUERY_NESTING * CLIQUE * CLIQUE * 10);
    add_clique(f);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t depth = ECS_MAX_QUERY_NESTING / (cases[i].opening[0] == '!' ? 2 : 1);
        char *terms = nested_text(cases[i].opening, cases[i].middle, ")", depth);
        assert_count(f, QUERY(terms, SELECT("$this")), NULL, cases[i].count);
        free(terms);
    }
    fixture_destroy(f);
}

Test(query_cost, a_runaway_stops_at_the_limit_and_harms_nothing)
{
    fixture *f = fixture_with_steps(100000);
    add_clique(f);
    fingerprint before = fingerprint_of(f->world);
    const char *join = "Near($a), Near($a, $b), Near($b, $c), Near+($c, $d), Health($d)";
    const char *sum = "Health($a).hp + Health($b).hp + Health($c).hp + Health($d).hp";
    char *deep_rows = nested_text("Near -> (", "", ")", ECS_MAX_QUERY_NESTING);
    const ecs_query_text runaways[] = {
        {join, SELECT("count()")},
        {join, SELECT("$a")},
        {join, ORDER_BY(sum)},
        {join, SET({"Health.hp", "0 * ($a + $b + $c + $d)"})},
        {"$a + $a + $b + $b + $c + $c + $d + $d + $this < 0"},
        {deep_rows},
    };
    for (size_t i = 0; i < COUNT_OF(runaways); i++) {
        assert_refused(f, runaways[i], NULL, ECS_ERR_LIMIT, "100000 steps");
        assert_fingerprint(f->world, before);
    }
    free(deep_rows);
    fixture_destroy(f);
}
