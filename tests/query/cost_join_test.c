/* What joins by value and by distance cost a query. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ecs/base/hash.h"
#include "tests/query/cost.h"

Test(query_cost, a_hub_or_a_path_is_not_listed_for_each_row_where_a_value_narrows_it)
{
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"ChildOf($p), ChildOf($x, $p), Health($x).hp == Health.hp + 1", CROWD - 1},
        {"ChildOf($p), ChildOf($x, $p), abs(Health($x).hp - Health.hp * 2) < 1", CROWD / 2},
        {"ChildOf($p), !(ChildOf($x, $p), Health($x).hp > Health.hp)", 1},
        {"Likes+($x), Health($x).hp * 2 == Health.hp", CROWD / 2 - 1},
        {"Health, !(Likes+($x), Health($x).hp == Health.hp + 1)", CROWD},
        {"Likes+($x), Health($x).hp > Health.hp", 0},
        {"Health, Health($x), Likes+($x), !(Health($x).hp <= Health.hp)", 0},
        {"Health, !(Likes+($x, $this), Health.hp >= Health($x).hp)", CROWD},
        {"Likes+($x), Health($x).hp % 5000 > Health.hp % 5000", CROWD - 5000 - 3},
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 200);
    add_crowd(f);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms), NULL, cases[i].count);
    assert_answer(f, QUERY("Likes+($x), !Likes($x, *)", SELECT("count($x)")), NULL, "20000");
    fixture_destroy(f);
}

Test(query_cost, a_path_and_a_value_that_each_match_most_pairs_cost_what_both_match)
{
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"Likes+($x), Health($x).hp > Health.hp - 3", CROWD * 2 - 3},
        {"Likes+($x, $this), Health($x).hp < Health.hp + 2", CROWD - 1},
        {"Likes+($x), Health($x).hp % 2 == Health.hp % 2, Health($x).hp > Health.hp - 3",
         CROWD - 2},
        {"ChildOf($p), ChildOf($x, $p), Health($x).hp % 2 == Health.hp % 2, "
         "Health($x).hp > Health.hp + 19990",
         8 + 6 + 4 + 2},
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 600);
    add_crowd(f);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms, SELECT("$this", "$x")), NULL, cases[i].count);
    fixture_destroy(f);
}

Test(query_cost, so_do_they_in_a_deep_tree_whichever_end_is_found_first)
{
    fixture *f = fixture_with_steps((size_t)CROWD * 600);
    add_crowd(f);
    ecs_entity first = named(f, "crowd") + 1;
    size_t near_parents = 0;
    for (ecs_entity i = 3; i < CROWD; i++) {
        ecs_entity gap = 1 + hash_mix(i) % 3;
        relate(f, first + i, f->guards, first + i - gap);
        near_parents += gap == 1;
    }
    static const char *const terms[] = {
        "Guards+($x) || Owns($x), Health($x).hp > Health.hp - 2",
        "Guards+($x, $this) || Owns($x), Health($x).hp < Health.hp + 2",
    };
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        assert_count(f, QUERY(terms[i], SELECT("$this", "$x")), NULL, near_parents);
    fixture_destroy(f);
}

Test(query_cost, each_side_of_a_disjunction_costs_what_it_would_alone)
{
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"Likes+($x) || Owns($x), Frozen($x)", CROWD - 1},
        {"Likes+($x) || Owns($x), Health($x).hp > Health.hp", 1},
        {"Likes+($x) || Owns($x), Health($x).hp * 2 == Health.hp", CROWD / 2 - 1},
        {"Health, !(Likes+($x) || Owns($x), Health($x).hp > Health.hp)", CROWD - 1},
        {"ChildOf($p), ChildOf($x, $p) || Owns($x), Health($x).hp == Health.hp + 1", CROWD - 1},
        {"Frozen($x), Health.hp > Health($x).hp || Owns($x)", CROWD - 1},
        {"Likes+($x) || Owns($x), Likes+($x, $y) || Owns($x, $y), Frozen($y)", CROWD - 1},
        {"Health, Frozen($x) || Label($x), Health.hp == Health($x).hp + 1", CROWD / 10},
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 150);
    add_crowd(f);
    ecs_entity first = named(f, "crowd") + 1;
    relate(f, first, f->owns, first + 1);
    for (ecs_entity i = 0; i < CROWD; i += 10)
        ASSERT_OK(ecs_set(f->world, first + i, f->frozen, NULL));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms), NULL, cases[i].count);
    fixture_destroy(f);
}

Test(query_cost, a_disjunction_is_not_forked_where_that_would_cost_more)
{
    enum {
        FEW = 60,
        TRIPLES = FEW * FEW * FEW / 2,
    };
    fixture *f = fixture_with_steps((size_t)TRIPLES * 3);
    for (ecs_entity i = 0, previous = 0; i < FEW; i++) {
        ecs_entity member = spawn(f, NULL);
        set_health(f, member, 0);
        if (i % 2)
            ASSERT_OK(ecs_set(f->world, member, f->frozen, NULL));
        if (previous)
            relate(f, member, f->likes, previous);
        previous = member;
    }
    assert_count(f, QUERY("Health || Likes($y), Frozen($y), Health($x)", SELECT("$x")), NULL,
                 TRIPLES);
    fixture_destroy(f);

    f = fixture_with_steps((size_t)CROWD * 100);
    add_crowd(f);
    assert_count(f, QUERY("Likes($x, $y) || Likes($x), !Health($y)"), NULL, CROWD + 1);
    fixture_destroy(f);
}

Test(query_cost, a_chain_of_disjunctions_does_not_multiply_its_plan)
{
    char terms[2048] = "Likes($v0) || Owns($v0)";
    for (int i = 0; i < 30; i++) {
        size_t length = strlen(terms);
        snprintf(terms + length, sizeof terms - length, ", Likes($v%d, $v%d) || Owns($v%d, $v%d)",
                 i, i + 1, i, i + 1);
    }
    fixture *f = fixture_with_steps(100000);
    for (int i = 0; i < 100; i++)
        spawn(f, NULL);
    ecs_entity vain = spawn(f, "vain");
    relate(f, vain, f->likes, vain);
    assert_answer(f, QUERY(terms, SELECT("name($v30)")), NULL, "vain");
    fixture_destroy(f);
}

Test(query_cost, a_join_by_value_or_distance_costs_its_sides_and_its_result)
{
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"Health($x), Health.hp == Health($x).hp * 2", CROWD / 2},
        {"Health($x), -Health.hp == Health($x).hp", 1},
        {"Label($x).text == Label.text, $x != $this", CROWD},
        {"Health, !(Health($x), Health($x).hp == Health.hp + 3)", 3},
        {"distance(Position, Position($x)) <= 1, Health.hp + 1 == Health($x).hp", CROWD - 200},
        {"Position, !(1.5 > distance(Position($x), Position), Health($x).hp == 101)", CROWD - 9},
        {"Health($x), Health.hp > Health($x).hp + 19990", 9},
        {"Health, !(Health($x), Health($x).hp > Health.hp)", 1},
        {"Health, !(Health($x).hp < 0, Health($x).hp <= Health.hp)", CROWD},
        {"Health($x), Health.hp * 0 < Health($x).hp * 0", 0},
        {"Health($x), Health.hp * 0 != Health($x).hp * 0", 0},
        {"Health($x).hp > Health.hp, Health($x).hp <= Health.hp + 2", CROWD - 1},
        {"Health($x).hp - 1 > Health.hp, Health($x).hp - 2 <= Health.hp", CROWD - 2},
        {"Position($x).x == Position.x, Position($x).y == Position.y, $x != $this", 0},
        {"Position($x).x == Position.x, Position($x).y > Position.y + 198", 100},
        {"Label, !(Label($x), Label($x).text < Label.text)", 2},
        /* Both variables are on one side. */
        {"Health($x), Health.hp - Health($x).hp > 19990", 9},
        {"Health($x), Health.hp + Health($x).hp == 10", 11},
        {"Health($x), abs(Health.hp * 2 - Health($x).hp) < 2", CROWD / 2 + 1},
        {"Health($x), Health.hp / Health($x).hp == 4", CROWD / 4 - 1},
        {"square(Position.x - Position($x).x) + pow(Position.y - Position($x).y, 2) == 0.5", 0},
        {"hypot(Position.x - Position($x).x, Position.y - Position($x).y) < 1, $x != $this", 0},
        {"Health($x), (Health.hp * 7 - Health($x).hp * 14) % 7 == 3", 0},
        {"Health($x), (Health.hp - Health($x).hp) % 15000 == 14990", CROWD - 14990},
        {"Health($x), (Health.hp / 2 - Health($x).hp) % 9000 == 0.25", 0},
        {"Health($x), log(Health.hp - Health($x).hp) < 0.5", CROWD},
        {"Health($x), pow(Health.hp - Health($x).hp, 3) == -8", CROWD - 2},
        {"Health($x), cos((Health.hp - Health($x).hp) / 7000) == 1, $x != $this", 0},
        {"Health($x), lerp(Health.hp, Health($x).hp, 0.5) == 7", 15},
        {"Health($x), coalesce(Health.hp - Health($x).hp, 0) == 19990", 10},
        {"if(Health.hp < Health($x).hp, 0, Health.hp - Health($x).hp) > 19990", 9},
        /* A negation also holds where a value is missing. */
        {"Health, Health($x), !(Health.hp < Health($x).hp + 19990)", 10},
        {"Health, Health($x), !(Health.hp != Health($x).hp * 2)", CROWD / 2},
        {"Health, Health($x), !(Health.hp - Health($x).hp < 19990)", 10},
        {"Health, Health($x), !(sqrt(Health.hp - 3) < Health($x).hp + 200)", 3},
        {"Health, Health($x), !(Health.hp > -1 - sqrt(19998 - Health($x).hp))", CROWD},
        {"Label, Label($x), !(Label.text != Label($x).text), $x != $this", CROWD},
        /* No one radius narrows these. */
        {"distance(Position, Position($x)) < Health($x).hp % 2, $x != $this", 0},
        {"distance(Position, Position($x)) <= 0, $x != $this", 0},
        {"distance(Position, Position($x)) < 1000, Health.hp == Health($x).hp * 2", CROWD / 2},
        /* There are fewer of $x, and for each row one is enough. */
        {"Frozen($x), Health.hp > Health($x).hp", CROWD - 1},
        {"Frozen($x), Health.hp % 4 == Health($x).hp % 4", CROWD / 2},
        {"Health, Frozen($x), !Likes($x)", CROWD},
        /* Few are worth comparing with. */
        {"Health.hp % 2 == Health($x).hp % 2, !(Health($x).hp > 0, Label($x))", CROWD / 2},
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 100);
    for (int i = 0; i < CROWD; i++) {
        ecs_entity member = spawn(f, NULL);
        char label[16];
        snprintf(label, sizeof label, "pair %d", i / 2);
        set_label(f, member, label);
        set_health(f, member, i);
        if (i % 2 == 0)
            ASSERT_OK(ecs_set(f->world, member, f->frozen, NULL));
        int row = i / 100;
        const float place[] = {(float)(i % 100 - 50), (float)(row - 50)};
        ASSERT_OK(ecs_set(f->world, member, f->position, place));
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms), NULL, cases[i].count);
    assert_answer(f, QUERY("Health($x), distance(Position, Position($x)) <= 1", SELECT("count()")),
                  NULL, "99400");
    fixture_destroy(f);
}

Test(query_cost, a_join_with_what_a_few_entities_lead_to_is_indexed)
{
    enum {
        FEW = 100
    };
    static const struct {
        const char *terms;
        size_t count;
    } cases[] = {
        {"Frozen($x), Likes($x, $y), Health.hp == Health($y).hp", FEW - 1},
        {"Frozen($x), Likes($y, $x), Likes($z, $y), Health.hp == Health($z).hp", FEW},
        {"Health, !(Frozen($x), Likes($y, $x), Health.hp == Health($y).hp)", CROWD - FEW},
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 25);
    add_crowd(f);
    for (ecs_entity i = 0; i < FEW; i++)
        ASSERT_OK(ecs_set(f->world, named(f, "crowd") + 1 + i * 7, f->frozen, NULL));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_count(f, QUERY(cases[i].terms), NULL, cases[i].count);
    fixture_destroy(f);
}

Test(query_cost, edges_to_oneself_are_not_sought_again_for_each_row)
{
    fixture *f = fixture_with_steps((size_t)CROWD * 40);
    add_crowd(f);
    ecs_entity vain = spawn(f, "vain");
    relate(f, vain, f->likes, vain);
    for (int i = 0; i < 1000; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), f->position, NULL));
    assert_count(f, QUERY("Position, Likes($x, $x)", SELECT("$x")), NULL, 1000);
    assert_count(f, QUERY("Position", SET({"Likes($x, $x).amount", "1"})), NULL, 1000);
    fixture_destroy(f);
}

Test(query_cost, a_join_by_distance_costs_its_result_in_three_dimensions)
{
    enum {
        HEIGHT = CROWD / 4
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 100);
    ecs_id place = define(
        f, (ecs_definition){ECS_COMPONENT, "Place",
                            FIELDS({"x", ECS_I32, 0}, {"y", ECS_I32, 0}, {"z", ECS_I32, 0})});
    for (int32_t i = 0; i < HEIGHT * 4; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), place, (int32_t[]){i % 2, i / 2 % 2, i / 4}));
    /* In a tower two by two, each is that near itself, two on its floor, and one above and below.
     */
    assert_count(f, QUERY("Place($x), distance(Place, Place($x)) <= 1", SELECT("$x")), NULL,
                 HEIGHT * 4 * 5 - 8);
    fixture_destroy(f);
}
