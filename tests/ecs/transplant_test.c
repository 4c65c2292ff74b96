/* Carrying entities to another world under the same handles. */
#include "tests/support/fixture.h"

#define HANDLE(index, version) ((ecs_entity)(version) << 32 | (index))

static bool spawn_there(void *world, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ASSERT_OK(ecs_spawn_as(world, NULL, entities[i]));
    return true;
}

WORLD_TEST(transplant, the_new_world_issues_what_the_old_one_would)
{
    fixture_populate(f);
    ecs_entity doomed[] = {spawn(f, NULL), spawn(f, NULL)};
    ASSERT_OK(ecs_delete_many(f->world, doomed, COUNT_OF(doomed), NULL));
    fixture *other = fixture_create();
    ecs_entities_visit(f->world, spawn_there, other->world);
    ecs_sequence sequence = ecs_sequence_get(f->world);
    cr_assert_eq(sequence.waiting_count, 2);
    ASSERT_OK(ecs_sequence_set(other->world, &sequence));

    cr_assert_eq(ecs_entity_count(other->world), ecs_entity_count(f->world));
    cr_assert(ecs_is_alive(other->world, named(f, "eve")));
    for (int i = 0; i < 4; i++)
        cr_assert_eq(spawn(other, NULL), spawn(f, NULL));
    fixture_destroy(other);
}

WORLD_TEST(transplant, an_index_has_one_entity_and_is_not_issued_again)
{
    delete_entity(f, spawn(f, NULL));
    ASSERT_OK(ecs_spawn_as(f->world, NULL, HANDLE(1, 1)));
    ASSERT_OK(ecs_spawn_as(f->world, NULL, HANDLE(7, 2)));
    cr_assert_eq(ecs_spawn_as(f->world, NULL, HANDLE(7, 2)), ECS_ERR_CONFLICT);
    cr_assert_eq(ecs_spawn_as(f->world, NULL, HANDLE(7, 3)), ECS_ERR_CONFLICT);
    cr_assert_eq(ecs_spawn_as(f->world, NULL, HANDLE(0, 1)), ECS_ERR_INVALID);
    cr_assert_eq(ecs_spawn_as(f->world, NULL, HANDLE(9, 1 << 20)), ECS_ERR_INVALID);
    ecs_transaction open = ecs_begin(f->world);
    cr_assert_eq(ecs_spawn_as(f->world, NULL, 9), ECS_ERR_BUSY);
    ecs_rollback(f->world, open);
    cr_assert_eq(spawn(f, NULL), 8);
}

WORLD_TEST(transplant, a_sequence_that_could_repeat_a_handle_is_refused)
{
    ASSERT_OK(ecs_spawn_as(f->world, NULL, 2));
    const ecs_entity lists[][2] = {
        {HANDLE(1, 1), HANDLE(1, 2)},
        {HANDLE(1, 1), HANDLE(2, 1)},
        {HANDLE(1, 1), HANDLE(3, 0)},
        {HANDLE(1, 1), HANDLE(6, 1)},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        cr_assert_neq(ecs_sequence_set(f->world, &(ecs_sequence){5, 0, lists[i], 2}), ECS_OK);
    cr_assert_eq(ecs_sequence_set(f->world, &(ecs_sequence){5, 6}), ECS_ERR_INVALID);
    ASSERT_OK(ecs_sequence_set(f->world, &(ecs_sequence){1}));
    cr_assert_eq(spawn(f, NULL), 3);
}
