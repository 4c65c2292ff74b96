/* The change set: what it holds, and in what order. */
#include "tests/ecs/transcript.h"

typedef struct {
    transcript log;
    ecs_transaction transaction;
} recording;

static recording record(fixture *f)
{
    transcript log = transcript_begin(f->world);
    return (recording){.log = log, .transaction = ecs_begin(f->world)};
}

static void commit_expecting(recording *r, const char *expected)
{
    ASSERT_OK(ecs_changes_visit(r->log.world, transcript_change, &r->log));
    assert_transcript(&r->log, expected);
    ASSERT_OK(ecs_commit(r->log.world, r->transaction));
}

WORLD_TEST(change, the_order_is_by_kind_and_not_by_time)
{
    ecs_entity bob = spawn(f, "bob");
    ecs_entity old = spawn(f, "old");
    set_health(f, bob, 1);
    set_label(f, old, "gone");
    relate(f, bob, f->likes, old);

    recording r = record(f);
    set_health(f, bob, 2);
    set_health(f, spawn(f, "new"), 3);
    delete_entity(f, old);
    commit_expecting(&r, "remove bob Likes(dead old) 0; remove old Label gone; delete old; "
                         "spawn new; add new Health 3; set bob Health 1 2");
}

WORLD_TEST(change, three_retargets_are_one_removal_and_one_addition)
{
    ecs_entity child = spawn_child(f, "child", spawn(f, "first"));
    const ecs_entity parents[] = {spawn(f, "a"), spawn(f, "b"), spawn(f, "last")};
    recording r = record(f);
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        relate(f, child, ECS_CHILD_OF, parents[i]);
    commit_expecting(&r, "remove child ChildOf(first); add child ChildOf(last)");
}

WORLD_TEST(change, writes_that_cancel_out_are_never_mentioned)
{
    fixture_populate(f);
    ecs_entity bob = named(f, "bob");
    recording r = record(f);
    ecs_entity brief = spawn_child(f, "brief", bob);
    set_label(f, brief, "brief");
    relate(f, bob, f->likes, brief);
    delete_entity(f, brief);
    ASSERT_OK(ecs_remove(f->world, bob, f->health));
    set_health(f, bob, 20);
    ASSERT_OK(ecs_unrelate_all(f->world, bob, f->married));
    relate(f, named(f, "eve"), f->married, bob);
    commit_expecting(&r, "");
}

WORLD_TEST(change, a_removal_carries_the_value_from_before_the_transaction)
{
    ecs_entity bob = spawn(f, "bob");
    set_label(f, bob, "first");
    recording r = record(f);
    set_label(f, bob, "second");
    ASSERT_OK(ecs_remove(f->world, bob, f->label));
    commit_expecting(&r, "remove bob Label first");
}

WORLD_TEST(change, children_die_first_whichever_was_named_first)
{
    ecs_entity leaf = spawn(f, "leaf");
    ecs_entity root = spawn(f, "root");
    relate(f, leaf, ECS_CHILD_OF, root);
    set_health(f, root, 1);
    set_health(f, leaf, 2);
    recording r = record(f);
    ASSERT_OK(ecs_delete_many(f->world, (ecs_entity[]){root, leaf}, 2, NULL));
    commit_expecting(&r, "remove leaf ChildOf(dead root); remove leaf Health 2; delete leaf; "
                         "remove root Health 1; delete root");
}

WORLD_TEST(change, a_symmetric_or_inverse_edge_is_reported_from_both_ends)
{
    ecs_entity bob = spawn(f, "bob");
    ecs_entity eve = spawn(f, "eve");
    recording r = record(f);
    relate(f, bob, f->married, eve);
    relate(f, eve, f->owned_by, bob);
    relate(f, bob, f->near, bob);
    commit_expecting(&r, "add bob Married(eve); add eve Married(bob); "
                         "add bob Owns(eve); add eve OwnedBy(bob); add bob Near(bob) 0");
}

WORLD_TEST(change, a_deleted_definition_is_still_described)
{
    set_label(f, spawn(f, "bob"), "kept");
    recording r = record(f);
    ASSERT_OK(ecs_undefine(f->world, f->label, NULL));
    commit_expecting(&r, "remove bob Label kept");
}

WORLD_TEST(change, a_visit_sees_the_writes_and_rollbacks_since_the_last)
{
    ecs_entity bob = spawn(f, "bob");
    recording r = record(f);
    ecs_transaction inner = ecs_begin(f->world);
    set_health(f, bob, 1);
    ASSERT_OK(ecs_changes_visit(f->world, transcript_change, &r.log));
    assert_transcript(&r.log, "add bob Health 1");
    ecs_rollback(f->world, inner);
    set_label(f, bob, "instead");
    commit_expecting(&r, "add bob Label instead");
}
