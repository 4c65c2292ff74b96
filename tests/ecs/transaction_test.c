/* Commits, rollbacks and nesting. */
#include "tests/support/fixture.h"

static void write_everything(fixture *f)
{
    ecs_entity bob = named(f, "bob");
    set_label(f, named(f, "ship"), "Nautilus");
    set_label(f, bob, "new");
    ASSERT_OK(ecs_remove(f->world, bob, f->health));
    relate(f, spawn_child(f, "extra", bob), f->married, bob);
    define(f, (ecs_definition){.name = "Health", FIELDS({"hp", ECS_I32, 0}, {"most", ECS_F64, 0})});
    ASSERT_OK(ecs_undefine(f->world, f->likes, NULL));
    define(f, (ecs_definition){.name = "Likes"});
    delete_entity(f, named(f, "ship"));
    spawn(f, "ship");
    ASSERT_OK(ecs_world_reset(f->world));
}

WORLD_TEST(transaction, a_rollback_restores_the_world_exactly_and_needs_no_memory)
{
    fixture_populate(f);
    fingerprint before = fingerprint_of(f->world);
    ecs_transaction transaction = ecs_begin(f->world);
    write_everything(f);
    cr_assert(ecs_has_written(f->world, transaction));

    heap_fail_after(f->heap, 0);
    ecs_rollback(f->world, transaction);
    heap_recover(f->heap);
    assert_fingerprint(f->world, before);
}

WORLD_TEST(transaction, an_inner_rollback_leaves_the_outer_writes)
{
    ecs_entity entity = spawn(f, NULL);
    ecs_transaction outer = ecs_begin(f->world);
    set_health(f, entity, 1);
    ecs_transaction inner = ecs_begin(f->world);
    cr_assert_not(ecs_has_written(f->world, inner));
    set_health(f, entity, 2);
    ecs_rollback(f->world, inner);
    ASSERT_OK(ecs_commit(f->world, outer));
    cr_assert_eq(health_of(f, entity), 1);
}

WORLD_TEST(transaction, an_outer_rollback_takes_back_an_inner_commit)
{
    ecs_transaction outer = ecs_begin(f->world);
    ecs_transaction inner = ecs_begin(f->world);
    ecs_entity entity = spawn(f, "brief");
    ASSERT_OK(ecs_commit(f->world, inner));
    ecs_rollback(f->world, outer);
    cr_assert_not(ecs_is_alive(f->world, entity));
    cr_assert_eq(spawn(f, "brief"), entity);
}

WORLD_TEST(transaction, writing_what_is_there_is_not_a_write)
{
    fixture_populate(f);
    ecs_entity bob = named(f, "bob");
    ecs_transaction transaction = ecs_begin(f->world);
    set_health(f, bob, 20);
    set_label(f, named(f, "ship"), "Argo");
    relate(f, named(f, "eve"), f->married, bob);
    ASSERT_OK(ecs_relate(f->world, bob, f->likes, named(f, "eve"), &(int32_t){5}));
    ASSERT_OK(ecs_remove(f->world, bob, f->frozen));
    ASSERT_OK(ecs_unrelate_all(f->world, bob, f->near));
    ASSERT_OK(ecs_delete_many(f->world, NULL, 0, NULL));
    ASSERT_OK(ecs_property_set(f->world, "weather", "fair"));
    ASSERT_OK(ecs_property_set(f->world, "absent", NULL));
    cr_assert_not(ecs_has_written(f->world, transaction));
    ASSERT_OK(ecs_commit(f->world, transaction));
}

Test(transaction, a_world_destroyed_in_the_middle_of_one_leaks_nothing)
{
    fixture *f = fixture_create();
    fixture_populate(f);
    ecs_begin(f->world);
    ecs_begin(f->world);
    write_everything(f);
    ecs_defer_begin(f->world);
    set_label(f, spawn(f, "queued"), "never applied");
    fixture_destroy(f);
}
