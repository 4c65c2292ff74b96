/* What a deletion takes with it, in shapes small and very large. */
#include "tests/ecs/transcript.h"
#include "tests/support/rng.h"

enum {
    MANY = 100000, /* deep enough to overflow the stack of anything that recurses */
    FAMILY = 100,  /* enough to die in an order that suits memory */
};

static bool add_names(void *context, const ecs_entity *entities, size_t count)
{
    transcript *log = context;
    for (size_t i = 0; i < count; i++)
        transcript_add(log, ecs_name(log->world, entities[i]));
    return true;
}

/* Each entity is related to the one before it. Gives the last. */
static ecs_entity grow_chain(fixture *f, ecs_entity first, ecs_id relation, size_t length)
{
    ecs_entity last = first;
    for (size_t i = 1; i < length; i++) {
        ecs_entity next = spawn(f, NULL);
        relate(f, next, relation, last);
        last = next;
    }
    return last;
}

WORLD_TEST(cleanup, edges_to_and_from_the_dead_are_removed)
{
    fixture_populate(f);
    ecs_entity bob = named(f, "bob");
    cr_assert_eq(delete_entity(f, named(f, "eve")), 1);
    cr_assert_eq(ecs_targets(f->world, bob, f->likes, NULL, 0), 1);
    cr_assert_eq(ecs_target(f->world, bob, f->married), 0);
    cr_assert_eq(ecs_sources(f->world, bob, f->needs, NULL, 0), 0);
    cr_assert_not(related(f, bob, f->likes, spawn(f, "heir to the index")));
}

WORLD_TEST(cleanup, a_cascade_crosses_relations_and_counts_each_entity_once)
{
    ecs_entity root = spawn(f, NULL);
    ecs_entity child = spawn_child(f, NULL, root);
    ecs_entity follower = spawn(f, NULL);
    relate(f, follower, f->follows, child);
    relate(f, follower, f->follows, root);
    ecs_entity last = spawn_child(f, NULL, follower);

    size_t deleted;
    ASSERT_OK(ecs_delete_many(f->world, (ecs_entity[]){last, root, root}, 3, &deleted));
    cr_assert_eq(deleted, 4);
    cr_assert_eq(ecs_entity_count(f->world), 0);
}

WORLD_TEST(cleanup, a_restriction_deep_in_a_cascade_stops_all_of_it)
{
    ecs_entity root = spawn(f, NULL);
    ecs_entity guard = spawn(f, NULL);
    relate(f, guard, f->guards, grow_chain(f, root, ECS_CHILD_OF, 5));
    fingerprint before = fingerprint_of(f->world);
    ASSERT_STATUS(ecs_delete(f->world, root, NULL), ECS_ERR_RESTRICTED);
    assert_fingerprint(f->world, before);

    ASSERT_OK(ecs_delete_many(f->world, (ecs_entity[]){root, guard}, 2, NULL));
    cr_assert_eq(ecs_entity_count(f->world), 0);
}

WORLD_TEST(cleanup, a_restriction_lapses_if_the_cascade_takes_its_source)
{
    ecs_entity root = spawn(f, NULL);
    relate(f, grow_chain(f, root, ECS_CHILD_OF, 5), f->guards, root);
    relate(f, root, f->guards, root);
    cr_assert_eq(delete_entity(f, root), 5);
}

WORLD_TEST(cleanup, a_preview_lists_children_first_and_deletes_nothing)
{
    ecs_entity root = spawn(f, "root");
    ecs_entity leaf = spawn_child(f, "leaf", spawn_child(f, "branch", root));
    transcript log = transcript_begin(f->world);
    fingerprint before = fingerprint_of(f->world);
    ASSERT_OK(ecs_delete_preview(f->world, (ecs_entity[]){root, leaf}, 2, add_names, &log));
    assert_transcript(&log, "leaf; branch; root");
    assert_fingerprint(f->world, before);

    relate(f, spawn(f, NULL), f->guards, leaf);
    ASSERT_STATUS(ecs_delete_preview(f->world, &root, 1, add_names, &log), ECS_ERR_RESTRICTED);
    assert_transcript(&log, "");
}

WORLD_TEST(cleanup, a_very_deep_chain_has_depths_and_dies_whole)
{
    ecs_entity root = spawn(f, NULL);
    ecs_entity leaf = grow_chain(f, root, ECS_CHILD_OF, MANY);
    uint32_t depth;
    ASSERT_OK(ecs_depth(f->world, leaf, ECS_CHILD_OF, &depth));
    cr_assert_eq(depth, MANY - 1);
    ASSERT_STATUS(ecs_relate(f->world, root, ECS_CHILD_OF, leaf, NULL), ECS_ERR_CYCLE);

    ecs_world *copy = reloaded(f->world, NULL);
    cr_assert_eq(ecs_entity_count(copy), MANY);
    ecs_world_destroy(copy);
    cr_assert_eq(delete_entity(f, root), MANY);
}

WORLD_TEST(cleanup, a_very_long_cycle_dies_whole)
{
    ecs_entity first = spawn(f, NULL);
    relate(f, first, f->follows, grow_chain(f, first, f->follows, MANY));
    cr_assert_eq(delete_entity(f, first), MANY);
}

WORLD_TEST(cleanup, a_very_wide_star_dies_whole_and_can_come_back)
{
    ecs_entity hub = spawn(f, NULL);
    for (size_t i = 1; i < MANY; i++)
        relate(f, hub, f->likes, spawn_child(f, NULL, hub));

    ecs_transaction transaction = ecs_begin(f->world);
    cr_assert_eq(delete_entity(f, hub), MANY);
    ecs_rollback(f->world, transaction);
    cr_assert_eq(ecs_targets(f->world, hub, f->likes, NULL, 0), MANY - 1);
    cr_assert_eq(ecs_sources(f->world, hub, ECS_CHILD_OF, NULL, 0), MANY - 1);
}

typedef struct {
    ecs_entity members[FAMILY]; /* each after its parent */
    size_t parents[FAMILY];
    bool has_died[FAMILY];
    size_t causes;
} family;

/* Spreads a tree over several tables, in which parents come both before and after children. */
static family raise_family(fixture *f, uint64_t seed)
{
    family tree = {0};
    rng random = {seed};
    for (size_t i = 0; i < FAMILY; i++) {
        size_t place = rng_below(&random, i + 1);
        tree.members[i] = tree.members[place];
        tree.members[place] = spawn(f, NULL);
    }
    for (size_t i = 1; i < FAMILY; i++) {
        tree.parents[i] = rng_below(&random, i);
        relate(f, tree.members[i], ECS_CHILD_OF, tree.members[tree.parents[i]]);
        relate(f, tree.members[rng_below(&random, FAMILY)], f->owns, tree.members[i]);
        if (rng_one_in(&random, 2))
            set_label(f, tree.members[rng_below(&random, FAMILY)], "text");
    }
    return tree;
}

static size_t place_in(const family *tree, ecs_entity member)
{
    size_t place = 0;
    while (tree->members[place] != member)
        cr_assert_lt(++place, FAMILY);
    return place;
}

static void check_parent_lives(void *context, const ecs_change *change)
{
    family *tree = context;
    size_t place = place_in(tree, change->entity);
    cr_assert_not(tree->has_died[place] || tree->has_died[tree->parents[place]]);
    tree->has_died[place] = change->kind == ECS_CHANGE_DELETE;
}

static void check_cause(void *context, const ecs_deletion *deletion)
{
    family *tree = context;
    size_t place = place_in(tree, deletion->entity);
    cr_assert_eq(deletion->through, place > 0 ? tree->members[tree->parents[place]] : 0);
    tree->causes++;
}

/* Naming a descendant as well, or adding bystanders, changes how the order is found. */
static void check_large_cascade(size_t named_count, size_t bystanders)
{
    fixture *f = fixture_create();
    family tree = raise_family(f, named_count + bystanders);
    for (size_t i = 0; i < bystanders; i++)
        spawn(f, NULL);
    fingerprint before = fingerprint_of(f->world);

    ecs_transaction transaction = ecs_begin(f->world);
    for (size_t allowed = 0;; allowed++) {
        heap_fail_after(f->heap, allowed);
        ecs_status status = ecs_delete_many(f->world, tree.members, named_count, NULL);
        heap_recover(f->heap);
        if (status == ECS_OK) {
            cr_assert_gt(allowed, 0, "no allocation was exercised");
            break;
        }
        ASSERT_STATUS(status, ECS_ERR_NO_MEMORY);
        cr_assert_eq(ecs_world_digest(f->world), before.digest);
    }
    cr_assert_eq(ecs_entity_count(f->world), bystanders);
    ASSERT_OK(ecs_changes_visit(f->world, check_parent_lives, &tree));
    cr_assert(tree.has_died[0]);
    ecs_deletions_visit(f->world, check_cause, &tree);
    cr_assert_eq(tree.causes, FAMILY);

    heap_fail_after(f->heap, 0);
    ecs_rollback(f->world, transaction);
    cr_assert_not(heap_recover(f->heap));
    assert_fingerprint(f->world, before);

    transaction = ecs_begin(f->world);
    cr_assert_eq(delete_entity(f, tree.members[0]), FAMILY);
    ASSERT_OK(ecs_commit(f->world, transaction));
    fixture_destroy(f);
}

Test(cleanup, a_large_cascade_takes_children_first_and_can_be_undone)
{
    for (size_t named_count = 1; named_count <= 2; named_count++) {
        check_large_cascade(named_count, 0);
        check_large_cascade(named_count, (size_t)10 * FAMILY);
    }
}

/* Entities follow several earlier ones, so a cascade takes some of a source's targets and not
 * others. The edges that close cycles come last. */
static void check_tangled_cascades(uint64_t seed, size_t cycles)
{
    fixture *f = fixture_create();
    rng random = {seed};
    ecs_entity members[FAMILY];
    for (size_t i = 0; i < FAMILY; i++) {
        members[i] = spawn(f, NULL);
        for (size_t left = i > 0 ? rng_below(&random, 4) : 0; left > 0; left--)
            relate(f, members[i], left == 1 ? ECS_CHILD_OF : f->follows,
                   members[rng_below(&random, i)]);
    }
    for (size_t i = 0; i < cycles; i++)
        relate(f, members[rng_below(&random, FAMILY)], f->follows,
               members[rng_below(&random, FAMILY)]);

    fingerprint before = fingerprint_of(f->world);
    for (size_t i = 0; i < FAMILY; i += 1 + i / 2) {
        ecs_world *untracked = reloaded(f->world, NULL);
        ASSERT_OK(ecs_delete(untracked, members[i], NULL));
        ecs_transaction trial = ecs_begin(f->world);
        delete_entity(f, members[i]);
        assert_valid(f->world);
        cr_assert_eq(ecs_entity_count(f->world), ecs_entity_count(untracked));
        ecs_rollback(f->world, trial);
        assert_fingerprint(f->world, before);
        ecs_world_destroy(untracked);
    }
    fixture_destroy(f);
}

Test(cleanup, a_tangled_cascade_can_be_undone)
{
    for (uint64_t seed = 1; seed <= 12; seed++)
        check_tangled_cascades(seed, seed % 3 * 10);
}
