/* Cycle checks and depths in a forest that is deep enough for a lineage, against plain climbs. */
#include "ecs/storage/lineage.h"
#include "ecs/world.h"
#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    NODES = 600,
    ROUNDS = 300,
    STEPS = 12,
    NO_PARENT = NODES,
};

typedef struct {
    ecs_entity handles[NODES];
    size_t parents[NODES];
} forest;

typedef struct {
    fixture *f;
    rng random;
    forest expected;
    size_t refusals;
} trial;

static bool has_lineage(const fixture *f)
{
    return lineage_is_kept(&registry_at(&f->world->definitions, ECS_CHILD_OF)->edges);
}

static bool is_within(const forest *nodes, size_t node, size_t ancestor)
{
    while (node != NO_PARENT && node != ancestor)
        node = nodes->parents[node];
    return node == ancestor;
}

static void check_depth(const trial *t, size_t node)
{
    uint32_t expected = 0;
    for (size_t at = node; (at = t->expected.parents[at]) != NO_PARENT;)
        expected++;
    uint32_t depth;
    ASSERT_OK(ecs_depth(t->f->world, t->expected.handles[node], ECS_CHILD_OF, &depth));
    cr_assert_eq(depth, expected);
}

static void move(trial *t, size_t node, size_t parent)
{
    const ecs_entity *handles = t->expected.handles;
    bool is_cycle = is_within(&t->expected, parent, node);
    ASSERT_STATUS(ecs_relate(t->f->world, handles[node], ECS_CHILD_OF, handles[parent], NULL),
                  is_cycle ? ECS_ERR_CYCLE : ECS_OK);
    t->refusals += is_cycle;
    if (!is_cycle)
        t->expected.parents[node] = parent;
}

static size_t before(size_t node)
{
    return (node + NODES - 1) % NODES;
}

static void cut(trial *t, size_t node)
{
    ASSERT_OK(ecs_unrelate_all(t->f->world, t->expected.handles[node], ECS_CHILD_OF));
    t->expected.parents[node] = NO_PARENT;
}

/* New entities take the places, and so the slots, of those that die. */
static void replace_subtree(trial *t, size_t top)
{
    delete_entity(t->f, t->expected.handles[top]);
    for (size_t node = 0; node < NODES; node++) {
        if (!ecs_is_alive(t->f->world, t->expected.handles[node])) {
            t->expected.handles[node] = spawn(t->f, NULL);
            t->expected.parents[node] = NO_PARENT;
        }
    }
}

/* Whoever can goes back under the node before it, which keeps the forest deep. */
static void mend(trial *t)
{
    for (size_t first = rng_below(&t->random, NODES), i = 0; i < NODES; i++) {
        size_t node = (first + i) % NODES;
        if (t->expected.parents[node] != before(node))
            move(t, node, before(node));
    }
}

static void change(trial *t)
{
    for (size_t step = 0; step < STEPS; step++) {
        size_t node = rng_below(&t->random, NODES);
        if (rng_one_in(&t->random, 50))
            replace_subtree(t, node);
        else if (rng_one_in(&t->random, 4))
            cut(t, node);
        else
            move(t, node, rng_below(&t->random, NODES));
        check_depth(t, rng_below(&t->random, NODES));
        check_depth(t, node);
        if (rng_one_in(&t->random, 3))
            mend(t);
    }
}

static trial chain_in(fixture *f)
{
    trial t = {f, {1}};
    for (size_t node = 0; node < NODES; node++) {
        t.expected.handles[node] = spawn(f, NULL);
        t.expected.parents[node] = NO_PARENT;
    }
    mend(&t);
    return t;
}

WORLD_TEST(lineage, gives_the_depths_and_refusals_of_a_climb)
{
    trial t = chain_in(f);
    size_t rounds_with_one = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        forest earlier = t.expected;
        ecs_transaction transaction = ecs_begin(f->world);
        change(&t);
        if (rng_one_in(&t.random, 2)) {
            ecs_rollback(f->world, transaction);
            t.expected = earlier;
        } else {
            ASSERT_OK(ecs_commit(f->world, transaction));
        }
        change(&t); /* as lone writes */
        rounds_with_one += has_lineage(f);
    }
    cr_assert_gt(t.refusals, ROUNDS);
    cr_assert_gt(rounds_with_one, ROUNDS / 2);
}

WORLD_TEST(lineage, is_kept_only_while_it_spares_long_climbs)
{
    trial t = chain_in(f);
    size_t root = 0;
    while (t.expected.parents[root] != NO_PARENT)
        root++;
    for (size_t step = 0; step < STEPS; step++)
        move(&t, root, before(root));
    cr_assert(has_lineage(f));

    ecs_entity newcomer = spawn(f, NULL);
    for (size_t step = 0; step < NODES; step++)
        relate(f, newcomer, ECS_CHILD_OF, t.expected.handles[step]);
    cr_assert_not(has_lineage(f));
    check_depth(&t, before(root));
}
