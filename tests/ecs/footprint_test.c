/* A world gives back the memory of what it no longer holds, and keeps the rest intact. */
#include <stdio.h>

#include "tests/support/fixture.h"

enum {
    TAGS = 11,
    CROWD = 20000,
};

WORLD_TEST(footprint, churn_does_not_grow_the_world)
{
    size_t settled = 0;
    for (size_t round = 0; round < 200; round++) {
        if (round == 20)
            settled = f->heap->bytes;
        fixture_populate(f);
        ecs_id passing = define(f, (ecs_definition){.name = "Passing"});
        ASSERT_OK(ecs_set(f->world, named(f, "bob"), passing, NULL));
        ASSERT_OK(ecs_undefine(f->world, passing, NULL));
        ASSERT_OK(ecs_world_reset(f->world));
    }
    cr_assert_leq(f->heap->bytes, settled);
}

WORLD_TEST(footprint, the_archetypes_that_an_entity_passed_through_are_dropped)
{
    fixture_populate(f);
    ecs_entity bob = named(f, "bob");
    ecs_id tags[TAGS];
    for (int i = 0; i < TAGS; i++) {
        char name[16];
        snprintf(name, sizeof name, "Tag%d", i);
        tags[i] = define(f, (ecs_definition){.name = name});
    }
    uint64_t digest = ecs_world_digest(f->world);

    /* A Gray code: every combination of the tags, one flip at a time. */
    for (unsigned step = 1; step < 1U << TAGS; step++) {
        ecs_id tag = tags[__builtin_ctz(step)];
        ASSERT_OK(ecs_get(f->world, bob, tag) ? ecs_remove(f->world, bob, tag)
                                              : ecs_set(f->world, bob, tag, NULL));
    }
    ASSERT_OK(ecs_remove_many(f->world, bob, tags, TAGS));
    cr_assert_eq(ecs_world_digest(f->world), digest);
    cr_assert_lt(f->heap->blocks, 1U << TAGS, "most of the archetypes were kept");
}

WORLD_TEST(footprint, rows_and_edges_shrink_around_the_few_that_remain)
{
    ecs_entity hub = spawn(f, NULL);
    ecs_entity crowd[CROWD];
    for (int32_t i = 0; i < CROWD; i++)
        crowd[i] = spawn(f, NULL);
    size_t bare = f->heap->bytes;
    for (int32_t i = 0; i < CROWD; i++) {
        set_health(f, crowd[i], i);
        ASSERT_OK(ecs_relate(f->world, hub, f->likes, crowd[i], &i));
    }
    for (size_t i = 0; i < CROWD - 1; i++) {
        ASSERT_OK(ecs_remove(f->world, crowd[i], f->health));
        ASSERT_OK(ecs_unrelate(f->world, hub, f->likes, crowd[i]));
    }
    ecs_entity last = crowd[CROWD - 1];
    cr_assert_eq(health_of(f, last), CROWD - 1);
    cr_assert_eq(number_in(ecs_edge_get(f->world, hub, f->likes, last)), CROWD - 1);

    ASSERT_OK(ecs_unrelate_all(f->world, hub, f->likes));
    cr_assert_lt(f->heap->bytes, bare + bare / 10);
}

WORLD_TEST(footprint, changing_one_field_does_not_copy_the_text_in_another)
{
    typedef struct {
        const char *text;
        int32_t size;
    } sized_label;

    define(f, (ecs_definition){.name = "Label",
                               FIELDS({"text", ECS_STRING, 0}, {"size", ECS_I32, 0})});
    ecs_entity entity = spawn(f, NULL);
    ASSERT_OK(ecs_set(f->world, entity, f->label, &(sized_label){"long", 1}));

    sized_label edited = *(const sized_label *)ecs_get(f->world, entity, f->label);
    edited.size = 2;
    ASSERT_OK(ecs_set(f->world, entity, f->label, &edited));
    cr_assert_eq(text_in(ecs_get(f->world, entity, f->label)), edited.text);
    cr_assert_str_eq(edited.text, "long");
}

WORLD_TEST(footprint, spare_room_is_never_much_over_half_of_what_entities_need)
{
    enum {
        MOST_BYTES_EACH = 124, /* a record and a row take 77 */
        ALLOWANCE = 1000,
    };
    size_t empty = f->heap->bytes;
    for (size_t count = 1; count <= CROWD; count++) {
        spawn(f, NULL);
        if (f->heap->bytes - empty > ALLOWANCE + count * MOST_BYTES_EACH)
            cr_assert_fail("%zu entities take %zu bytes", count, f->heap->bytes - empty);
    }
}

WORLD_TEST(footprint, a_tidied_world_holds_little_more_than_its_entities)
{
    enum {
        ENTITIES = 1000,
        MOST_BYTES_EACH = 80 + sizeof(position), /* a record, a row and the value */
    };
    size_t empty = f->heap->bytes;
    ecs_transaction transaction = ecs_begin(f->world);
    for (size_t i = 0; i < ENTITIES; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), f->position, &(position){(float)i, 0}));
    size_t busy = f->heap->bytes;
    ecs_world_tidy(f->world);
    cr_assert_eq(f->heap->bytes, busy, "a transaction may yet need what it holds");
    ASSERT_OK(ecs_commit(f->world, transaction));

    fingerprint before = fingerprint_of(f->world);
    ecs_world_tidy(f->world);
    cr_assert_leq(f->heap->bytes - empty, (size_t)ENTITIES * MOST_BYTES_EACH);
    assert_fingerprint(f->world, before);
}

/* One whose entities had to be found by hashing would hold the buckets too. */
WORLD_TEST(footprint, a_loaded_world_of_several_tables_is_no_larger_than_it_was)
{
    for (size_t i = 0; i < 1000; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), i % 3 ? f->position : f->health, NULL));
    ecs_world_tidy(f->world);
    size_t original = f->heap->bytes;
    ecs_world *copy = reloaded(f->world, &(ecs_world_options){.allocator = &f->heap->allocator});
    ecs_world_tidy(copy);
    cr_assert_leq(f->heap->bytes - original, original);
    ecs_world_destroy(copy);
}
