/* Hooks: what they hear, and what becomes of what they write. */
#include "tests/ecs/transcript.h"

static void log_change(ecs_world *world, const ecs_change *change, void *context)
{
    (void)world;
    transcript_change(context, change);
}

static void log_orphan(ecs_world *world, const ecs_change *change, void *context)
{
    cr_assert_not(ecs_is_alive(world, change->target));
    transcript_add(context, "orphaned");
}

static void listen_to(fixture *f, ecs_id id, transcript *log)
{
    ecs_hooks hooks = {log_change, log_change, log_change, log_orphan, log};
    ASSERT_OK(ecs_hooks_set(f->world, id, &hooks));
}

/* Lowers Health by one, and so hears of it again, until it is zero. */
static void count_down(ecs_world *world, const ecs_change *change, void *context)
{
    (void)world;
    if (number_in(change->after) > 0)
        set_health(context, change->entity, number_in(change->after) - 1);
}

static ecs_entity spawn_counting_down(fixture *f)
{
    ecs_hooks hooks = {.on_add = count_down, .on_set = count_down, .context = f};
    ASSERT_OK(ecs_hooks_set(f->world, f->health, &hooks));
    return spawn(f, "timer");
}

WORLD_TEST(hook, each_kind_hears_its_own_change_until_cleared)
{
    ecs_entity bob = spawn(f, "bob");
    transcript log = transcript_begin(f->world);
    listen_to(f, f->label, &log);
    set_label(f, bob, "a");
    set_label(f, bob, "b");
    set_label(f, bob, "b");
    set_health(f, bob, 1);
    delete_entity(f, bob);
    assert_transcript(&log, "add bob Label a; set bob Label a b; remove bob Label b");

    ASSERT_OK(ecs_hooks_set(f->world, f->label, NULL));
    set_label(f, spawn(f, "eve"), "c");
    assert_transcript(&log, "");
    ASSERT_STATUS(ecs_hooks_set(f->world, 0, NULL), ECS_ERR_NO_DEFINITION);
}

WORLD_TEST(hook, only_the_net_change_of_a_commit_is_heard)
{
    ecs_entity bob = spawn(f, "bob");
    transcript log = transcript_begin(f->world);
    listen_to(f, f->health, &log);
    ecs_transaction dropped = ecs_begin(f->world);
    set_health(f, bob, 1);
    ecs_rollback(f->world, dropped);

    ecs_transaction kept = ecs_begin(f->world);
    set_health(f, bob, 2);
    set_health(f, bob, 3);
    assert_transcript(&log, "");
    ASSERT_OK(ecs_commit(f->world, kept));
    assert_transcript(&log, "add bob Health 3");
}

WORLD_TEST(hook, the_death_of_a_target_is_heard_after_the_removal)
{
    fixture_populate(f);
    transcript log = transcript_begin(f->world);
    listen_to(f, f->likes, &log);
    ASSERT_OK(ecs_unrelate(f->world, named(f, "bob"), f->likes, named(f, "pilot")));
    delete_entity(f, named(f, "eve"));
    assert_transcript(&log, "remove bob Likes(pilot) 0; remove bob Likes(dead eve) 5; orphaned");
}

WORLD_TEST(hook, an_inverse_name_has_hooks_of_its_own)
{
    fixture_populate(f);
    transcript log = transcript_begin(f->world);
    listen_to(f, f->owned_by, &log);
    relate(f, named(f, "eve"), f->owns, named(f, "cargo"));
    assert_transcript(&log, "add cargo OwnedBy(eve)");
}

WORLD_TEST(hook, a_deleted_definition_is_heard_out_and_its_successor_is_not)
{
    ecs_entity bob = spawn(f, "bob");
    set_health(f, bob, 1);
    transcript log = transcript_begin(f->world);
    listen_to(f, f->health, &log);
    ASSERT_OK(ecs_undefine(f->world, f->health, NULL));
    ASSERT_OK(ecs_set(f->world, bob, define(f, (ecs_definition){.name = "Health"}), NULL));
    assert_transcript(&log, "remove bob Health 1");
}

WORLD_TEST(hook, writes_by_hooks_run_hooks_and_join_the_change_set)
{
    ecs_entity timer = spawn_counting_down(f);
    transcript log = transcript_begin(f->world);
    ecs_transaction transaction = ecs_begin(f->world);
    set_health(f, timer, ECS_MAX_HOOK_ROUNDS - 1);
    ASSERT_OK(ecs_hooks_run(f->world));
    ASSERT_OK(ecs_changes_visit(f->world, transcript_change, &log));
    assert_transcript(&log, "add timer Health 0");
    ASSERT_OK(ecs_commit(f->world, transaction));
}

WORLD_TEST(hook, a_commit_does_not_repeat_what_was_heard_early)
{
    ecs_entity bob = spawn(f, "bob");
    transcript log = transcript_begin(f->world);
    listen_to(f, f->health, &log);
    ecs_transaction transaction = ecs_begin(f->world);
    set_health(f, bob, 1);
    ASSERT_OK(ecs_hooks_run(f->world));
    set_health(f, bob, 2);
    ASSERT_OK(ecs_commit(f->world, transaction));
    assert_transcript(&log, "add bob Health 1; set bob Health 1 2");
}

WORLD_TEST(hook, an_endless_loop_rolls_the_write_back)
{
    ecs_entity timer = spawn_counting_down(f);
    fingerprint before = fingerprint_of(f->world);
    ASSERT_STATUS(ecs_set(f->world, timer, f->health, &(int32_t){1000}), ECS_ERR_HOOK_LOOP);
    assert_fingerprint(f->world, before);
}

WORLD_TEST(hook, a_loop_that_is_run_early_keeps_its_writes)
{
    ecs_entity timer = spawn_counting_down(f);
    ecs_transaction transaction = ecs_begin(f->world);
    set_health(f, timer, 1000);
    ASSERT_STATUS(ecs_hooks_run(f->world), ECS_ERR_HOOK_LOOP);
    ASSERT_OK(ecs_commit(f->world, transaction));
    cr_assert_eq(health_of(f, timer), 1000 - ECS_MAX_HOOK_ROUNDS);
}

WORLD_TEST(hook, running_early_needs_exactly_one_transaction)
{
    ASSERT_STATUS(ecs_hooks_run(f->world), ECS_ERR_BUSY);
    ecs_transaction outer = ecs_begin(f->world);
    ecs_transaction inner = ecs_begin(f->world);
    ASSERT_STATUS(ecs_hooks_run(f->world), ECS_ERR_BUSY);
    ecs_rollback(f->world, inner);
    ecs_rollback(f->world, outer);
}

/* Does its best to move or free what the change, and those still to be heard, point to. */
static void upset_everything(ecs_world *world, const ecs_change *change, void *context)
{
    fixture *f = context;
    ASSERT_STATUS(ecs_hooks_run(world), ECS_ERR_BUSY);
    ASSERT_OK(ecs_world_reset(world));
    ecs_definition wider = {.name = "Frozen", FIELDS({"turns", ECS_I32, 0})};
    ASSERT_STATUS(ecs_define(world, &wider, NULL), ECS_ERR_BUSY);
    if (ecs_definition_get(world, f->label))
        ASSERT_OK(ecs_undefine(world, f->label, NULL));
    cr_assert_str_eq(change->definition->fields[0].name, "text");
    cr_assert_str_eq(text_in(change->after), "steady");
}

WORLD_TEST(hook, values_outlast_whatever_earlier_hooks_do)
{
    ASSERT_OK(
        ecs_hooks_set(f->world, f->label, &(ecs_hooks){.on_add = upset_everything, .context = f}));
    ecs_transaction transaction = ecs_begin(f->world);
    for (size_t i = 0; i < 3; i++)
        set_label(f, spawn(f, NULL), "steady");
    ASSERT_OK(ecs_commit(f->world, transaction));
    cr_assert_eq(ecs_entity_count(f->world), 0);
}
