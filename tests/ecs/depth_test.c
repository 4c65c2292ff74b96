/* Depths in acyclic relations. */
#include "tests/support/fixture.h"

static uint32_t depth_of(fixture *f, ecs_entity entity, ecs_id relation)
{
    uint32_t depth;
    ASSERT_OK(ecs_depth(f->world, entity, relation, &depth));
    return depth;
}

WORLD_TEST(depth, only_an_acyclic_relation_has_depths)
{
    ecs_entity entity = spawn(f, NULL);
    uint32_t depth;
    cr_assert_eq(depth_of(f, entity, f->needs), 0);
    ASSERT_STATUS(ecs_depth(f->world, entity, f->likes, &depth), ECS_ERR_INVALID);
    ASSERT_STATUS(ecs_depth(f->world, entity, f->health, &depth), ECS_ERR_NO_DEFINITION);
}

WORLD_TEST(depth, the_deepest_target_counts)
{
    ecs_entity ore = spawn(f, NULL);
    ecs_entity iron = spawn(f, NULL);
    ecs_entity sword = spawn(f, NULL);
    relate(f, sword, f->needs, ore);
    relate(f, sword, f->needs, iron);
    cr_assert_eq(depth_of(f, sword, f->needs), 1);
    relate(f, iron, f->needs, ore);
    cr_assert_eq(depth_of(f, sword, f->needs), 2);
    delete_entity(f, ore);
    cr_assert_eq(depth_of(f, sword, f->needs), 1);
}

WORLD_TEST(depth, a_subtree_follows_a_move_and_its_rollback)
{
    ecs_entity branch = spawn(f, NULL);
    ecs_entity leaf = spawn_child(f, NULL, branch);
    cr_assert_eq(depth_of(f, leaf, ECS_CHILD_OF), 1);

    ecs_transaction transaction = ecs_begin(f->world);
    relate(f, branch, ECS_CHILD_OF, spawn_child(f, NULL, spawn(f, NULL)));
    cr_assert_eq(depth_of(f, leaf, ECS_CHILD_OF), 3);
    ecs_rollback(f->world, transaction);
    cr_assert_eq(depth_of(f, leaf, ECS_CHILD_OF), 1);
}

WORLD_TEST(depth, a_ladder_of_diamonds_is_not_walked_path_by_path)
{
    ecs_entity bottom = spawn(f, NULL);
    ecs_entity top = bottom;
    for (size_t rung = 0; rung < 100; rung++) {
        ecs_entity above = spawn(f, NULL);
        for (size_t side = 0; side < 2; side++) {
            ecs_entity middle = spawn(f, NULL);
            relate(f, above, f->needs, middle);
            relate(f, middle, f->needs, top);
        }
        top = above;
    }
    cr_assert_eq(depth_of(f, top, f->needs), 200);
    ASSERT_STATUS(ecs_relate(f->world, bottom, f->needs, top, NULL), ECS_ERR_CYCLE);
}
