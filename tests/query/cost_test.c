/* What queries cost, shown by the limit on steps and not by the clock. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/query/ask.h"
#include "tests/support/rng.h"

enum {
    CROWD = 20000,
    CHAIN = 100000,
    CLIQUE = 30,
};

static fixture *fixture_with_steps(size_t steps)
{
    return fixture_create_with((ecs_world_options){.max_query_steps = steps});
}

/* Each member has its number as its health, is a child of "crowd", and likes the one before. */
static void add_crowd(fixture *f)
{
    ecs_entity crowd = spawn(f, "crowd");
    for (ecs_entity i = 0, previous = crowd; i < CROWD; i++) {
        ecs_entity member = spawn_child(f, NULL, crowd);
        set_health(f, member, (int32_t)i);
        relate(f, member, f->likes, previous);
        previous = member;
    }
}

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

static void count_step(void *count, const ecs_plan_step *step)
{
    (void)step;
    ++*(size_t *)count;
}

static size_t steps_planned(fixture *f, ecs_query_text text)
{
    size_t count = 0;
    ASSERT_OK(ask(f, text, &(ecs_query_options){.explain = count_step, .explain_context = &count})
                  .status);
    return count;
}

WORLD_TEST(query_cost, a_term_that_a_field_implies_is_not_tested_again)
{
    fixture_populate(f);
    size_t bare = steps_planned(f, QUERY("Likes($x), Health($x)", SELECT("$x")));
    cr_assert_eq(steps_planned(f, QUERY("Likes($x), Health($x), Likes($x).amount < Health($x).hp",
                                        SELECT("$x"))),
                 bare + 1);
}

static void note_dropping(void *drops, const ecs_plan_step *step)
{
    *(bool *)drops |= strstr(step->text, "drop repeats") != NULL;
}

static bool drops_repeats(fixture *f, ecs_query_text text)
{
    bool drops = false;
    ecs_query_options options = {.explain = note_dropping, .explain_context = &drops};
    ASSERT_OK(ask(f, text, &options).status);
    return drops;
}

WORLD_TEST(query_cost, repeats_are_dropped_only_after_an_optional_that_can_make_them)
{
    ecs_entity fan = spawn(f, "fan");
    for (int i = 0; i < 3; i++)
        relate(f, fan, f->likes, spawn(f, NULL));
    cr_assert_not(drops_repeats(f, QUERY("?Likes($x)", SELECT("$x"))));
    cr_assert(drops_repeats(f, QUERY("?*($x)", SELECT("$x"))));

    /* The optional has a $y of its own, and two of those lead to the idol. */
    ecs_entity other = spawn(f, NULL);
    ecs_entity idol = spawn(f, "idol");
    relate(f, fan, f->likes, idol);
    relate(f, other, f->likes, idol);
    assert_count(f, QUERY("$this == fan, ?Likes($y, $x), !Frozen($y)", SELECT("$x")), NULL, 4);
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

Test(query_cost, a_deep_chain_costs_its_length)
{
    fixture *f = fixture_with_steps((size_t)CHAIN * 20);
    ecs_entity link = spawn(f, "root");
    set_label(f, link, "top");
    set_health(f, link, 0);
    for (int i = 1; i <= CHAIN; i++) {
        link = spawn_child(f, i == CHAIN ? "leaf" : NULL, link);
        set_health(f, link, 0);
    }
    static const char *const whole_chain[] = {
        "up(ChildOf, Label)",
        "Health, ChildOf+(root)",
        "ChildOf+(leaf, $this)",
        "!!ChildOf+(root)",
        "ChildOf+ -> (Label)",
        "ChildOf+ -> (Health)",
        "ChildOf+($x), Health($x).hp == 0",
        "depth(ChildOf) > 0",
        "ChildOf, !(ChildOf+($x), Health($x).hp < 0)",
        "ChildOf, !ChildOf+($this)",
    };
    for (size_t i = 0; i < COUNT_OF(whole_chain); i++)
        assert_count(f, QUERY(whole_chain[i]), NULL, CHAIN);
    assert_answer(f, QUERY("!ChildOf+ -> (Label)"), NULL, "root");
    assert_count(f, QUERY("up(ChildOf, Frozen)"), NULL, 0);
    assert_answer(f, QUERY("", ORDER_BY("depth(ChildOf) desc")),
                  &(ecs_query_options){.limit = &(uint64_t){1}}, "leaf");
    assert_count(f,
                 QUERY("ChildOf", SET({"Health.hp", "up(ChildOf, Health).hp + 1"}),
                       ORDER_BY("depth(ChildOf)")),
                 NULL, CHAIN);
    cr_assert_eq(health_of(f, link), CHAIN);
    fixture_destroy(f);
}

Test(query_cost, a_path_between_two_variables_costs_a_deep_tree_its_size)
{
    fixture *f = fixture_with_steps((size_t)CROWD * 30);
    /* A chain with a leaf on each link. Every entity likes the one as far from the other end. */
    ecs_entity root = spawn(f, NULL);
    for (ecs_entity i = 1; i < CROWD; i++)
        spawn_child(f, NULL, root + (i - 1) / 2 * 2);
    for (ecs_entity i = 0; i < CROWD; i++)
        relate(f, root + i, f->likes, root + CROWD - 1 - i);
    assert_count(f, QUERY("Likes($x), ChildOf+($x)"), NULL, CROWD / 4);
    assert_count(f, QUERY("Likes($x), !ChildOf+($x, $this)"), NULL, CROWD - CROWD / 4);
    fixture_destroy(f);
}

Test(query_cost, a_deep_path_is_tested_and_not_listed_though_the_other_term_has_many_rows)
{
    enum {
        LENGTH = 4000,
        LIKED = 12
    };
    fixture *f = fixture_with_steps((size_t)LENGTH * LIKED * 10);
    ecs_entity root = spawn(f, NULL);
    for (ecs_entity i = 1; i < LENGTH; i++)
        spawn_child(f, NULL, root + i - 1);
    for (ecs_entity i = 0; i < LENGTH; i++) {
        for (ecs_entity k = 0; k < LIKED; k++)
            relate(f, root + i, f->likes, root + LENGTH / 2 + k);
    }
    assert_count(f, QUERY("Likes($x), ChildOf+($x)"), NULL, LENGTH / 2 - 1);
    assert_count(f, QUERY("Likes($x), ChildOf+($x, $this)"), NULL, LENGTH / 2 + LIKED - 1);
    fixture_destroy(f);
}

enum {
    SHAPE_SIZE = 4000,
    MIDDLE = SHAPE_SIZE / 2,
    NO_TARGET = -1,
    STEPS_PER_SHAPED_ENTITY = 100,
};

/* A graph on numbered entities, with a formula for its paths. */
typedef struct {
    int (*target)(int source, int nth); /* the first or the second */
    bool (*reaches)(int source, int target);
} shape;

static int chain_target(int source, int nth)
{
    return nth == 0 ? source - 1 : NO_TARGET;
}

static bool chain_reaches(int source, int target)
{
    return target < source;
}

/* The upper half is a ring, from which the lower half hangs as a chain. */
static int lasso_target(int source, int nth)
{
    return nth == 1 && source == MIDDLE ? SHAPE_SIZE - 1 : chain_target(source, nth);
}

static bool lasso_reaches(int source, int target)
{
    return source >= MIDDLE || target < source;
}

static int ring_target(int source, int nth)
{
    return nth == 0 ? (source + 1) % SHAPE_SIZE : NO_TARGET;
}

static bool ring_reaches(int source, int target)
{
    (void)source;
    (void)target;
    return true;
}

/* Two chains, of the odd and the even, which join in the middle. */
static int fork_target(int source, int nth)
{
    return nth == 0 && source > MIDDLE + 1 ? source - 2 : chain_target(source, nth);
}

static bool fork_reaches(int source, int target)
{
    return target < source && (target <= MIDDLE || (source - target) % 2 == 0);
}

/* A chain, each of whose links also has a shortcut to its end. */
static int fan_target(int source, int nth)
{
    return nth == 1 && source > 1 ? 0 : chain_target(source, nth);
}

/* Every third entity is the top of one diamond and the bottom of the next. */
static int diamonds_target(int source, int nth)
{
    if (source % 3 == 0)
        return source - 1 - nth;
    return nth == 0 ? source - source % 3 : NO_TARGET;
}

static bool diamonds_reaches(int source, int target)
{
    return target < source && !(source % 3 == 2 && target == source - 1);
}

/* Two rails, with a rung from each odd entity to the even one below it. */
static int ladder_target(int source, int nth)
{
    if (nth == 0)
        return source - 2;
    return source % 2 ? source - 1 : NO_TARGET;
}

static bool ladder_reaches(int source, int target)
{
    return target < source && (source % 2 == 1 || target % 2 == 0);
}

static int star_target(int source, int nth)
{
    return nth == 0 && source > 0 ? 0 : NO_TARGET;
}

static bool star_reaches(int source, int target)
{
    return source > 0 && target == 0;
}

/* The numbers below `count`, in a random order. Free them. */
static int *shuffled(rng *random, int count)
{
    int *order = calloc((size_t)count, sizeof *order);
    cr_assert_not_null(order);
    for (int i = 0; i < count; i++) {
        size_t place = rng_below(random, (size_t)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}

/* Adds it under Owns, and under the symmetric Near, in a random order. */
static void add_shape(fixture *f, const shape *graph, ecs_entity first, rng *random)
{
    int *order = shuffled(random, SHAPE_SIZE * 2);
    for (int i = 0; i < SHAPE_SIZE * 2; i++) {
        ecs_entity source = first + (ecs_entity)(order[i] / 2);
        int target = graph->target(order[i] / 2, order[i] % 2);
        if (target < 0)
            continue;
        relate(f, source, f->owns, first + (ecs_entity)target);
        relate(f, source, f->near, first + (ecs_entity)target);
    }
    free(order);
}

static void check_paths_in(const shape *graph)
{
    fixture *f = fixture_with_steps((size_t)SHAPE_SIZE * STEPS_PER_SHAPED_ENTITY);
    rng random = {1};
    ecs_entity first = spawn(f, NULL);
    for (int i = 1; i < SHAPE_SIZE; i++)
        spawn(f, NULL);
    add_shape(f, graph, first, &random);
    size_t forwards = 0;
    size_t backwards = 0;
    size_t on_cycles = 0;
    for (int i = 0; i < SHAPE_SIZE; i++) {
        int liked = (int)rng_below(&random, SHAPE_SIZE);
        relate(f, first + (ecs_entity)i, f->likes, first + (ecs_entity)liked);
        forwards += graph->reaches(i, liked);
        backwards += graph->reaches(liked, i);
        on_cycles += graph->reaches(i, i);
    }
    assert_count(f, QUERY("Likes($x), Owns+($x)"), NULL, forwards);
    assert_count(f, QUERY("Likes($x), OwnedBy+($x)"), NULL, backwards);
    assert_count(f, QUERY("Likes($x), !Owns+($x, $this)"), NULL, SHAPE_SIZE - backwards);
    assert_count(f, QUERY("Owns+($this)"), NULL, on_cycles);
    assert_count(f, QUERY("Likes($x), Near+($x)"), NULL, SHAPE_SIZE);
    fixture_destroy(f);
}

Test(query_cost, a_path_between_two_variables_costs_a_graph_its_size)
{
    static const shape shapes[] = {
        {chain_target, chain_reaches},   {ring_target, ring_reaches},
        {lasso_target, lasso_reaches},   {fork_target, fork_reaches},
        {fan_target, chain_reaches},     {diamonds_target, diamonds_reaches},
        {ladder_target, ladder_reaches}, {star_target, star_reaches},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_paths_in(&shapes[i]);
}

static int lattice_step(int side, int axis)
{
    int step = 1;
    while (axis-- > 0)
        step *= side;
    return step;
}

static bool lattice_reaches(int side, int source, int target)
{
    bool reaches = source != target;
    for (; source > 0; source /= side, target /= side)
        reaches &= source % side <= target % side;
    return reaches;
}

/* Each edge leads one further along an axis. Entities and edges are made in a random order. */
static void check_paths_in_lattice(int side, int axes, size_t steps_per_entity)
{
    int size = lattice_step(side, axes);
    fixture *f = fixture_with_steps((size_t)size * steps_per_entity);
    rng random = {1};
    int *places = shuffled(&random, size);
    int *edges = shuffled(&random, size * axes);
    ecs_entity first = spawn(f, NULL);
    for (int i = 1; i < size; i++)
        spawn(f, NULL);
    for (int i = 0; i < size * axes; i++) {
        int source = edges[i] / axes;
        int step = lattice_step(side, edges[i] % axes);
        if (source / step % side < side - 1)
            relate(f, first + (ecs_entity)places[source], f->owns,
                   first + (ecs_entity)places[source + step]);
    }
    size_t joined = 0;
    for (int i = 0; i < size; i++) {
        int liked = (int)rng_below(&random, (size_t)size);
        relate(f, first + (ecs_entity)places[i], f->likes, first + (ecs_entity)places[liked]);
        joined += lattice_reaches(side, i, liked);
    }
    assert_count(f, QUERY("Likes($x), Owns+($x)"), NULL, joined);
    free(edges);
    free(places);
    fixture_destroy(f);
}

Test(query_cost, a_path_between_two_variables_costs_a_mesh_its_size)
{
    check_paths_in_lattice(150, 2, 90);
    check_paths_in_lattice(28, 3, 120);
}

Test(query_cost, a_deep_path_is_not_listed_though_most_of_its_graph_is_shallow)
{
    enum {
        LENGTH = CROWD / 10,
        LIKED = 10
    };
    fixture *f = fixture_with_steps((size_t)CROWD * 50);
    ecs_entity root = spawn(f, NULL);
    for (ecs_entity i = 1; i < CROWD; i++)
        spawn_child(f, NULL, i < LENGTH ? root + i - 1 : root);
    for (ecs_entity i = 0; i < CROWD; i++) {
        for (ecs_entity k = 0; k < LIKED; k++)
            relate(f, root + i, f->likes, root + LENGTH - 100 + k);
    }
    assert_count(f, QUERY("Likes($x), ChildOf+($x)"), NULL, 99);
    fixture_destroy(f);
}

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
