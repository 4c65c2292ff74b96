/* What paths cost a query, in graphs of many shapes. */
#include <stdlib.h>

#include "tests/query/cost.h"
#include "tests/support/rng.h"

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
