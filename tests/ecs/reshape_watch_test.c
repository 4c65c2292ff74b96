/* Watches on entities whose tables gain and lose columns in place. */
#include <stdio.h>

#include "ecs/change/columns.h"
#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    ENTITIES = 5,
    CHANGING = 4, /* components, which are C0 and so on */
    PLACES = ENTITIES + 1,
    ABSENT = -1,
    TICKS = 1500,
};

/* A member as the watch has described it. */
typedef struct {
    ecs_entity entity;
    int32_t numbers[CHANGING];
} shown_member;

typedef struct {
    const ecs_world *world;
    ecs_id first;
    const char *terms;
    unsigned shown; /* a bit for each of the changing components that its rows have */
    ecs_watch *watch;
    shown_member members[PLACES];
} follower;

/* Every entity gets every component, and so they share one table. Gives the id of C0. */
static ecs_id populate(fixture *f, size_t entity_count)
{
    ecs_value values[WIDE_TABLE + CHANGING - 1]; /* so that the narrowest is not wide */
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char name[16];
        snprintf(name, sizeof name, "C%zu", i);
        values[i] = (ecs_value){define(f, (ecs_definition){.name = name, FIELDS({"n", ECS_I32})})};
    }
    for (size_t i = 0; i < entity_count; i++)
        ASSERT_OK(ecs_spawn(f->world, &(ecs_spawn_options){NULL, values, COUNT_OF(values)}, NULL));
    return values[0].component;
}

static shown_member look_at(const follower *self, ecs_entity entity)
{
    shown_member seen = {entity};
    for (ecs_id i = 0; i < CHANGING; i++) {
        const int32_t *number = ecs_get(self->world, entity, self->first + i);
        seen.numbers[i] = number && (self->shown >> i & 1) ? *number : ABSENT;
    }
    return seen;
}

static void on_leave(void *context, uint32_t place, ecs_entity entity)
{
    (void)entity;
    ((follower *)context)->members[place] = (shown_member){0};
}

static bool on_row(void *context, uint32_t place, ecs_entity entity, bool is_new)
{
    (void)is_new;
    follower *self = context;
    self->members[place] = look_at(self, entity);
    return true;
}

static bool on_values(void *context, const ecs_definition *component, const uint32_t *places,
                      const void *const *values, size_t count)
{
    follower *self = context;
    for (size_t i = 0; i < count; i++)
        self->members[places[i]].numbers[component->id - self->first] = *(const int32_t *)values[i];
    return true;
}

typedef struct {
    const follower *told;
    size_t unmatched; /* of its members */
    bool agrees;
} comparison;

static bool compare_matches(void *context, const ecs_entity *entities, size_t count)
{
    comparison *result = context;
    for (size_t i = 0; i < count; i++, result->unmatched--) {
        shown_member wanted = look_at(result->told, entities[i]);
        bool is_shown = false;
        for (size_t place = 0; place < PLACES; place++)
            is_shown |= memcmp(&result->told->members[place], &wanted, sizeof wanted) == 0;
        result->agrees &= is_shown;
    }
    return true;
}

/* Updates the watch, and says whether what it has told is what a fresh query finds. */
static bool catch_up(follower *self, ecs_world *world)
{
    ecs_watch_visitor visitor = {on_leave, on_row, on_values, self};
    if (ecs_watch_update(self->watch, NULL, &visitor) != ECS_OK)
        return false;
    comparison result = {self, .agrees = true};
    for (size_t place = 0; place < PLACES; place++)
        result.unmatched += self->members[place].entity != 0;
    return visit_matches(world, self->terms, compare_matches, &result) == ECS_OK && result.agrees &&
           result.unmatched == 0;
}

/* So many edits have the log save the column whole, however few rows it has. Only the last one
 * changes the value. */
static ecs_status edit_often(ecs_world *world, ecs_entity entity, ecs_id component, int32_t number)
{
    void *value = NULL;
    for (size_t i = 0; i <= FEWEST_ROWS_SAVED_WHOLE; i++) {
        ecs_status status = ecs_edit(world, entity, component, &value);
        if (status != ECS_OK)
            return status;
    }
    *(int32_t *)value = number;
    return ECS_OK;
}

WORLD_TEST(reshape_watch, a_column_that_was_saved_whole_may_then_be_dropped)
{
    ecs_id first = populate(f, 1);
    ecs_watch_group *group;
    follower self = {f->world, first, "C0, ?C1", 0x3};
    ASSERT_OK(ecs_watch_group_create(f->world, NULL, &group));
    ASSERT_OK(ecs_watch_create(group, self.terms, &self.watch));
    cr_assert(catch_up(&self, f->world));

    ecs_transaction tick = ecs_begin(f->world);
    ASSERT_OK(edit_often(f->world, 1, first + 1, 7));
    ASSERT_OK(ecs_remove(f->world, 1, first + 1));
    cr_assert(catch_up(&self, f->world));
    cr_assert_eq(self.members[0].numbers[1], ABSENT);
    ASSERT_OK(ecs_commit(f->world, tick));
    ecs_watch_destroy(self.watch);
    ecs_watch_group_destroy(group);
}

static void write_at_random(ecs_world *world, rng *random, ecs_id first)
{
    for (size_t left = rng_below(random, 5); left > 0; left--) {
        ecs_entity entity = 1 + rng_below(random, ENTITIES);
        ecs_id id = first + (ecs_id)rng_below(random, CHANGING);
        int32_t number = (int32_t)rng_below(random, 4);
        ecs_status status;
        if (!ecs_get(world, entity, id) || rng_one_in(random, 6))
            status = ecs_set(world, entity, id, &number);
        else if (rng_one_in(random, 2))
            status = edit_often(world, entity, id, number);
        else
            status = ecs_remove(world, entity, id);
        if (status != ECS_OK)
            ASSERT_OK(status);
    }
}

static void catch_up_all(follower *followers, size_t count, ecs_world *world, uint64_t seed)
{
    for (size_t i = 0; i < count; i++) {
        if (!catch_up(&followers[i], world))
            cr_assert_fail("%s went astray at seed %d", followers[i].terms, (int)seed);
    }
}

WORLD_TEST(reshape_watch, what_a_watch_tells_is_what_a_fresh_query_finds)
{
    ecs_id first = populate(f, ENTITIES);
    follower followers[] = {
        {f->world, first, "C0", 0x1},
        {f->world, first, "C1, !C2", 0x2},
        {f->world, first, "C4, ?C0, ?C3", 0x9},
        {f->world, first, "C2, C2.n > 1", 0x4},
        {f->world, first, "C1, C3, C1.n <= C3.n", 0xa},
    };
    ecs_watch_group *group;
    ASSERT_OK(ecs_watch_group_create(f->world, NULL, &group));
    for (size_t i = 0; i < COUNT_OF(followers); i++)
        ASSERT_OK(ecs_watch_create(group, followers[i].terms, &followers[i].watch));

    for (uint64_t seed = 0; seed < TICKS; seed++) {
        rng random = {seed};
        ecs_transaction tick = ecs_begin(f->world);
        write_at_random(f->world, &random, first);
        ecs_transaction undone = ecs_begin(f->world);
        write_at_random(f->world, &random, first);
        if (rng_one_in(&random, 8))
            catch_up_all(followers, COUNT_OF(followers), f->world, seed);
        ecs_rollback(f->world, undone);
        write_at_random(f->world, &random, first);
        catch_up_all(followers, COUNT_OF(followers), f->world, seed);
        ASSERT_OK(ecs_commit(f->world, tick));
    }
    for (size_t i = 0; i < COUNT_OF(followers); i++)
        ecs_watch_destroy(followers[i].watch);
    ecs_watch_group_destroy(group);
}
