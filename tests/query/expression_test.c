/* What each operator and function gives, and which types go together. */
#include <math.h>
#include <string.h>

#include "tests/query/ask.h"

typedef struct {
    const char *expression;
    const char *expected;
} example;

static ecs_scalar look_up(void *context, const char *path)
{
    (void)context;
    if (strcmp(path, "rules.gravity") == 0)
        return (ecs_scalar){ECS_SCALAR_NUMBER, .number = -9.5};
    return strcmp(path, "mode") == 0 ? (ecs_scalar){ECS_SCALAR_STRING, .text = "duel"}
                                     : (ecs_scalar){ECS_SCALAR_MISSING};
}

/* Selects each expression for bob. */
static void assert_examples(fixture *f, const example *examples, size_t count)
{
    ecs_query_options options = {.dt = 0.25, .lookup = look_up};
    fixture_populate(f);
    ASSERT_OK(ecs_set(f->world, named(f, "bob"), f->position, &(position){4, 6}));
    ASSERT_OK(ecs_set(f->world, named(f, "eve"), f->position, &(position){0.1F, NAN}));
    set_label(f, named(f, "bob"), "");
    for (size_t i = 0; i < count; i++)
        assert_answer(f, QUERY("$this == bob", SELECT(examples[i].expression)), &options,
                      examples[i].expected);
}

WORLD_TEST(expression, operators_bind_as_in_arithmetic)
{
    static const example examples[] = {
        {"1 + 2 * 3", "7"},    {"(1 + 2) * 3", "9"},      {"10 - 3 - 2", "5"},
        {"12 / 4 / 2", "1.5"}, {"-7 % 4", "-3"},          {"2 - -1", "3"},
        {"--2", "2"},          {"-Health.hp + 1", "-19"}, {"Health.hp-1", "19"},
        {".5 + 1e2", "100.5"}, {"1 + 1 == 2", "true"},    {"1 != 1", "false"},
        {"1 < 1", "false"},    {"1 <= 1", "true"},        {"2 > 1", "true"},
        {"1 >= 2", "false"},   {"(1 < 2) + 1", "2"},      {"true != false", "true"},
        {"1 / 0", "inf"},      {"0 / 0", "null"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, each_function_of_numbers_gives_its_value)
{
    static const example examples[] = {
        {"abs(-2)", "2"},
        {"sqrt(16)", "4"},
        {"sqrt(-1)", "null"},
        {"square(-3)", "9"},
        {"floor(-1.5)", "-2"},
        {"ceil(-1.5)", "-1"},
        {"trunc(-1.5)", "-1"},
        {"round(-1.5)", "-2"},
        {"sign(-4)", "-1"},
        {"sign(0)", "0"},
        {"clamp(5, 1, 3)", "3"},
        {"clamp(0, 1, 3)", "1"},
        {"lerp(2, 4, 0.25)", "2.5"},
        {"min(3, 1, 2)", "1"},
        {"max(3, 1, 4, 2)", "4"},
        {"pow(2, 10)", "1024"},
        {"hypot(3, 4)", "5"},
        {"log(exp(2))", "2"},
        {"log2(8)", "3"},
        {"log10(1000)", "3"},
        {"sin(pi() / 2)", "1"},
        {"cos(pi())", "-1"},
        {"tan(pi() / 4)", "1"},
        {"asin(1) / pi()", "0.5"},
        {"acos(-1) / pi()", "1"},
        {"atan(1) / pi()", "0.25"},
        {"atan2(1, -1) / pi()", "0.75"},
        {"if(1 < 2, 3, 4)", "3"},
        {"if(false, 3, 4)", "4"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, the_world_can_be_read)
{
    static const example examples[] = {
        {"$this", "bob"},
        {"Health(eve).hp", "30"},
        {"Likes(eve).amount", "5"},
        {"Near(ship, eve).distance", "3"},
        {"OwnedBy(ship, $this).note", "bought"},
        {"target(Married)", "eve"},
        {"target(Married, target(Married))", "bob"},
        {"name()", "bob"},
        {"name(target(ChildOf, pilot))", "ship"},
        {"depth(ChildOf)", "0"},
        {"depth(Needs, target(Married))", "1"},
        {"distance(Position, Position(ship))", "5"},
        {"dt * 2", "0.5"},
        {"context.rules.gravity", "-9.5"},
        {"context.mode", "duel"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, a_missing_value_spreads_and_compares_false)
{
    static const example examples[] = {
        {"Health(ship).hp + 1", "null"},
        {"Position(eve).y", "null"},
        {"Likes(ship).amount", "null"},
        {"context.nothing", "null"},
        {"up(ChildOf, Label).text", "null"},
        {"name(target(ChildOf))", "null"},
        {"depth(ChildOf, target(ChildOf))", "null"},
        {"distance(Position, Position(pilot))", "null"},
        {"min(1, Health(ship).hp)", "null"},
        {"max(Health(ship).hp, 1)", "null"},
        {"clamp(Health(ship).hp, 1, 2)", "null"},
        {"clamp(1, Health(ship).hp, 2)", "null"},
        {"clamp(1, 0, Health(ship).hp)", "null"},
        {"pow(Health(ship).hp, 0)", "null"},
        {"sign(Health(ship).hp)", "null"},
        {"Health(ship).hp != 1", "false"},
        {"Label(eve).text != 'a'", "false"},
        {"context.nothing != 'a'", "false"},
        {"coalesce(Health(ship).hp, context.nothing, 3)", "3"},
        {"coalesce(context.nothing, Label(eve).text, 'none')", "none"},
        {"coalesce(target(ChildOf), $this)", "bob"},
        {"if(context.nothing, 1, 2)", "2"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, constants_adapt_to_what_they_are_compared_with)
{
    static const example examples[] = {
        {"Position(eve).x", "0.1"},
        {"Position(eve).x == 0.1", "true"},
        {"0.1 >= Position(eve).x", "true"},
        {"Position(eve).x < 1e300", "true"},
        {"target(Married) == eve", "true"},
        {"'eve' == target(Married)", "true"},
        {"$this == 4", "true"},
        {"$this == #4", "true"},
        {"$this < 1000", "true"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, strings_compare_by_their_bytes)
{
    static const example examples[] = {
        {"Label.text == ''", "true"},
        {"Label(ship).text < 'B'", "true"},
        {"name() >= 'bobby'", "false"},
        {"if(name() == \"bob\", 'yes', 'no')", "yes"},
        {"'\\u00e9\\ud83d\\ude00\\t\\''", "é😀\t'"},
    };
    assert_examples(f, examples, COUNT_OF(examples));
}

WORLD_TEST(expression, aggregates_pass_over_missing_values)
{
    fixture_populate(f);
    assert_answer(f,
                  QUERY("", SELECT("count()", "count(Health.hp)", "count(Label.text)",
                                   "sum(Health.hp)", "avg(Health.hp)", "min(Health.hp)",
                                   "max(Health.hp) - Health(bob).hp", "name(max($this))")),
                  NULL, "5, 3, 1, 60, 20, 10, 10, eve");
    assert_answer(f, QUERY("1 > 2", SELECT("count()", "sum(1)", "avg(1)", "min(1)", "max(1)")),
                  NULL, "0, 0, null, null, null");
}

WORLD_TEST(expression, strings_sort_with_the_missing_last)
{
    fixture_populate(f);
    set_label(f, named(f, "eve"), "Zed");
    assert_answer(f, QUERY("", ORDER_BY("Label.text")), NULL, "ship; eve; pilot; cargo; bob");
    assert_answer(f, QUERY("", ORDER_BY("Label.text desc", "name() asc")), NULL,
                  "eve; ship; bob; cargo; pilot");
}

WORLD_TEST(expression, ties_go_by_the_variables_in_the_order_of_their_names)
{
    fixture_populate(f);
    assert_answer(f, QUERY("Married($b, $a)", SELECT("$a", "$b"), ORDER_BY("1")), NULL,
                  "bob, eve; eve, bob");
}

WORLD_TEST(expression, mismatched_types_are_refused)
{
    static const example refusals[] = {
        {"Label.text + 1", "works on numbers, and this is a string"},
        {"-name()", "works on numbers"},
        {"sum(Label.text)", "works on numbers"},
        {"Label.text == 1", "a string cannot be compared with a number"},
        {"Health.hp == true", "cannot be compared"},
        {"Label.text == bob", "bare word bob"},
        {"Health + 1", "bare word Health"},
        {"if(1, 2, 3)", "starts with a comparison"},
        {"coalesce(1, 'a')", "cannot choose between a number and a string"},
        {"name(Health.hp)", "is about an entity"},
        {"depth(Likes)", "acyclic"},
        {"depth(Health)", "acyclic"},
        {"depth(ChildOf+)", "acyclic"},
        {"target(Likes)", "exclusive"},
        {"target(*)", "exclusive"},
        {"Likes.amount", "one component or edge"},
        {"Health(*).hp", "one component or edge"},
        {"distance(Position, Label)", "share numeric fields"},
        {"Health(bob)", "expected a field"},
        {"abs()", "abs() takes 1 argument, not 0"},
        {"coalesce(1)", "at least 2 arguments"},
        {"count(1, 2)", "at most 1 argument"},
        {"sum(count())", "belongs in select"},
        {"count() + Health.hp", "beside an aggregate"},
    };
    fixture_populate(f);
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(f, QUERY("", SELECT(refusals[i].expression)), NULL, ECS_ERR_BAD_QUERY,
                       refusals[i].expected);
}

WORLD_TEST(random, depends_on_the_seed_the_entity_and_the_call)
{
    fixture_populate(f);
    ecs_query_options seeded = {.seed = 1};
    outcome first = ask(f, QUERY("Health", SELECT("random()"), ORDER_BY("$this")), &seeded);
    assert_answer(f, QUERY("Health.hp > 0, !Frozen", SELECT("random()"), ORDER_BY("$this")),
                  &seeded, first.text);
    assert_count(f, QUERY("random() == random()"), &seeded, 0);
    seeded.seed = 2;
    outcome second = ask(f, QUERY("Health", SELECT("random()"), ORDER_BY("$this")), &seeded);
    cr_assert_str_neq(first.text, second.text);
}

WORLD_TEST(random, is_spread_evenly_from_zero_to_one)
{
    for (int i = 0; i < 4000; i++)
        spawn(f, NULL);
    assert_answer(f,
                  QUERY("", SELECT("min(random()) >= 0", "max(random()) < 1",
                                   "round(avg(random()) * 10)", "round(avg(random() < 0.1) * 20)")),
                  NULL, "true, true, 5, 2");
}

WORLD_TEST(random, a_query_says_whether_it_uses_it)
{
    for (int uses = 0; uses < 2; uses++) {
        ecs_query *query;
        ASSERT_OK(
            ecs_query_create_with(f->world, &QUERY("", ORDER_BY(uses ? "random()" : "1")), &query));
        cr_assert_eq(ecs_query_is_random(query), uses);
        ecs_query_destroy(query);
    }
}
