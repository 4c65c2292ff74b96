/* Cycle checks and depths on graphs that are large enough to be ranked, against a plain matrix. */
#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    NODES = 48,
    ROUNDS = 400,
    STEPS = 20,
};

typedef struct {
    uint64_t targets[NODES]; /* a bit for each */
} matrix;

typedef struct {
    fixture *f;
    ecs_id relation;
    ecs_id inverse;
    bool is_exclusive;
    rng random;
    ecs_entity nodes[NODES];
    matrix expected;
    size_t refusals;
} trial;

static uint64_t bit(size_t node)
{
    return (uint64_t)1 << node;
}

/* The targets of any of these nodes. */
static uint64_t step_up(const matrix *edges, uint64_t nodes)
{
    uint64_t above = 0;
    for (; nodes; nodes &= nodes - 1)
        above |= edges->targets[__builtin_ctzll(nodes)];
    return above;
}

static bool reaches(const matrix *edges, size_t from, size_t to)
{
    uint64_t level = bit(from);
    while (level && !(level & bit(to)))
        level = step_up(edges, level);
    return level != 0;
}

static void check_depth(trial *t, size_t node)
{
    uint32_t expected = 0;
    for (uint64_t level = bit(node); (level = step_up(&t->expected, level));)
        expected++;
    uint32_t depth;
    ASSERT_OK(ecs_depth(t->f->world, t->nodes[node], t->relation, &depth));
    cr_assert_eq(depth, expected);
}

/* Under the inverse name, it is the longest path down. */
static void check_height(trial *t, size_t node)
{
    uint32_t expected = 0;
    for (size_t below = 0; below < NODES; below++) {
        uint32_t steps = 0;
        for (uint64_t level = bit(below); (level = step_up(&t->expected, level));) {
            steps++;
            expected = (level & bit(node)) && steps > expected ? steps : expected;
        }
    }
    uint32_t height;
    ASSERT_OK(ecs_depth(t->f->world, t->nodes[node], t->inverse, &height));
    cr_assert_eq(height, expected);
}

static void change_an_edge(trial *t)
{
    size_t source = rng_below(&t->random, NODES);
    size_t target = rng_below(&t->random, NODES);
    uint64_t *targets = &t->expected.targets[source];
    if (*targets && rng_one_in(&t->random, 3)) {
        while (!(*targets & bit(target)))
            target = (target + 1) % NODES;
        ASSERT_OK(ecs_unrelate(t->f->world, t->nodes[source], t->relation, t->nodes[target]));
        *targets &= ~bit(target);
        return;
    }
    bool is_cycle = reaches(&t->expected, target, source);
    ASSERT_STATUS(ecs_relate(t->f->world, t->nodes[source], t->relation, t->nodes[target], NULL),
                  is_cycle ? ECS_ERR_CYCLE : ECS_OK);
    t->refusals += is_cycle;
    if (!is_cycle)
        *targets = (t->is_exclusive ? 0 : *targets) | bit(target);
}

static void change_edges(trial *t)
{
    for (size_t step = 0; step < STEPS; step++) {
        change_an_edge(t);
        /* Many reads make the depths fresh, and a few leave them stale. */
        for (size_t reads = rng_one_in(&t->random, 8) ? 8 : 1; reads > 0; reads--) {
            check_depth(t, rng_below(&t->random, NODES));
            check_height(t, rng_below(&t->random, NODES));
        }
    }
}

static void run(fixture *f, bool is_exclusive, uint64_t seed)
{
    ecs_definition under = {ECS_RELATION, "Under", .exclusive = is_exclusive, .acyclic = true,
                            .inverse = "Over"};
    trial t = {f, .is_exclusive = is_exclusive, .random = {seed}};
    ASSERT_OK(ecs_define(f->world, &under, &t.relation));
    t.inverse = ecs_definition_find(f->world, "Over")->id;
    for (size_t i = 0; i < NODES; i++)
        t.nodes[i] = spawn(f, NULL);
    for (size_t round = 0; round < ROUNDS; round++) {
        if (rng_one_in(&t.random, 4)) {
            matrix before = t.expected;
            ecs_transaction transaction = ecs_begin(f->world);
            change_edges(&t);
            ecs_rollback(f->world, transaction);
            t.expected = before;
        }
        change_edges(&t);
    }
    cr_assert_gt(t.refusals, 100);
}

WORLD_TEST(cycle, is_refused_just_when_the_target_reaches_the_source_in_a_graph)
{
    run(f, false, 1);
}

WORLD_TEST(cycle, is_refused_just_when_the_target_reaches_the_source_in_a_forest)
{
    run(f, true, 2);
}

WORLD_TEST(cycle, is_refused_through_an_edge_that_a_rollback_put_back)
{
    ecs_entity older = spawn(f, NULL);
    ecs_entity younger = spawn(f, NULL);
    relate(f, older, f->needs, younger);
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_OK(ecs_unrelate(f->world, older, f->needs, younger));
    relate(f, younger, f->needs, older);
    ecs_rollback(f->world, transaction);
    ASSERT_STATUS(ecs_relate(f->world, younger, f->needs, older, NULL), ECS_ERR_CYCLE);
}
