/* A world that is saved and loaded between transactions goes on exactly as one that is not: it
 * iterates, and reports changes and rows, in the same order. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ecs/base/buffer.h"
#include "ecs/base/hash.h"
#include "tests/query/ask.h"
#include "tests/query/model/upheaval.h"

static const char *const queries[] = {
    "",
    "Position, ?Health",
    "!Frozen, ?Label",
    "Likes",
    "Near, ?Married",
    "OwnedBy",
    "Likes(*, $this)",
    "* -> (?Position, ?*)",
    "Likes($x), Health($x)",
    "Needs+(extra0) || ChildOf+(extra1) || Commands",
    "up(ChildOf, Position), depth(ChildOf) > 0",
};

typedef struct {
    upheaval chaos;
    ecs_buffer story; /* of the latest transaction */
    ecs_query *query;
} twin;

static void tell(twin *self, const char *what, uint64_t one, uint64_t other)
{
    char line[ECS_MAX_NAME + 64];
    snprintf(line, sizeof line, "%s %" PRIu64 " %" PRIu64 "\n", what, one, other);
    buffer_append_text(&self->story, line);
}

static void tell_change(void *context, const ecs_change *change)
{
    tell(context, "change", change->kind, change->target_deleted);
    tell(context, change->definition ? change->definition->name : "life", change->entity,
         change->target);
}

static void tell_component(void *context, const ecs_definition *component, const void *value)
{
    (void)value;
    tell(context, component->name, component->id, 0);
}

static void tell_edge(void *context, const ecs_definition *type, ecs_entity other,
                      const void *value)
{
    (void)value;
    tell(context, type->name, type->id, other);
}

static void tell_match(void *context, ecs_entity target)
{
    tell(context, "match", target, 0);
}

static void tell_end(void *context)
{
    tell(context, "end", 0, 0);
}

static bool tell_rows(void *context, const ecs_entity *entities, size_t count)
{
    twin *self = context;
    ecs_row_visitor visitor = {tell_component, tell_edge, self, tell_edge, tell_match, tell_end};
    for (size_t i = 0; i < count; i++) {
        tell(self, "row", entities[i], 0);
        ecs_query_row(self->query, entities[i], &visitor);
    }
    return true;
}

static void tell_queries(twin *self, ecs_world *world)
{
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        tell(self, queries[i], 0, 0);
        ASSERT_OK(ecs_query_create(world, queries[i], &self->query));
        ASSERT_OK(ecs_query_each(
            self->query, &(ecs_query_options){.strictness = ECS_REQUIRE_NOTHING}, tell_rows, self));
        ecs_query_destroy(self->query);
    }
}

static void transact(twin *self)
{
    scene *stage = self->chaos.stage;
    ecs_world *world = stage->f->world;
    self->story.size = 0;
    ecs_transaction transaction = ecs_begin(world);
    for (int left = 1 + scene_below(stage, 4); left > 0; left--)
        upheaval_write(&self->chaos);
    ASSERT_OK(ecs_changes_visit(world, tell_change, self));
    tell_queries(self, world);
    if (scene_below(stage, 10) == 0)
        ecs_rollback(world, transaction);
    else
        ASSERT_OK(ecs_commit(world, transaction));
    tell_queries(self, world);
    fingerprint seen = fingerprint_of(world);
    tell(self, "fingerprint", seen.order, seen.next_handle);
    buffer_append_byte(&self->story, '\0');
}

static void assert_same_story(const twin *twins, uint64_t seed, int transaction)
{
    const char *one = twins[0].story.data;
    const char *other = twins[1].story.data;
    size_t same = 0;
    while (one[same] && one[same] == other[same])
        same++;
    size_t shown = same - size_min(same, 200);
    if (one[same] != other[same])
        cr_assert_fail("seed %" PRIu64 ", transaction %d:\n%.300s\n\nbut once loaded:\n%.300s",
                       seed, transaction, one + shown, other + shown);
}

static void compare_twins(uint64_t seed, int size, int transactions)
{
    twin *twins = calloc(2, sizeof *twins);
    cr_assert_not_null(twins);
    for (size_t i = 0; i < 2; i++)
        upheaval_begin(&twins[i].chaos, scene_create(seed, size));
    rng random = {seed};
    for (int done = 0; done < transactions; done++) {
        fixture *f = twins[1].chaos.stage->f;
        if (rng_one_in(&random, 3)) {
            ecs_world *loaded =
                reloaded(f->world, &(ecs_world_options){.allocator = &f->heap->allocator});
            ecs_world_destroy(f->world);
            f->world = loaded;
        }
        transact(&twins[0]);
        transact(&twins[1]);
        assert_same_story(twins, seed, done);
    }
    for (size_t i = 0; i < 2; i++) {
        ecs_buffer_clear(&twins[i].story);
        scene_destroy(twins[i].chaos.stage);
    }
    free(twins);
}

Test(a_loaded_world_keeps_every_order, when_small)
{
    for (uint64_t seed = 0; seed < times_rounds(20); seed++)
        compare_twins(seed, 3 + (int)(seed % 12), 40);
}

Test(a_loaded_world_keeps_every_order, when_a_list_that_was_once_long_is_emptied)
{
    compare_twins(1855, 10, 30);
}

Test(a_loaded_world_keeps_every_order, when_its_columns_are_saved_whole)
{
    for (uint64_t seed = 0; seed < times_rounds(2); seed++)
        compare_twins(seed, 120, 30);
}

static bool fold_order(void *order, const ecs_scalar *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)order = hash_mix(*(uint64_t *)order + values[i].entity);
    return true;
}

static uint64_t order_of_pairs(ecs_world *world, const char *terms)
{
    uint64_t order = 0;
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(world, &QUERY(terms, SELECT("$this", "$x")), &query));
    ASSERT_OK(ecs_query_select(query, NULL, fold_order, &order));
    ecs_query_destroy(query);
    cr_assert_neq(order, 0, "%s", terms);
    return order;
}

/* An entity with Health takes each combination of some tags in turn. */
static void leave_empty_tables(fixture *f)
{
    ecs_id tags[7];
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        tags[i] = define(f, (ecs_definition){ECS_COMPONENT, (char[]){'T', (char)('a' + i), '\0'}});
    ecs_entity wanderer = spawn(f, NULL);
    set_health(f, wanderer, 0);
    for (unsigned taken = 1; taken < 1U << COUNT_OF(tags); taken++) {
        ecs_id tag = tags[__builtin_ctz(taken)];
        ASSERT_OK(ecs_get(f->world, wanderer, tag) ? ecs_remove(f->world, wanderer, tag)
                                                   : ecs_set(f->world, wanderer, tag, NULL));
    }
    delete_entity(f, wanderer);
}

/* What each has cost decides which of them takes a row, and empty tables are not saved. */
WORLD_TEST(a_loaded_world_keeps_every_order, when_a_step_and_its_rival_share_the_rows)
{
    static const char terms[] = "ChildOf($p), ChildOf($x, $p), Health($x).hp == Health.hp + 1";
    leave_empty_tables(f);
    ecs_entity parents[] = {spawn(f, NULL), spawn(f, NULL)};
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < 70; i++)
            set_health(f, spawn_child(f, NULL, parents[i % 2]), i / 2);
        ecs_world *loaded = reloaded(f->world, NULL);
        cr_assert_eq(order_of_pairs(loaded, terms), order_of_pairs(f->world, terms), "%d", round);
        ecs_world_destroy(loaded);
    }
}
