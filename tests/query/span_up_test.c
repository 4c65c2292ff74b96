/* What spans inherit in seeded forests whose ancestors lie in several tables, or are absent. */
#include "tests/query/ask.h"
#include "tests/support/rng.h"

enum {
    NODES = 300,
};

typedef struct {
    ecs_entity nodes[NODES];
    float expected[NODES]; /* the x of each: one more than its nearest placed ancestor's, or 1 */
    bool is_placed[NODES];
} forest;

/* Those with health go to one table, and the frozen to another, in runs of about `run_length`. */
static void plant(fixture *f, forest *wood, rng *random, size_t run_length)
{
    float passed_on[NODES];
    bool is_frozen = false;
    for (size_t i = 0; i < NODES; i++) {
        bool is_root = i == 0 || rng_one_in(random, 40);
        size_t parent = is_root ? 0 : rng_one_in(random, 2) ? i - 1 : rng_below(random, i);
        ecs_entity node = is_root ? spawn(f, NULL) : spawn_child(f, NULL, wood->nodes[parent]);
        is_frozen ^= rng_one_in(random, run_length);
        ASSERT_OK(ecs_set(f->world, node, is_frozen ? f->frozen : f->health, NULL));
        wood->nodes[i] = node;
        wood->is_placed[i] = !rng_one_in(random, 10);
        if (wood->is_placed[i])
            ASSERT_OK(ecs_set(f->world, node, f->position, &(position){-7, 0}));
        wood->expected[i] = (is_root ? 0 : passed_on[parent]) + 1;
        passed_on[i] = wood->expected[i] - (float)!wood->is_placed[i];
    }
}

static bool count_down(void *context, ecs_span *span)
{
    const fixture *f = context;
    position *own = ecs_span_overwrite(span, f->position, NULL);
    ecs_inherited above = ecs_span_up(span, f->position);
    const position *origins = above.values;
    for (size_t i = 0; own && i < span->count; i++)
        own[i] = (position){(origins ? origins[above.rows[i]].x : 0) + 1, 0};
    return true;
}

/* A second up() term cuts the spans that the first has been given. */
static void check_forest(uint64_t seed, size_t run_length, const char *terms)
{
    fixture *f = fixture_create();
    forest wood;
    plant(f, &wood, &(rng){seed}, run_length);
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(f->world, &QUERY(terms, ORDER_BY("depth(ChildOf)")), &query));
    for (int round = 0; round < 2; round++) {
        ecs_transaction trial = ecs_begin(f->world);
        ASSERT_OK(ecs_query_spans(query, NULL, count_down, f));
        for (size_t i = 0; i < NODES; i++) {
            const position *found = ecs_get(f->world, wood.nodes[i], f->position);
            cr_assert(!wood.is_placed[i] || found->x == wood.expected[i], "node %zu", i);
        }
        ecs_rollback(f->world, trial);
    }
    ecs_query_destroy(query);
    fixture_destroy(f);
}

Test(span_up, each_entity_sees_what_was_written_for_its_ancestor)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        size_t run_length = (size_t)1 << seed % 9;
        check_forest(seed, run_length, "Position, ?up(ChildOf, Position)");
        check_forest(seed, run_length, "Position, ?up(ChildOf, Position), ?up(ChildOf, Frozen)");
    }
}

static bool count_spans(void *context, ecs_span *span)
{
    (void)span;
    ++*(size_t *)context;
    return true;
}

WORLD_TEST(span_up, parents_in_several_tables_do_not_break_a_span)
{
    for (size_t i = 0; i < NODES; i++) {
        ecs_entity parent = spawn(f, NULL);
        ASSERT_OK(ecs_set(f->world, parent, i % 2 ? f->frozen : f->label, NULL));
        ASSERT_OK(ecs_set(f->world, parent, f->position, NULL));
        set_health(f, spawn_child(f, NULL, parent), 1);
    }
    ecs_query *query;
    ASSERT_OK(ecs_query_create(f->world, "Health, up(ChildOf, Position)", &query));
    size_t spans = 0;
    for (size_t allowed = 0; spans == 0; allowed++) {
        heap_fail_once(f->heap, allowed);
        ecs_status status = ecs_query_spans(query, NULL, count_spans, &spans);
        heap_recover(f->heap);
        ASSERT_STATUS(status, spans ? ECS_OK : ECS_ERR_NO_MEMORY);
    }
    cr_assert_eq(spans, 1);
    ecs_query_destroy(query);
}
