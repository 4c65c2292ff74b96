/* Steps that a plan leaves out, as explain shows. */
#include <string.h>

#include "tests/query/ask.h"

static void count_step(void *count, const ecs_plan_step *step)
{
    (void)step;
    ++*(size_t *)count;
}

static size_t steps_planned(fixture *f, ecs_query_text text)
{
    size_t count = 0;
    ASSERT_OK(ask(f, text, &(ecs_query_options){.explain = count_step, .explain_context = &count})
                  .status);
    return count;
}

WORLD_TEST(query_plan, a_term_that_a_field_implies_is_not_tested_again)
{
    fixture_populate(f);
    size_t bare = steps_planned(f, QUERY("Likes($x), Health($x)", SELECT("$x")));
    cr_assert_eq(steps_planned(f, QUERY("Likes($x), Health($x), Likes($x).amount < Health($x).hp",
                                        SELECT("$x"))),
                 bare + 1);
}

static void note_dropping(void *drops, const ecs_plan_step *step)
{
    *(bool *)drops |= strstr(step->text, "drop repeats") != NULL;
}

static bool drops_repeats(fixture *f, ecs_query_text text)
{
    bool drops = false;
    ecs_query_options options = {.explain = note_dropping, .explain_context = &drops};
    ASSERT_OK(ask(f, text, &options).status);
    return drops;
}

WORLD_TEST(query_plan, repeats_are_dropped_only_after_an_optional_that_can_make_them)
{
    ecs_entity fan = spawn(f, "fan");
    for (int i = 0; i < 3; i++)
        relate(f, fan, f->likes, spawn(f, NULL));
    cr_assert_not(drops_repeats(f, QUERY("?Likes($x)", SELECT("$x"))));
    cr_assert(drops_repeats(f, QUERY("?*($x)", SELECT("$x"))));

    /* The optional has a $y of its own, and two of those lead to the idol. */
    ecs_entity other = spawn(f, NULL);
    ecs_entity idol = spawn(f, "idol");
    relate(f, fan, f->likes, idol);
    relate(f, other, f->likes, idol);
    assert_count(f, QUERY("$this == fan, ?Likes($y, $x), !Frozen($y)", SELECT("$x")), NULL, 4);
}
