/* Failing each allocation of each kind of run in turn. */
#include "tests/query/ask.h"

static void populate(fixture *f)
{
    fixture_populate(f);
    ecs_entity link = named(f, "ship");
    for (int i = 0; i < 40; i++) {
        link = spawn_child(f, NULL, link);
        set_health(f, link, i);
        relate(f, link, f->likes, named(f, i % 2 ? "bob" : "eve"));
    }
}

/* Each attempt has a new world, as one that has run a query needs fewer allocations. */
static void fail_each_allocation(ecs_query_text text)
{
    fixture *spared = fixture_create();
    populate(spared);
    uint64_t before = ecs_world_digest(spared->world);
    outcome expected = ask(spared, text, NULL);
    cr_assert_eq(expected.status, ECS_OK, "%s: %s", text.terms, expected.text);

    bool was_refused = true;
    for (size_t allowed = 0; was_refused; allowed++) {
        fixture *f = fixture_create();
        populate(f);
        heap_fail_once(f->heap, allowed);
        outcome result = ask(f, text, NULL);
        was_refused = heap_recover(f->heap);
        if (result.status != ECS_OK) {
            cr_assert_eq(result.status, ECS_ERR_NO_MEMORY, "%s: %s", text.terms, result.text);
            cr_assert_eq(ecs_last_error(f->world)->status, ECS_ERR_NO_MEMORY);
            cr_assert_eq(ecs_world_digest(f->world), before, "allocation %zu", allowed);
            result = ask(f, text, NULL);
        }
        cr_assert_str_eq(result.text, expected.text, "%s: allocation %zu", text.terms, allowed);
        cr_assert(result.count == expected.count && result.row_parts == expected.row_parts);
        cr_assert_eq(ecs_world_digest(f->world), ecs_world_digest(spared->world));
        fixture_destroy(f);
    }
    fixture_destroy(spared);
}

Test(query_memory, entities_and_rows)
{
    fail_each_allocation(
        QUERY("Health, !Frozen, ?up(ChildOf, Label), !!ChildOf+(ship) || Married"));
    fail_each_allocation(QUERY("* -> (Health.hp > 1, ?(Likes($x), Health)), ChildOf+($x, ship)"));
    fail_each_allocation(QUERY("Likes($x)", ORDER_BY("name($x) desc", "depth(ChildOf)")));
}

Test(query_memory, sorting_many_numbers)
{
    fail_each_allocation(QUERY("Health, Health($x)", SELECT("$x"), ORDER_BY("Health($x).hp desc")));
}

Test(query_memory, an_index_of_paths)
{
    fail_each_allocation(QUERY("Health, Health($x), !ChildOf+($x)", SELECT("count()")));
}

Test(query_memory, indexes_of_values_and_a_rival)
{
    fail_each_allocation(QUERY("Health($x), Health.hp == Health($x).hp + 1"));
    fail_each_allocation(QUERY("Health($x), abs(Health.hp - Health($x).hp) == 30"));
    fail_each_allocation(QUERY("Health($x), (Health.hp - Health($x).hp) % 50 == 30"));
    fail_each_allocation(QUERY("Health, Health($x), !(Health.hp < Health($x).hp + 30)"));
    fail_each_allocation(QUERY("Likes($x), Likes($y, $x), Health.hp == Health($y).hp + 2"));
}

Test(query_memory, the_index_of_a_chain)
{
    fail_each_allocation(QUERY("Health, !(ChildOf+($x), Health($x).hp > Health.hp)"));
    fail_each_allocation(QUERY("ChildOf+($x), Likes($x, $y), Health($y).hp > Health.hp"));
    fail_each_allocation(QUERY(
        "ChildOf+($x), Health($x), ChildOf+($y, $x), $y != $this, Health($y).hp > Health.hp + 30"));
}

Test(query_memory, a_fork)
{
    fail_each_allocation(QUERY("ChildOf+($x) || Likes($x), Health($x).hp > Health.hp"));
    fail_each_allocation(QUERY("ChildOf($x) || Likes($x), Health($x)", SELECT("count()")));
}

Test(query_memory, values_and_aggregates)
{
    fail_each_allocation(QUERY("?*($x), Likes($y) || Owns($y)",
                               SELECT("$x", "coalesce(Label($y).text, context.a, 'none')"),
                               ORDER_BY("Health.hp")));
    fail_each_allocation(QUERY("name() != 'bob' || Health.hp > random() || $this == eve",
                               SELECT("count()", "max(distance(Position, Position(ship)))",
                                      "sum(if(Position.x < 0.1, target(ChildOf), $this))")));
}

Test(query_memory, updates)
{
    fail_each_allocation(QUERY("", SET({"Health.hp", "Health.hp + 1"})));
    fail_each_allocation(QUERY("Health.hp > 1", SET({"Health.hp", "0"})));
    fail_each_allocation(QUERY("", SET({"Likes($x).amount", "$x"}, {"Label(ship).text", "'new'"})));
    fail_each_allocation(QUERY("Health($x)", SET({"Health.hp", "0 * $x"})));
    fail_each_allocation(QUERY("ChildOf($x), Health($x).hp >= 0",
                               SET({"Health.hp", "Health($x).hp + 2"}),
                               ORDER_BY("depth(ChildOf)")));
}

static void count_change(void *context, const ecs_change *change)
{
    (void)change;
    ++*(size_t *)context;
}

typedef ecs_status (*saver)(ecs_world *world, ecs_buffer *out);

/* Gives whether it got to the end. Whatever fails is left for the caller to roll back. */
static bool publish(ecs_world *world, saver save, size_t *heard, ecs_buffer *saved)
{
    ecs_status status = ecs_changes_visit(world, count_change, heard);
    if (status == ECS_OK)
        status = save ? save(world, saved) : ecs_changes_postpone(world);
    cr_assert(status == ECS_OK || status == ECS_ERR_NO_MEMORY);
    return status == ECS_OK;
}

/* With no saver, it postpones. */
static void fail_each_allocation_in_publishing(saver save)
{
    bool was_refused = true;
    for (size_t allowed = 0; was_refused; allowed++) {
        fixture *f = fixture_create();
        populate(f);
        ecs_world *replica = reloaded(f->world, NULL);
        ecs_transaction write = ecs_begin(f->world);
        assert_count(f, QUERY("", SET({"Health.hp", "Health.hp + 1"})), NULL, 43);
        if (save)
            ASSERT_OK(ecs_set(f->world, named(f, "bob"), f->frozen, NULL));

        size_t heard = 0;
        ecs_buffer saved = {0};
        heap_fail_once(f->heap, allowed);
        bool is_published = publish(f->world, save, &heard, &saved);
        was_refused = heap_recover(f->heap);
        if (is_published) {
            cr_assert_eq(heard, save ? 44 : 43);
            ASSERT_OK(ecs_commit(f->world, write));
        } else {
            ecs_rollback(f->world, write);
            ecs_buffer_clear(&saved);
        }
        if (saved.size > 0)
            ASSERT_OK(ecs_changes_apply(replica, saved.data, saved.size));
        ecs_buffer_clear(&saved);
        ASSERT_OK(ecs_changes_save(f->world, &saved));
        if (saved.size > 0)
            ASSERT_OK(ecs_changes_apply(replica, saved.data, saved.size));
        cr_assert_eq(ecs_world_digest(replica), ecs_world_digest(f->world));
        ecs_buffer_clear(&saved);
        ecs_world_destroy(replica);
        fixture_destroy(f);
    }
}

Test(query_memory, visiting_saving_and_postponing_whole_columns)
{
    fail_each_allocation_in_publishing(ecs_changes_save);
    fail_each_allocation_in_publishing(ecs_changes_save_structure);
    fail_each_allocation_in_publishing(NULL);
}
