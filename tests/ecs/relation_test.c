/* Edges, and what each trait of a relation does to them. */
#include "tests/support/fixture.h"

typedef struct {
    ecs_entity a;
    ecs_entity b;
    ecs_entity c;
} trio;

static trio spawn_trio(fixture *f)
{
    trio t;
    t.a = spawn(f, "a");
    t.b = spawn(f, "b");
    t.c = spawn(f, "c");
    return t;
}

static int32_t edge_number(fixture *f, ecs_entity source, ecs_id relation, ecs_entity target)
{
    return number_in(ecs_edge_get(f->world, source, relation, target));
}

WORLD_TEST(relation, an_edge_holds_one_way_and_is_found_from_both_ends)
{
    trio t = spawn_trio(f);
    relate(f, t.a, f->likes, t.b);
    cr_assert_not(related(f, t.b, f->likes, t.a));
    cr_assert_eq(ecs_target(f->world, t.a, f->likes), t.b);

    ecs_entity source;
    cr_assert_eq(ecs_sources(f->world, t.b, f->likes, &source, 1), 1);
    cr_assert_eq(source, t.a);
    ASSERT_OK(ecs_unrelate(f->world, t.a, f->likes, t.c));
    ASSERT_OK(ecs_unrelate(f->world, t.a, f->likes, t.b));
    cr_assert_eq(ecs_target(f->world, t.a, f->likes), 0);
    cr_assert_eq(ecs_sources(f->world, t.b, f->likes, NULL, 0), 0);
}

WORLD_TEST(relation, a_null_value_adds_zeroes_or_keeps_what_is_there)
{
    trio t = spawn_trio(f);
    relate(f, t.a, f->likes, t.b);
    cr_assert_eq(edge_number(f, t.a, f->likes, t.b), 0);
    ASSERT_OK(ecs_relate(f->world, t.a, f->likes, t.b, &(int32_t){4}));
    relate(f, t.a, f->likes, t.b);
    cr_assert_eq(edge_number(f, t.a, f->likes, t.b), 4);
}

WORLD_TEST(relation, a_short_list_is_filled_and_the_whole_count_given)
{
    trio t = spawn_trio(f);
    relate(f, t.a, f->likes, t.b);
    relate(f, t.a, f->likes, t.c);
    ecs_entity found[2] = {0};
    cr_assert_eq(ecs_targets(f->world, t.a, f->likes, found, 1), 2);
    cr_assert(found[0] == ecs_target(f->world, t.a, f->likes) && found[1] == 0);
}

WORLD_TEST(relation, a_long_list_is_copied_in_order_to_any_capacity)
{
    enum {
        COUNT = 21
    };
    ecs_entity target = spawn(f, NULL);
    ecs_entity sources[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        if (i % 3 == 0) /* so that some handles have a version */
            ASSERT_OK(ecs_delete(f->world, spawn(f, NULL), NULL));
        ecs_transaction write = ecs_begin(f->world);
        if (i == COUNT - 2) /* its index is reused while the slot is still taken */
            ASSERT_OK(ecs_delete(f->world, spawn(f, NULL), NULL));
        sources[i] = spawn(f, NULL);
        relate(f, sources[i], f->likes, target);
        ASSERT_OK(ecs_commit(f->world, write));
    }
    for (size_t capacity = 0; capacity <= COUNT + 1; capacity++) {
        ecs_entity found[COUNT + 1] = {0};
        cr_assert_eq(ecs_sources(f->world, target, f->likes, found, capacity), COUNT);
        for (size_t i = 0; i <= COUNT; i++)
            cr_assert_eq(found[i], i < capacity && i < COUNT ? sources[i] : 0);
    }
}

WORLD_TEST(relation, unrelating_all_leaves_incoming_edges)
{
    trio t = spawn_trio(f);
    relate(f, t.a, f->likes, t.a);
    relate(f, t.a, f->likes, t.b);
    relate(f, t.c, f->likes, t.a);
    ASSERT_OK(ecs_unrelate_all(f->world, t.a, f->likes));
    cr_assert_eq(ecs_targets(f->world, t.a, f->likes, NULL, 0), 0);
    cr_assert(related(f, t.c, f->likes, t.a));
}

WORLD_TEST(relation, a_component_is_not_a_relation)
{
    trio t = spawn_trio(f);
    set_health(f, t.a, 1);
    ASSERT_STATUS(ecs_relate(f->world, t.a, f->health, t.b, NULL), ECS_ERR_NO_DEFINITION);
    ASSERT_STATUS(ecs_unrelate(f->world, t.a, f->health, t.b), ECS_ERR_NO_DEFINITION);
    ASSERT_STATUS(ecs_unrelate_all(f->world, t.a, 0), ECS_ERR_NO_DEFINITION);
    cr_assert_not(related(f, t.a, f->health, t.b));
    cr_assert_eq(ecs_target(f->world, t.a, f->health), 0);
}

WORLD_TEST(relation, no_edge_is_found_under_a_wrong_id_or_a_stale_handle)
{
    ecs_entity source = spawn(f, NULL);
    ecs_entity target = spawn(f, NULL);
    relate(f, source, f->likes, target);
    for (size_t i = 0; i < 300; i++) {
        ecs_entity other = spawn(f, NULL);
        if (i >= 297)
            relate(f, source, f->likes, other);
    }
    const ecs_id others[] = {0, f->owns, f->position, f->likes + (1U << 31), UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        cr_assert_not(related(f, source, others[i], target));
    delete_entity(f, target);
    ecs_entity heir = spawn(f, NULL);
    relate(f, source, f->likes, heir);
    cr_assert_not(related(f, source, f->likes, target));

    ecs_transaction trial = ecs_begin(f->world);
    ASSERT_OK(ecs_undefine(f->world, f->likes, NULL));
    cr_assert_not(related(f, source, f->likes, heir));
    ecs_rollback(f->world, trial);
    cr_assert(related(f, source, f->likes, heir));
}

/* A lone list's halves lie where a second list would, and hold numbers that could be its key. */
WORLD_TEST(relation, a_few_edges_survive_the_coming_and_going_of_other_lists)
{
    ecs_entity ends[40];
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        ends[i] = spawn(f, NULL);
    const ecs_id others[] = {ECS_CHILD_OF, f->owns, f->owned_by, f->needs};
    for (size_t first = 0; first + 5 <= COUNT_OF(ends); first++) {
        ecs_entity source = spawn(f, NULL);
        size_t degree = 1 + first % 5;
        for (size_t i = 0; i < degree; i++)
            relate(f, source, f->likes, ends[first + i]);
        fingerprint before = fingerprint_of(f->world);
        ecs_transaction trial = ecs_begin(f->world);
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            cr_assert_eq(ecs_target(f->world, source, others[i]), 0);
            relate(f, source, others[i], ends[0]);
            for (size_t end = 0; end < COUNT_OF(ends); end++)
                cr_assert_eq(related(f, source, f->likes, ends[end]), end - first < degree);
        }
        ecs_rollback(f->world, trial);
        assert_fingerprint(f->world, before);
    }
}

WORLD_TEST(relation, an_exclusive_edge_is_replaced_with_fresh_data)
{
    ecs_id aims = define(f, (ecs_definition){.kind = ECS_RELATION,
                                             .name = "Aims",
                                             .exclusive = true,
                                             .inverse = "AimedAtBy",
                                             FIELDS({"time", ECS_I32, 0})});
    trio t = spawn_trio(f);
    ASSERT_OK(ecs_relate(f->world, t.a, aims, t.b, &(int32_t){9}));
    relate(f, t.a, aims, t.c);
    cr_assert_not(related(f, t.a, aims, t.b));
    cr_assert_eq(edge_number(f, t.a, aims, t.c), 0);

    /* The trait holds in the declared direction, whichever name is used. */
    ecs_id aimed_at_by = ecs_definition_find(f->world, "AimedAtBy")->id;
    relate(f, t.b, aimed_at_by, t.a);
    relate(f, t.b, aimed_at_by, t.c);
    cr_assert_not(related(f, t.a, aims, t.c));
    cr_assert_eq(ecs_targets(f->world, t.b, aimed_at_by, NULL, 0), 2);
}

WORLD_TEST(relation, an_inverse_name_reads_and_writes_the_same_edge)
{
    trio t = spawn_trio(f);
    ASSERT_OK(ecs_relate(f->world, t.b, f->owned_by, t.a, &(const char *){"gift"}));
    cr_assert_str_eq(text_in(ecs_edge_get(f->world, t.a, f->owns, t.b)), "gift");
    cr_assert_eq(ecs_target(f->world, t.b, f->owned_by), t.a);
    ASSERT_OK(ecs_unrelate_all(f->world, t.b, f->owned_by));
    cr_assert_not(related(f, t.a, f->owns, t.b));
}

WORLD_TEST(relation, a_symmetric_edge_holds_both_ways_with_one_value)
{
    trio t = spawn_trio(f);
    ASSERT_OK(ecs_relate(f->world, t.a, f->near, t.b, &(int32_t){1}));
    ASSERT_OK(ecs_relate(f->world, t.b, f->near, t.a, &(int32_t){2}));
    cr_assert_eq(edge_number(f, t.a, f->near, t.b), 2);
    ASSERT_OK(ecs_unrelate(f->world, t.b, f->near, t.a));
    cr_assert_not(related(f, t.a, f->near, t.b));

    relate(f, t.c, f->near, t.c);
    cr_assert_eq(ecs_targets(f->world, t.c, f->near, NULL, 0), 1);
}

WORLD_TEST(relation, a_symmetric_exclusive_edge_takes_both_ends_from_their_partners)
{
    trio t = spawn_trio(f);
    ecs_entity d = spawn(f, "d");
    relate(f, t.a, f->married, t.b);
    relate(f, t.c, f->married, d);
    relate(f, t.b, f->married, t.c);
    cr_assert_eq(ecs_target(f->world, t.c, f->married), t.b);
    cr_assert_eq(ecs_target(f->world, t.a, f->married), 0);
    cr_assert_eq(ecs_target(f->world, d, f->married), 0);
}

WORLD_TEST(relation, a_refused_cycle_keeps_the_edge_it_would_have_replaced)
{
    trio t = spawn_trio(f);
    relate(f, t.b, ECS_CHILD_OF, t.a);
    relate(f, t.c, ECS_CHILD_OF, t.b);
    ASSERT_STATUS(ecs_relate(f->world, t.b, ECS_CHILD_OF, t.b, NULL), ECS_ERR_CYCLE);
    ASSERT_STATUS(ecs_relate(f->world, t.b, ECS_CHILD_OF, t.c, NULL), ECS_ERR_CYCLE);
    ASSERT_STATUS(ecs_relate(f->world, t.a, ECS_CHILD_OF, t.c, NULL), ECS_ERR_CYCLE);
    cr_assert_eq(ecs_target(f->world, t.b, ECS_CHILD_OF), t.a);
}

WORLD_TEST(relation, every_edge_of_a_hub_keeps_its_value_as_others_go)
{
    ecs_entity hub = spawn(f, NULL);
    ecs_entity spokes[300];
    for (int32_t i = 0; i < 300; i++) {
        spokes[i] = spawn(f, NULL);
        ASSERT_OK(ecs_relate(f->world, hub, f->likes, spokes[i], &i));
    }
    for (int32_t gone = 0; gone < 300; gone++) {
        for (int32_t i = gone; i < 300; i += 7)
            cr_assert_eq(edge_number(f, hub, f->likes, spokes[i]), i);
        ASSERT_OK(ecs_unrelate(f->world, hub, f->likes, spokes[gone]));
        cr_assert_not(related(f, hub, f->likes, spokes[gone]));
    }
}

WORLD_TEST(relation, a_prefetch_passes_over_what_does_not_exist)
{
    ecs_entity nobody[] = {0, 99};
    ecs_edges_prefetch(f->world, f->likes, nobody, COUNT_OF(nobody));
    fixture_populate(f);
    uint64_t before = ecs_world_digest(f->world);
    ecs_entity ends[] = {named(f, "bob"), named(f, "eve"), 0, UINT64_MAX, named(f, "ship")};
    for (ecs_id id = 0; id <= f->guards + 1; id++) {
        ecs_edges_prefetch(f->world, id, ends, COUNT_OF(ends));
        ecs_targets_prefetch(f->world, id, ends, COUNT_OF(ends));
        ecs_sources_prefetch(f->world, id, ends, COUNT_OF(ends));
    }
    cr_assert_eq(ecs_world_digest(f->world), before);
}

WORLD_TEST(relation, a_world_may_be_prefetched_with_gaps_among_its_definitions_and_tables)
{
    fixture_populate(f);
    ASSERT_OK(ecs_undefine(f->world, f->position, NULL));
    ecs_world_tidy(f->world);
    uint64_t before = ecs_world_digest(f->world);
    ecs_world_prefetch(f->world);
    cr_assert_eq(ecs_world_digest(f->world), before);
}

WORLD_TEST(relation, a_prefetch_takes_any_number_of_edges_that_are_in_the_way)
{
    ecs_entity parents[] = {spawn(f, NULL), spawn(f, NULL)};
    ecs_entity ends[200];
    for (size_t i = 0; i < COUNT_OF(ends); i += 2) {
        ends[i] = spawn_child(f, NULL, parents[0]);
        ends[i + 1] = parents[1];
    }
    uint64_t before = ecs_world_digest(f->world);
    ecs_edges_prefetch(f->world, ECS_CHILD_OF, ends, COUNT_OF(ends));
    ecs_sources_prefetch(f->world, ECS_CHILD_OF, parents, COUNT_OF(parents));
    cr_assert_eq(ecs_world_digest(f->world), before);
}

static void count_edge(void *context, const ecs_definition *relation, ecs_entity target,
                       const void *value)
{
    (void)target;
    (void)value;
    ((size_t *)context)[relation->inverse_of != 0]++;
}

WORLD_TEST(relation, a_declared_row_leaves_out_the_edges_under_inverse_names)
{
    ecs_entity middle = spawn(f, NULL);
    relate(f, spawn(f, NULL), f->owns, middle);
    relate(f, middle, f->owns, spawn(f, NULL));
    relate(f, spawn(f, NULL), f->near, middle);
    size_t declared_and_inverse[2] = {0};
    ecs_row_visitor visitor = {.edge = count_edge, .context = declared_and_inverse};
    ASSERT_OK(ecs_entity_declared_row(f->world, middle, &visitor));
    cr_assert_eq(declared_and_inverse[0], 2);
    cr_assert_eq(declared_and_inverse[1], 0);
}
