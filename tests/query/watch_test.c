/* What a watch tells its visitor when every entity changes, and what that costs. */
#include "tests/query/ask.h"

enum {
    CROWD = 100,
    CHAIN = 4000,
    STEPS_PER_LINK = 100,
};

typedef struct {
    size_t left;
    size_t rows;
    size_t values;
} tally;

static void on_leave(void *context, uint32_t place, ecs_entity entity)
{
    (void)place, (void)entity;
    ((tally *)context)->left++;
}

static bool on_row(void *context, uint32_t place, ecs_entity entity, bool is_new)
{
    (void)place, (void)entity, (void)is_new;
    ((tally *)context)->rows++;
    return true;
}

static bool on_values(void *context, const ecs_definition *component, const uint32_t *places,
                      const void *const *values, size_t count)
{
    (void)component, (void)places, (void)values;
    ((tally *)context)->values += count;
    return true;
}

static tally update(ecs_watch *watch)
{
    tally told = {0};
    ASSERT_OK(
        ecs_watch_update(watch, NULL, &(ecs_watch_visitor){on_leave, on_row, on_values, &told}));
    return told;
}

static tally tally_a_move(const char *terms)
{
    fixture *f = fixture_create();
    for (int i = 0; i < CROWD; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), f->position, &(position){(float)i, 0}));
    ecs_watch_group *group;
    ecs_watch *watch;
    ASSERT_OK(ecs_watch_group_create(f->world, NULL, &group));
    ASSERT_OK(ecs_watch_create(group, terms, &watch));
    update(watch);

    ecs_transaction tick = ecs_begin(f->world);
    assert_count(f, QUERY("", SET({"Position.x", "Position.x + 1"})), NULL, CROWD);
    tally told = update(watch);
    ASSERT_OK(ecs_commit(f->world, tick));
    ecs_watch_destroy(watch);
    ecs_watch_group_destroy(group);
    fixture_destroy(f);
    return told;
}

Test(watch, a_row_is_built_again_only_if_a_comparison_decides_what_it_shows)
{
    static const struct {
        const char *terms;
        tally expected;
    } cases[] = {
        {"Position, Position.x < 50", {1, 0, 49}},
        {"Position, Frozen || Position.x < 50", {1, 0, 49}},
        {"Position, has(Frozen) || Position.y > 0 || Position.x < 50", {1, 0, 49}},
        {"Frozen || (Position, Position.x < 50)", {1, 49, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tally told = tally_a_move(cases[i].terms);
        cr_expect(memcmp(&told, &cases[i].expected, sizeof told) == 0,
                  "%s: %zu left, with %zu rows and %zu values", cases[i].terms, told.left,
                  told.rows, told.values);
    }
}

typedef void (*link_change)(fixture *f, ecs_entity link);

static void wound(fixture *f, ecs_entity link)
{
    set_health(f, link, -1);
}

static void lose_health(fixture *f, ecs_entity link)
{
    ASSERT_OK(ecs_remove(f->world, link, f->health));
}

static void skip_parent(fixture *f, ecs_entity link)
{
    relate(f, link, ECS_CHILD_OF, link - 2);
}

static void grow_leaf(fixture *f, ecs_entity link)
{
    set_health(f, spawn_child(f, NULL, link), 0);
}

/* Changes every `stride`th link in one tick. */
static void follow_a_chain(link_change change, ecs_entity stride)
{
    static const char *const queries[] = {
        "up(ChildOf, Label)",
        "up(ChildOf, Frozen)",
        "up(ChildOf, Health).hp < 0",
        "Health.hp < 0, up(ChildOf, Label).text == 'top'",
        "Health.hp <= 0, ChildOf+(root)",
        "Health, !ChildOf+(root)",
        "Health.hp <= 0, ChildOf+(leaf, $this)",
        "Health.hp <= 0, has(ChildOf+($x), Label($x))",
        "Health.hp <= 0, !(ChildOf+($x), Health($x).hp > 0)",
        "Health.hp <= 0, !(ChildOf+($x, $this), Health($x).hp > 0)",
        "Health.hp <= 0, ChildOf+ -> (Label)",
        "Health.hp <= 0, ChildOf+($x), Label($x)",
        "Health.hp <= 0, depth(ChildOf) > 1",
    };
    fixture *f = fixture_create();
    ecs_entity root = spawn(f, "root");
    set_label(f, root, "top");
    for (ecs_entity i = 1; i <= CHAIN; i++)
        set_health(f, spawn_child(f, i == CHAIN ? "leaf" : NULL, root + i - 1), 0);
    ecs_watch_group *group;
    ecs_watch *watches[COUNT_OF(queries)];
    ASSERT_OK(ecs_watch_group_create(f->world, NULL, &group));
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        ASSERT_OK(ecs_watch_create(group, queries[i], &watches[i]));
        update(watches[i]);
    }

    ecs_transaction tick = ecs_begin(f->world);
    for (ecs_entity link = root + CHAIN; link > root + 1; link -= stride)
        change(f, link);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        update(watches[i]);
        cr_expect_lt(ecs_watch_steps(watches[i]), (size_t)CHAIN * STEPS_PER_LINK,
                     "%s took %zu steps", queries[i], ecs_watch_steps(watches[i]));
        ecs_watch_destroy(watches[i]);
    }
    ASSERT_OK(ecs_commit(f->world, tick));
    ecs_watch_group_destroy(group);
    fixture_destroy(f);
}

Test(watch, a_change_all_along_a_chain_costs_its_length)
{
    static const link_change changes[] = {wound, lose_health, skip_parent, grow_leaf};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        follow_a_chain(changes[i], 1);
        follow_a_chain(changes[i], 10); /* too few for everybody to be tested instead */
    }
}
