/* Saving and loading worlds and their changes, whole and damaged. */
#include <stdlib.h>
#include <string.h>

#include "ecs/base/hash.h"
#include "tests/support/fixture.h"

enum {
    MOST_CHILDREN = 22,
};

typedef void (*damage_reader)(fixture *f, char *bytes, size_t size);

static ecs_buffer saved_world(fixture *f)
{
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_world_save(f->world, &saved));
    return saved;
}

/* Commits a change of every kind to a populated world. */
static ecs_buffer saved_changes(fixture *f)
{
    ecs_transaction transaction = ecs_begin(f->world);
    ecs_entity bob = named(f, "bob");
    set_label(f, spawn_child(f, "baby", bob), "new");
    set_health(f, bob, 21);
    ASSERT_OK(ecs_remove(f->world, named(f, "eve"), f->health));
    ASSERT_OK(ecs_relate(f->world, bob, f->owns, named(f, "ship"), &(const char *){"sold"}));
    delete_entity(f, named(f, "pilot"));
    define(f, (ecs_definition){.name = "Health", FIELDS({"hp", ECS_I32, 0}, {"most", ECS_I64, 0})});
    define(f, (ecs_definition){.kind = ECS_RELATION, .name = "Before", .inverse = "After"});
    ASSERT_OK(ecs_undefine(f->world, f->near, NULL));
    ASSERT_OK(ecs_property_set(f->world, "weather", "foul"));

    ecs_buffer saved = {0};
    ASSERT_OK(ecs_changes_save(f->world, &saved));
    ASSERT_OK(ecs_commit(f->world, transaction));
    return saved;
}

/* Reads from a block of just the right size, so that an overrun is caught. */
static void read_copy(fixture *f, const char *bytes, size_t size, damage_reader read)
{
    char *copy = malloc(size);
    cr_assert_not_null(copy);
    read(f, memcpy(copy, bytes, size), size);
    free(copy);
}

/* Tries every truncation and every single flipped bit, and frees the bytes. */
static void read_all_damage(fixture *f, ecs_buffer saved, damage_reader read)
{
    for (size_t size = 1; size < saved.size; size++)
        read_copy(f, saved.data, size, read);
    for (size_t bit = 0; bit < saved.size * 8; bit++) {
        uint8_t *byte = (uint8_t *)&saved.data[bit / 8];
        *byte ^= 1U << bit % 8;
        read_copy(f, saved.data, saved.size, read);
        *byte ^= 1U << bit % 8;
    }
    ecs_buffer_clear(&saved);
}

static void refuse_world(fixture *f, char *bytes, size_t size)
{
    ecs_world *loaded;
    ecs_error error = {0};
    ecs_world_options options = {.allocator = &f->heap->allocator};
    ASSERT_STATUS(ecs_world_load(&options, bytes, size, &loaded, &error), ECS_ERR_CORRUPT);
    cr_assert_str_not_empty(error.message);
}

/* Damage to a value cannot be noticed without the checksum, but what loads must be fit to use. */
static void load_with_mended_checksum(fixture *f, char *bytes, size_t size)
{
    uint64_t checksum;
    if (size > sizeof checksum) {
        checksum = hash_bytes(bytes, size - sizeof checksum, 0);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
    ecs_world *loaded;
    ecs_world_options options = {.allocator = &f->heap->allocator};
    ecs_status status = ecs_world_load(&options, bytes, size, &loaded, NULL);
    if (status != ECS_OK) {
        cr_assert(status == ECS_ERR_CORRUPT || status == ECS_ERR_INVALID);
        return;
    }
    for (size_t i = 0; i < 3; i++)
        ASSERT_OK(ecs_spawn(loaded, NULL, NULL));
    ASSERT_OK(ecs_world_reset(loaded));
    assert_valid(loaded);
    ecs_world_destroy(loaded);
}

/* Changes carry no checksum, so some damage gets through. It must not be unsafe. */
static void apply_to_a_copy(fixture *f, char *bytes, size_t size)
{
    ecs_world *copy = reloaded(f->world, &(ecs_world_options){.allocator = &f->heap->allocator});
    ecs_status status = ecs_changes_apply(copy, bytes, size);
    if (status == ECS_OK) {
        ASSERT_OK(ecs_world_reset(copy));
    } else {
        ASSERT_STATUS(status, ECS_ERR_CORRUPT);
        assert_fingerprint(copy, fingerprint_of(f->world));
    }
    ecs_world_destroy(copy);
}

static void fail_the_test(ecs_world *world, const ecs_change *change, void *context)
{
    (void)world;
    (void)context;
    cr_assert_fail("a hook ran for %s", change->definition->name);
}

WORLD_TEST(save, a_loaded_world_is_the_same_and_saves_the_same_bytes)
{
    fixture_populate(f);
    fingerprint before = fingerprint_of(f->world);
    ecs_buffer first = saved_world(f);
    ecs_world *original = f->world;
    f->world = reloaded(original, NULL);
    ecs_world_destroy(original);
    assert_fingerprint(f->world, before);

    ecs_buffer second = saved_world(f);
    cr_assert_eq(first.size, second.size);
    cr_assert_arr_eq(first.data, second.data, first.size);
    ecs_buffer_clear(&first);
    ecs_buffer_clear(&second);
}

static void assert_same_children(ecs_world *world, ecs_entity parent, const ecs_entity *expected,
                                 size_t count)
{
    ecs_entity found[MOST_CHILDREN];
    cr_assert_eq(ecs_sources(world, parent, ECS_CHILD_OF, found, MOST_CHILDREN), count);
    cr_assert_arr_eq(found, expected, count * sizeof *found);
}

/* The last child fills each gap, and among the first few it is not told of that. */
WORLD_TEST(save, children_who_have_filled_gaps_keep_their_order)
{
    ecs_entity parents[] = {spawn(f, NULL), spawn(f, NULL)};
    for (size_t size = 2; size <= MOST_CHILDREN; size++) {
        ecs_entity children[MOST_CHILDREN];
        for (size_t i = 0; i < size; i++)
            children[i] = spawn_child(f, NULL, parents[0]);
        for (size_t left = size; left > 0; left--) {
            size_t gap = size % left;
            ecs_transaction transaction = ecs_begin(f->world);
            delete_entity(f, children[gap]);
            relate(f, left > 1 ? children[(gap + 1) % left] : spawn(f, NULL), ECS_CHILD_OF,
                   parents[1]);
            ecs_rollback(f->world, transaction);
            assert_same_children(f->world, parents[0], children, left);

            relate(f, children[gap], ECS_CHILD_OF, parents[1]);
            children[gap] = children[left - 1];
            ecs_world *copy = reloaded(f->world, NULL);
            assert_same_children(copy, parents[0], children, left - 1);
            ecs_world_destroy(copy);
        }
    }
}

WORLD_TEST(save, a_save_that_does_not_fit_appends_nothing)
{
    fixture_populate(f);
    ecs_buffer saved = saved_world(f);
    size_t size = saved.size;
    saved.limit = 2 * size - 1;
    cr_assert_neq(ecs_world_save(f->world, &saved), ECS_OK);
    cr_assert_eq(saved.size, size);

    saved.limit++;
    ASSERT_OK(ecs_world_save(f->world, &saved));
    cr_assert_arr_eq(saved.data, saved.data + size, size);
    ecs_buffer_clear(&saved);
}

WORLD_TEST(save, an_open_transaction_is_in_the_way)
{
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_STATUS(ecs_world_save(f->world, &(ecs_buffer){0}), ECS_ERR_BUSY);
    ASSERT_STATUS(ecs_changes_apply(f->world, "x", 1), ECS_ERR_BUSY);
    ecs_rollback(f->world, transaction);
}

WORLD_TEST(save, a_lowered_limit_on_entities_stops_spawning_but_not_loading)
{
    fixture_populate(f);
    ecs_buffer saved = saved_world(f);
    ecs_world *loaded;
    ecs_world_options options = {.max_entities = 4};
    ASSERT_OK(ecs_world_load(&options, saved.data, saved.size, &loaded, NULL));
    cr_assert_eq(ecs_world_digest(loaded), ecs_world_digest(f->world));
    ASSERT_STATUS(ecs_spawn(loaded, NULL, NULL), ECS_ERR_LIMIT);
    ecs_world_destroy(loaded);
    ecs_buffer_clear(&saved);
}

WORLD_TEST(save, a_damaged_world_is_refused)
{
    fixture_populate(f);
    refuse_world(f, NULL, 0);
    read_all_damage(f, saved_world(f), refuse_world);
}

WORLD_TEST(save, damage_that_passes_the_checksum_never_gives_a_broken_world)
{
    fixture_populate(f);
    read_all_damage(f, saved_world(f), load_with_mended_checksum);
}

WORLD_TEST(save, changes_bring_a_replica_level_without_running_hooks)
{
    fixture *replica = fixture_create();
    fixture_populate(replica);
    fixture_populate(f);
    ASSERT_OK(ecs_hooks_set(replica->world, f->label, &(ecs_hooks){.on_add = fail_the_test}));

    ecs_buffer saved = saved_changes(f);
    ASSERT_OK(ecs_changes_apply(replica->world, saved.data, saved.size));
    cr_assert_eq(ecs_world_digest(replica->world), ecs_world_digest(f->world));
    cr_assert_eq(peek_next_handle(replica->world), peek_next_handle(f->world));
    ecs_buffer_clear(&saved);
    fixture_destroy(replica);
}

WORLD_TEST(save, repeating_the_deletion_of_a_definition_deletes_no_former_holder)
{
    ecs_id binds =
        define(f, (ecs_definition){.kind = ECS_RELATION, .name = "Binds", .on_delete = ECS_DELETE});
    ecs_entity survivor = spawn(f, NULL);
    ecs_entity target = spawn(f, NULL);
    relate(f, survivor, binds, target);
    ecs_world *replica = reloaded(f->world, NULL);

    /* The edge's removal is not saved, as the later death of its target implies it. */
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_OK(ecs_unrelate(f->world, survivor, binds, target));
    ASSERT_OK(ecs_undefine(f->world, binds, NULL));
    delete_entity(f, target);
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_changes_save(f->world, &saved));
    ASSERT_OK(ecs_commit(f->world, transaction));

    ASSERT_OK(ecs_changes_apply(replica, saved.data, saved.size));
    cr_assert(ecs_is_alive(replica, survivor));
    cr_assert_eq(ecs_world_digest(replica), ecs_world_digest(f->world));
    ecs_buffer_clear(&saved);
    ecs_world_destroy(replica);
}

WORLD_TEST(save, no_net_change_saves_nothing)
{
    fixture_populate(f);
    ecs_transaction transaction = ecs_begin(f->world);
    set_health(f, named(f, "bob"), 1);
    set_health(f, named(f, "bob"), 20);
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_changes_save(f->world, &saved));
    cr_assert_eq(saved.size, 0);
    ecs_buffer_clear(&saved);
    ecs_rollback(f->world, transaction);
}

WORLD_TEST(save, damaged_changes_are_read_safely_and_if_refused_change_nothing)
{
    fixture *origin = fixture_create();
    fixture_populate(origin);
    fixture_populate(f);
    read_all_damage(f, saved_changes(origin), apply_to_a_copy);
    fixture_destroy(origin);
}

WORLD_TEST(save, changes_for_another_state_are_refused_and_change_nothing)
{
    fixture_populate(f);
    ecs_buffer saved = saved_changes(f);
    fingerprint before = fingerprint_of(f->world);
    ASSERT_STATUS(ecs_changes_apply(f->world, saved.data, saved.size), ECS_ERR_CORRUPT);
    assert_fingerprint(f->world, before);
    ecs_buffer_clear(&saved);
}

WORLD_TEST(save, the_digest_notices_every_kind_of_difference)
{
    uint64_t digests[9];
    size_t count = 0;
    fixture_populate(f);
    ecs_entity bob = named(f, "bob");
    ecs_entity eve = named(f, "eve");
    digests[count++] = ecs_world_digest(f->world);
    set_health(f, bob, 30);
    set_health(f, eve, 20);
    digests[count++] = ecs_world_digest(f->world);
    set_label(f, named(f, "ship"), "Argos");
    digests[count++] = ecs_world_digest(f->world);
    ASSERT_OK(ecs_relate(f->world, bob, f->likes, eve, &(int32_t){6}));
    digests[count++] = ecs_world_digest(f->world);
    ASSERT_OK(ecs_unrelate(f->world, eve, f->needs, bob));
    relate(f, bob, f->needs, eve);
    digests[count++] = ecs_world_digest(f->world);
    ASSERT_OK(ecs_set(f->world, bob, f->frozen, NULL));
    digests[count++] = ecs_world_digest(f->world);
    spawn(f, NULL);
    digests[count++] = ecs_world_digest(f->world);
    define(f, (ecs_definition){.name = "Unused"});
    digests[count++] = ecs_world_digest(f->world);
    ASSERT_OK(ecs_property_set(f->world, "weather", "foul"));
    digests[count++] = ecs_world_digest(f->world);

    for (size_t i = 1; i < count; i++)
        cr_assert_neq(digests[i], digests[i - 1], "difference %zu", i);
}
