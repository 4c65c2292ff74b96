/* The quick way to spans by depth, held against the way that serves every query. */
#include <stdio.h>

#include "ecs/base/hash.h"
#include "ecs/query/span_forest.h"
#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    NODES = 200,
    CHAIN = 3000,
};

typedef struct {
    const fixture *f;
    bool is_descending;
    uint32_t depth; /* of the latest entity */
    size_t count;
    uint64_t sum; /* of a hash of each entity with what it inherits */
} tally;

static ecs_query *create_ordered(fixture *f, const char *terms, const char *order)
{
    ecs_query *query;
    ecs_query_text text = {.terms = terms, .order_by = &order, .order_by_count = 1};
    ASSERT_OK(ecs_query_create_with(f->world, &text, &query));
    return query;
}

static bool suits(fixture *f, const char *terms, const char *order)
{
    ecs_query *query = create_ordered(f, terms, order);
    query_run run;
    run_begin(&run, query, NULL);
    bool is_planned = forest_plan(&run, &(forest){0});
    ASSERT_OK(run_end(&run));
    ecs_query_destroy(query);
    return is_planned;
}

static void note_depth(tally *seen, ecs_entity entity)
{
    uint32_t depth;
    if (ecs_depth(seen->f->world, entity, ECS_CHILD_OF, &depth) != ECS_OK)
        cr_assert_fail("there is no depth");
    if (seen->count++ > 0 && depth != seen->depth && (depth < seen->depth) != seen->is_descending)
        cr_assert_fail("depth %u follows depth %u", depth, seen->depth);
    seen->depth = depth;
}

static bool add_up(void *context, ecs_span *span)
{
    tally *seen = context;
    ecs_inherited above = ecs_span_up(span, seen->f->health);
    const uint32_t *healths = above.values;
    for (size_t i = 0; i < span->count; i++) {
        note_depth(seen, span->entities[i]);
        seen->sum +=
            hash_mix(pair_key((uint32_t)span->entities[i], healths ? healths[above.rows[i]] : 0));
    }
    return true;
}

static tally traverse(fixture *f, const char *terms, const char *order)
{
    tally seen = {f, .is_descending = strstr(order, "desc") != NULL};
    ecs_query *query = create_ordered(f, terms, order);
    ASSERT_OK(ecs_query_spans(query, NULL, add_up, &seen));
    ecs_query_destroy(query);
    return seen;
}

/* Parents are as often younger than their children as older, and some entities are deleted. */
static void plant(fixture *f, rng *random)
{
    for (int32_t i = 1; i <= NODES; i++) {
        ecs_entity node = spawn(f, NULL);
        if (!rng_one_in(random, 3))
            set_health(f, node, i);
        if (rng_one_in(random, 3))
            ASSERT_OK(ecs_set(f->world, node, f->frozen, NULL));
    }
    for (size_t i = 0; i < (size_t)2 * NODES; i++) {
        ecs_status status = ecs_relate(f->world, 1 + rng_below(random, NODES), ECS_CHILD_OF,
                                       1 + rng_below(random, NODES), NULL);
        cr_assert(status == ECS_OK || status == ECS_ERR_CYCLE);
    }
    delete_entity(f, 1);
}

static void compare_ways(fixture *f, const char *terms, const char *order)
{
    char unsuitable[100];
    snprintf(unsuitable, sizeof unsuitable, "%s, !Likes", terms);
    cr_assert(suits(f, terms, order) && !suits(f, unsuitable, order), "%s", terms);
    tally quick = traverse(f, terms, order);
    tally general = traverse(f, unsuitable, order);
    cr_assert(quick.count == general.count && quick.sum == general.sum, "%s", terms);
}

Test(span_forest, finds_what_the_general_way_does)
{
    static const char *const queries[] = {
        "Health",
        "up(ChildOf, Health)",
        "?up(ChildOf, Health), ?Frozen",
        "Health, !Frozen, up(ChildOf, Health)",
        "Frozen, !Health, up(ChildOf, Health)", /* now and then too few for the quick way */
    };
    for (uint64_t seed = 0; seed < 12; seed++) {
        fixture *f = fixture_create();
        ecs_transaction uncommitted = ecs_begin(f->world);
        plant(f, &(rng){seed});
        for (size_t i = 0; i < COUNT_OF(queries); i++)
            compare_ways(f, queries[i], seed % 2 ? "depth(ChildOf)" : "depth(ChildOf) desc");
        ASSERT_OK(ecs_commit(f->world, uncommitted));
        fixture_destroy(f);
    }
}

WORLD_TEST(span_forest, leaves_other_queries_to_the_general_way)
{
    spawn(f, "bob");
    cr_assert_not(suits(f, "Health", "depth(Needs)"));
    cr_assert_not(suits(f, "Health, !up(ChildOf, Health)", "depth(ChildOf)"));
    cr_assert_not(suits(f, "up(ChildOf, Health), up(ChildOf, Frozen)", "depth(ChildOf)"));
    cr_assert_not(suits(f, "Health, Frozen(bob)", "depth(ChildOf)"));
    cr_assert_not(suits(f, "Health || Frozen", "depth(ChildOf)"));
}

static bool stop(void *context, ecs_span *span)
{
    (void)context;
    (void)span;
    return false;
}

Test(span_forest, a_rebuild_takes_no_steps_to_climb_and_leaves_the_depths_unmeasured)
{
    fixture *f = fixture_create_with((ecs_world_options){.max_query_steps = (size_t)3 * CHAIN});
    ecs_entity last = spawn(f, NULL);
    set_health(f, last, 1);
    for (size_t i = 0; i < CHAIN; i++)
        last = spawn_child(f, NULL, last);

    ecs_query *query = create_ordered(f, "up(ChildOf, Health)", "depth(ChildOf)");
    ASSERT_OK(ecs_query_spans(query, NULL, stop, NULL));
    const graph *edges = &registry_at(&f->world->definitions, ECS_CHILD_OF)->edges;
    cr_assert(!edges->depths[SIDE_OUT].is_fresh && edges->depths[SIDE_OUT].steps == 0);
    ecs_query_destroy(query);
    fixture_destroy(f);
}

WORLD_TEST(span_forest, a_few_matches_in_a_large_world_need_no_node_for_each_entity)
{
    set_health(f, spawn(f, NULL), 1);
    for (size_t i = 0; i < NODES; i++)
        spawn(f, NULL);
    ecs_query *query = create_ordered(f, "Health", "depth(ChildOf)");
    query_run run;
    forest wood;
    row_range only = {world_table_of(f->world, 0), 0, 1};
    run_begin(&run, query, NULL);
    cr_assert(forest_plan(&run, &wood));
    size_t allocations = f->heap->allocations;
    cr_assert_not(forest_sort(&run, &wood, &(row_ranges){.items = &only, .count = 1}));
    cr_assert_eq(f->heap->allocations, allocations);
    ASSERT_OK(run_end(&run));
    ecs_query_destroy(query);
}
