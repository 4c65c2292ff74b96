/* What several edges and paths in a row cost a query, whichever way each of them leads. */
#include <stdio.h>

#include "tests/query/cost.h"
#include "tests/support/rng.h"

enum {
    SIZE = 3000,
    STEPS_PER_ENTITY = 600, /* listing the pairs of a line takes over 4,000 */
    FEW = 3,
    WAYS = 4,
};

typedef enum {
    LINE,
    BROOM, /* a line, whose far half all point at its end */
    TANGLE,
    SHAPE_COUNT,
} shape;

/* The relation is Owns. Health is below SIZE, and a third are frozen, and the last few like
 * the first. */
static fixture *world_in(shape form)
{
    fixture *f = fixture_with_steps((size_t)SIZE * STEPS_PER_ENTITY);
    rng random = {form};
    ecs_entity first = spawn(f, NULL);
    for (int i = 1; i < SIZE; i++)
        spawn(f, NULL);
    for (ecs_entity i = 0; i < SIZE; i++) {
        set_health(f, first + i, (int32_t)rng_below(&random, SIZE));
        set_label(f, first + i, "same");
        if (rng_below(&random, 3) == 0)
            ASSERT_OK(ecs_set(f->world, first + i, f->frozen, NULL));
        if (i + FEW >= SIZE)
            relate(f, first + i, f->likes, first);
        for (int edges = form == TANGLE ? 2 : i > 0; edges > 0; edges--) {
            ecs_entity before = form == BROOM && i > SIZE / 2 ? SIZE / 2 : i - 1;
            relate(f, first + i, f->owns,
                   first + (form == TANGLE ? rng_below(&random, SIZE) : before));
        }
    }
    return f;
}

static const char *const ways[WAYS] = {"Owns", "OwnedBy", "Owns+", "OwnedBy+"};

/* Nothing passes the rest, so that no row is settled early. */
static void check_two_links(fixture *f, const char *rest)
{
    for (int pair = 0; pair < WAYS * WAYS; pair++) {
        char found[256];
        char unfound[sizeof found + 8];
        snprintf(found, sizeof found, "%s($a), %s($a, $b), %s", ways[pair / WAYS],
                 ways[pair % WAYS], rest);
        snprintf(unfound, sizeof unfound, "!(%s)", found);
        assert_count(f, QUERY(found), NULL, 0);
        assert_count(f, QUERY(unfound), NULL, SIZE);
    }
}

Test(query_cost, a_chain_that_ends_in_an_inequality_costs_its_edges)
{
    for (shape form = 0; form < SHAPE_COUNT; form++) {
        fixture *f = world_in(form);
        check_two_links(f, "Health($b).hp > Health.hp + 3000");
        check_two_links(f, "Frozen($a), $b != $this, Health.hp - Health($b).hp >= 3000");
        check_two_links(f, "Label($b).text != Label.text");
        fixture_destroy(f);
    }
}

Test(query_cost, a_chain_may_be_long_or_have_a_choice_of_links)
{
    static const char *const nobody[] = {
        "Owns+($a), OwnedBy+($a, $b), Owns($b, $c), Health($c).hp > Health.hp + 3000",
        "Owns+($a), Owns($a, $b), OwnedBy+($b, $c), Health($c).hp > Health($a).hp + 3000",
        "Owns+($a) || Likes($a), OwnedBy($a, $b), Health($b).hp > Health.hp + 3000",
        "Owns($a), Owns+($a, $b) || OwnedBy($a, $b), Health($b).hp > Health.hp + 3000",
    };
    for (shape form = 0; form < SHAPE_COUNT; form++) {
        fixture *f = world_in(form);
        for (size_t i = 0; i < COUNT_OF(nobody); i++)
            assert_count(f, QUERY(nobody[i]), NULL, 0);
        fixture_destroy(f);
    }
}

Test(query_cost, a_chain_with_a_rare_end_costs_what_leads_there)
{
    static const char *const nearby[] = {
        "Likes($a), Likes($a, $b), Frozen($b), Health($b).hp < Health.hp",
        "Likes($a) || Owns($a), Likes($a, $b), Frozen($b), Health($b).hp < Health.hp",
        "Likes($a), Likes($a, $b), Frozen($b), Health($b).hp < Health.hp, $b != $a",
    };
    fixture *f = fixture_with_steps(CROWD / 10);
    add_crowd(f);
    ecs_entity member = named(f, "crowd") + CROWD / 2;
    ASSERT_OK(ecs_set(f->world, member, f->frozen, NULL));
    for (size_t i = 0; i < COUNT_OF(nearby); i++)
        assert_count(f, QUERY(nearby[i]), NULL, 1);
    fixture_destroy(f);
}

static bool stop_at_once(void *calls, const ecs_entity *entities, size_t count)
{
    (void)entities;
    (void)count;
    ++*(size_t *)calls;
    return false;
}

/* Its bold plan starts at the frozen, and is given up. */
static const char chain_to_the_frozen[] =
    "Likes+($a), Likes($a, $b), Frozen($b), Health($b).hp < Health.hp";

static fixture *partly_frozen_crowd(void)
{
    fixture *f = fixture_with_steps((size_t)CROWD * STEPS_PER_ENTITY);
    add_crowd(f);
    ecs_entity crowd = named(f, "crowd");
    for (ecs_entity i = 1; i <= CROWD; i += 4)
        ASSERT_OK(ecs_set(f->world, crowd + i, f->frozen, NULL));
    return f;
}

Test(query_cost, a_bold_plan_that_is_given_up_has_its_rows_counted_once)
{
    fixture *f = partly_frozen_crowd();
    ecs_query_text text = QUERY(chain_to_the_frozen);
    assert_count(f, text, NULL, CROWD - 2);

    ecs_query *query;
    size_t calls = 0;
    ASSERT_OK(ecs_query_create_with(f->world, &text, &query));
    ASSERT_OK(ecs_query_each(query, NULL, stop_at_once, &calls));
    cr_assert_eq(calls, 1, "the wary plan ran though the visitor had had enough");
    ecs_query_destroy(query);
    fixture_destroy(f);
}

Test(query_cost, entities_that_are_no_concern_of_a_chain_leave_steps_for_its_wary_plan)
{
    fixture *f = partly_frozen_crowd();
    for (int i = 0; i < CROWD * STEPS_PER_ENTITY / 32; i++)
        spawn(f, NULL);
    assert_count(f, QUERY(chain_to_the_frozen), NULL, CROWD - 2);
    fixture_destroy(f);
}

/* No index would outlast one depth. */
Test(query_cost, an_update_by_depth_keeps_to_a_short_scan)
{
    fixture *f = world_in(TANGLE);
    for (ecs_entity i = 2; i <= SIZE; i++)
        relate(f, i, ECS_CHILD_OF, i > SIZE / 10 ? i % (SIZE / 10) + 1 : i - 1);
    const char *terms =
        "Owns+($a), ChildOf($b, $a), Likes($b, #1), Health($b).hp > Health.hp - 3000";
    size_t matches = ask(f, QUERY(terms), NULL).count;
    cr_assert_gt(matches, SIZE / 2);
    assert_count(f, QUERY(terms, SET({"Health.hp", "1"}), ORDER_BY("depth(ChildOf)")), NULL,
                 matches);
    fixture_destroy(f);
}

/* Each of these has an order of terms in which its walks share no work. */
Test(query_cost, paths_in_a_row_with_no_comparison_across_them_cost_their_edges)
{
    static const char *const queries[] = {
        "Owns($a), Frozen($a), Owns+($a, $b), Owns+($c, $b), Likes($c, #1)",
        "OwnedBy+($a), Likes($a, #1), Owns+($b), Frozen($b), Owns+($c, $b), Likes($c, #1)",
        ("OwnedBy+($a), OwnedBy+($a, $b), Health($b).hp < 300, OwnedBy+($b, $c), "
         "OwnedBy($c, $d), Health($d).hp < 0"),
        "Frozen, OwnedBy+($a), OwnedBy+($a, $b), Owns+($b, $c), Health($c).hp < 0",
    };
    for (shape form = 0; form < SHAPE_COUNT; form++) {
        fixture *f = world_in(form);
        for (size_t i = 0; i < COUNT_OF(queries); i++) {
            char others[256];
            snprintf(others, sizeof others, "!(%s)", queries[i]);
            outcome unfound = ask(f, QUERY(others), NULL);
            cr_assert_eq(unfound.status, ECS_OK, "%s: %s", others, unfound.text);
            assert_count(f, QUERY(queries[i]), NULL, SIZE - unfound.count);
        }
        fixture_destroy(f);
    }
}
