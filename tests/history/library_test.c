/* The calls of libecs that history rests on. */
#include "ecs/base/buffer.h"
#include "tests/protocol/support/text.h"
#include "tests/support/fixture.h"

static void describe(void *text, const ecs_deletion *deletion)
{
    buffer_append_text(text, deletion->name);
    if (deletion->through)
        buffer_append_text(text, format(" %s %d", deletion->relation, (int)deletion->through));
    buffer_append_byte(text, ';');
}

WORLD_TEST(library, deletions_are_those_of_the_open_transaction_that_stand)
{
    ecs_entity ship = spawn(f, "ship");
    ecs_entity pilot = spawn_child(f, "pilot", ship);
    relate(f, spawn(f, "dog"), f->follows, pilot);
    ecs_entity spared = spawn(f, "spared");

    ecs_transaction tick = ecs_begin(f->world);
    ecs_transaction attempt = ecs_begin(f->world);
    delete_entity(f, spared);
    cr_assert_eq(ecs_deletion_count(f->world), 1);
    ecs_rollback(f->world, attempt);
    delete_entity(f, ship);
    delete_entity(f, spawn(f, "brief"));
    cr_assert_eq(ecs_deletion_count(f->world), 4);
    ecs_buffer text = {0};
    ecs_deletions_visit(f->world, describe, &text);
    cr_assert_str_eq(text_take(&text), "dog Follows 2;pilot ChildOf 1;ship;brief;");
    ASSERT_OK(ecs_commit(f->world, tick));
    cr_assert_eq(ecs_deletion_count(f->world), 0);
}

static ecs_entity replace(ecs_world *world, ecs_entity entity)
{
    ASSERT_OK(ecs_delete(world, entity, NULL));
    ASSERT_OK(ecs_spawn(world, NULL, &entity));
    return entity;
}

WORLD_TEST(library, skipped_indexes_stay_retired_when_saved)
{
    ecs_entity old = spawn(f, NULL);
    delete_entity(f, spawn(f, NULL));
    ecs_id_space *ids = ecs_world_id_space(f->world);
    ecs_id_space_skip(ids, 10);
    ecs_id_space_skip(ids, 3);
    cr_assert_eq(ecs_id_space_last_index(ids), 10);

    ecs_transaction attempt = ecs_begin(f->world);
    cr_assert_eq(replace(f->world, old), 11);
    ecs_rollback(f->world, attempt);

    ecs_world *copy = reloaded(f->world, NULL);
    cr_assert_eq(replace(copy, old), 11);
    cr_assert_eq(replace(copy, 11), 11 + ((ecs_entity)1 << 32));
    ecs_world_destroy(copy);
}

Test(library, an_adopted_id_space_is_saved_and_freed_with_its_world)
{
    ecs_world_options options = {0};
    ASSERT_OK(ecs_id_space_create(NULL, &options.id_space));
    ecs_id_space_skip(options.id_space, 5);
    ecs_world *world;
    ASSERT_OK(ecs_world_create(&options, &world));
    ecs_world_adopt_id_space(world);
    ecs_world *copy = reloaded(world, NULL);
    cr_assert_eq(ecs_id_space_last_index(ecs_world_id_space(copy)), 5);
    ecs_world_destroy(copy);
    ecs_world_destroy(world);
}
