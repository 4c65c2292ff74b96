/* An entity with edges of so many relations that its lists are indexed, and not sorted. */
#include <stdio.h>

#include "ecs/base/hash.h"
#include "ecs/world.h"
#include "tests/ecs/wide.h"

enum {
    RELATIONS = 3 << (MOST_SORTED_DOUBLINGS - 1),
    HUB = 1,
};

/* The hub gets a dependant under each relation, from the last to the first, which it gives. */
static ecs_id populate(fixture *f)
{
    ecs_id last = 0;
    for (size_t i = 0; i < RELATIONS; i++) {
        char name[32];
        snprintf(name, sizeof name, "R%zu", i);
        ecs_definition relation = {
            .kind = ECS_RELATION, .name = name, .on_delete_target = ECS_DELETE};
        insist_ok(ecs_define(f->world, &relation, &last));
    }
    spawn(f, NULL);
    for (ecs_id i = 0; i < RELATIONS; i++) {
        ecs_entity dependant;
        insist_ok(ecs_spawn(f->world, NULL, &dependant));
        insist_ok(ecs_relate(f->world, dependant, last - i, HUB, NULL));
    }
    return last + 1 - RELATIONS;
}

static const edge_list *list_of_sources(const fixture *f, ecs_id relation)
{
    uint32_t slot = entity_index_find(&f->world->entities, HUB);
    return record_list(world_record(f->world, slot), list_key(relation, SIDE_IN));
}

WORLD_TEST(many_relations, a_first_or_last_edge_leaves_other_lists_where_they_are)
{
    ecs_id first = populate(f);
    ecs_entity other = spawn(f, NULL);
    const edge_list *watched = list_of_sources(f, first + RELATIONS / 2);
    relate(f, other, f->likes, HUB);
    cr_assert_eq(list_of_sources(f, first + RELATIONS / 2), watched);

    for (ecs_id id = first; id < first + RELATIONS / 4; id++)
        insist_ok(ecs_undefine(f->world, id, NULL));
    cr_assert_eq(list_of_sources(f, first + RELATIONS / 2), watched);
    cr_assert(related(f, other, f->likes, HUB));
}

static void hash_change(void *context, const ecs_change *change)
{
    uint64_t *hash = context;
    *hash = hash_mix(*hash + pair_key((uint32_t)change->entity,
                                      change->definition ? change->definition->id : 0));
}

static uint64_t order_of_deletion(ecs_world *world)
{
    uint64_t hash = 0;
    ecs_transaction trial = ecs_begin(world);
    ASSERT_OK(ecs_delete(world, HUB, NULL));
    ASSERT_OK(ecs_changes_visit(world, hash_change, &hash));
    ecs_rollback(world, trial);
    return hash;
}

static void ignore_component(void *context, const ecs_definition *component, const void *value)
{
    (void)context;
    (void)component;
    (void)value;
}

static void insist_ascending(void *context, const ecs_definition *relation, ecs_entity target,
                             const void *value)
{
    (void)target;
    (void)value;
    ecs_id *latest = context;
    if (relation->id <= *latest)
        cr_assert_fail("%s is out of order", relation->name);
    *latest = relation->id;
}

WORLD_TEST(many_relations, rows_and_deletions_go_in_the_order_of_a_loaded_world)
{
    ecs_id first = populate(f);
    ecs_entity target = spawn(f, NULL);
    for (ecs_id id = first + RELATIONS; id-- > first;)
        insist_ok(ecs_relate(f->world, HUB, id, target, NULL));

    ecs_id latest = 0;
    ASSERT_OK(ecs_entity_row(f->world, HUB,
                             &(ecs_row_visitor){ignore_component, insist_ascending, &latest}));
    cr_assert_eq(latest, first + RELATIONS - 1);

    ecs_world *loaded = reloaded(f->world, NULL);
    cr_assert_eq(order_of_deletion(f->world), order_of_deletion(loaded));
    ecs_world_destroy(loaded);
}

WORLD_TEST(many_relations, lists_that_were_opened_roll_back_with_no_memory)
{
    ecs_id first = populate(f);
    ecs_entity target = spawn(f, NULL);
    uint64_t before = ecs_world_digest(f->world);
    ecs_transaction transaction = ecs_begin(f->world);
    for (ecs_id id = first; id < first + RELATIONS; id++)
        insist_ok(ecs_relate(f->world, HUB, id, target, NULL));

    heap_fail_after(f->heap, 0);
    ecs_rollback(f->world, transaction);
    heap_recover(f->heap);
    cr_assert_eq(ecs_world_digest(f->world), before);
    cr_assert_eq(delete_entity(f, HUB), 1 + RELATIONS);
}
