/* Indexed joins, rivals and forks find what testing every pair does. */
#include <stdio.h>
#include <string.h>

#include "tests/query/shortcut.h"

enum {
    WORLDS = 4,
    FORMULAS = 60,
    MOST_COMPARED = 7, /* more than an index serves */
};

static const char *const settings[][2] = {
    {"Position($x), ", ""},
    {"Likes($x, *), $x != $this, ", ""},
    {"!(Health($x).hp > 0, ", ")"},
    {"Frozen || (Health($x).hp > 0, ", ")"},
};

/* Gives how many entities the two forms agree on. */
static size_t check_join(const scene *stage, const char *const setting[2], const char *served,
                         const char *disguised)
{
    terms indexed = put_between(setting, served);
    terms scanned = put_between(setting, disguised);
    digest entities = answer(stage, QUERY(scanned.text));
    assert_digest(stage, QUERY(indexed.text), entities);
    if (!*setting[1])
        assert_digest(stage, QUERY(indexed.text, SELECT("$this", "$x")),
                      answer(stage, QUERY(scanned.text, SELECT("$this", "$x"))));
    return entities.count;
}

Test(query_shortcut, an_indexed_join_finds_what_a_scan_does)
{
    static const char *const comparisons[] = {
        "Health.hp == Health($x).hp",
        "-Position($x).x == Position.y",
        "coalesce(Health($x).hp, 7) == Position.y",
        "Label($x).text == Label.text",
        "distance(Position, Position($x)) <= 1",
        "2.5 > distance(Position($x), up(ChildOf, Position))",
        "distance(Position, Position($x)) <= 0",
        "distance(Position, Position($x)) < (Health.hp + Health($x).hp) / 100",
        "distance(Position, Position($x)) > 25",
        "distance(Health, Health($x)) < 2",
        "(Health.hp - Health($x).hp) % 67 == 0",
        "-3 == (Health($x).hp * 2 - (Health.hp - 5)) % -67",
        "(Health.hp + Health($x).hp) % 67 == Position.x",
        "(Position.x - Health($x).hp) % 67 == 0.5",
        "(Health.hp * 1e15 - Health($x).hp) % 64 == 0", /* it is rounded */
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        scene *stage = scene_create(i, ENTITIES);
        scatter(stage);
        for (size_t j = 0; j < COUNT_OF(comparisons); j++) {
            terms scanned = put_between(unserved, comparisons[j]);
            cr_assert_gt(check_join(stage, settings[i], comparisons[j], scanned.text), 0, "%s",
                         comparisons[j]);
        }
        scene_destroy(stage);
    }
}

Test(query_shortcut, a_join_by_random_comparisons_finds_what_a_scan_does)
{
    int answered = 0;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        scene *stage = scene_create(i, ENTITIES);
        scatter(stage);
        for (int asked = 0; asked < JOINS; asked++) {
            terms indexed = {""};
            terms scanned = {""};
            for (int count = 0; count <= asked % MOST_COMPARED; count++)
                add_comparison(stage, &indexed, &scanned);
            answered += check_join(stage, settings[i], indexed.text, scanned.text) > 0;
        }
        scene_destroy(stage);
    }
    cr_assert_gt(answered, JOINS * 2);
}

/* Its parts include infinities, both zeros, missing values, and numbers that round or overflow. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`
static void add_formula(scene *stage, terms *whole, int depth, int side)
{
    static const char *const parts[][5] = {
        {"Position.x", "Health.hp / 10", "1 / Position.y", "Health.hp * 1e307", "sqrt(Position.x)"},
        {"Position($x).x", "Health($x).hp / 10", "-1 / Position($x).y", "Health($x).hp * 1e-323",
         "Position($x).y + 9007199254740992"},
    };
    static const char *const operations[][3] = {
        {"(", " + ", ")"},          {"(", " - ", ")"},
        {"(", " * ", ")"},          {"(", " / ", ")"},
        {"(", " % ", ")"},          {"min(", ", ", ")"},
        {"max(", ", ", ")"},        {"hypot(", ", ", ")"},
        {"pow(", ", ", ")"},        {"coalesce(", ", ", ")"},
        {"clamp(", ", -3, ", ")"},  {"pow(", " - ", ", 2)"},
        {"-(", " - ", ")"},         {"abs(", " - ", ")"},
        {"square(", " + ", ")"},    {"sqrt(", " - ", ")"},
        {"floor(", " + ", ")"},     {"ceil(", " * ", ")"},
        {"trunc(", " - ", ")"},     {"round(", " / ", ")"},
        {"sign(", " - ", ")"},      {"exp(", " - ", ")"},
        {"log(", " + ", ")"},       {"sin(", " - ", ")"},
        {"cos(", " + ", ")"},       {"tan(", " - ", ")"},
        {"acos(", " / ", ")"},      {"atan2(", ", ", ")"},
        {"lerp(", ", ", ", 0.3)"},  {"pow(", " - ", ", -3)"},
        {"((", " - ", ") % 3)"},    {"if(", " < ", ", 1, -2.5)"},
        {"if(", " != 0, ", ", 0)"},
    };
    if (depth == 0) {
        append(whole, parts[side][scene_below(stage, COUNT_OF(parts[side]))]);
        return;
    }
    const char *const *around = operations[scene_below(stage, COUNT_OF(operations))];
    append(whole, around[0]);
    add_formula(stage, whole, depth - 1, side);
    append(whole, around[1]);
    add_formula(stage, whole, scene_below(stage, depth), 1 - side);
    append(whole, around[2]);
}

Test(query_shortcut, a_join_by_a_random_formula_finds_what_a_scan_does)
{
    static const char *const limits[] = {"0", "1", "-2.5", "0.3", "1 / 0", "Position.y"};
    int answered = 0;
    for (uint64_t seed = 0; seed < times_rounds(WORLDS); seed++) {
        scene *stage = scene_create(seed, SMALL_WORLD);
        scatter(stage);
        for (int asked = 0; asked < FORMULAS; asked++) {
            terms formula = {""};
            add_formula(stage, &formula, 1 + asked % 3, scene_below(stage, 2));
            append(&formula, symbols[scene_below(stage, COUNT_OF(symbols))]);
            append(&formula, limits[scene_below(stage, COUNT_OF(limits))]);
            terms indexed = {""};
            terms scanned = {""};
            add_both_forms(stage, formula.text, &indexed, &scanned);
            answered += check_join(stage, settings[0], indexed.text, scanned.text) > 0;
        }
        scene_destroy(stage);
    }
    cr_assert_gt(answered, WORLDS * FORMULAS / 2);
}

static void count_rivals(void *count, const ecs_plan_step *step)
{
    *(int *)count += strncmp(step->text, "or find $x", strlen("or find $x")) == 0;
}

Test(query_shortcut, a_rival_finds_what_the_edges_of_a_hub_do)
{
    /* Under !!, an edge cannot bind $x, and is tested for each pair. */
    static const struct {
        const char *followed[2];
        const char *tested[2];
        const char *shown;
    } cases[] = {
        {{"Guards($h), Guards($x, $h), ", ""}, {"Guards($h), !!Guards($x, $h), ", ""}, "$x"},
        {{"Guards($h), *($x, $h), ", ""}, {"Guards($h), !!*($x, $h), ", ""}, "$x"},
        {{"Guards($h), !(Guards($x, $h), ", ")"}, {"Guards($h), !(!!Guards($x, $h), ", ")"}, "$h"},
        {{"?(Guards($h), Guards($x, $h), ", ")"}, {"?(Guards($h), !!Guards($x, $h), ", ")"}, "$x"},
    };
    scene *stage = scene_create(0, ENTITIES);
    scatter(stage);
    for (int i = 0; i < stage->count; i++)
        relate(stage->f, stage->handles[i], stage->f->guards, stage->handles[i % 3]);
    int rivals = 0;
    for (size_t asked = 0; asked < (size_t)JOINS * 2; asked++) {
        terms indexed = {""};
        terms scanned = {""};
        add_comparison(stage, &indexed, &scanned);
        add_comparison(stage, &indexed, &scanned);
        size_t i = asked % COUNT_OF(cases);
        terms followed = put_between(cases[i].followed, indexed.text);
        terms tested = put_between(cases[i].tested, scanned.text);
        ecs_query_text text = {followed.text, SELECT("$this", cases[i].shown)};
        assert_digest(stage, text,
                      answer(stage, QUERY(tested.text, SELECT("$this", cases[i].shown))));
        answer_with(stage, text,
                    &(ecs_query_options){.explain = count_rivals, .explain_context = &rivals});
    }
    cr_assert_gt(rivals, JOINS / 2);
    scene_destroy(stage);
}

static void count_unions(void *count, const ecs_plan_step *step)
{
    *(int *)count += strstr(step->text, "by each of these") != NULL;
}

Test(query_shortcut, a_fork_finds_what_a_test_of_each_pair_does)
{
    static const char *const sides[] = {
        "Likes($x)",
        "ChildOf+($x)",
        "Needs+($x, $this)",
        "Frozen($x)",
        "Frozen",
        "!Position($x)",
        "Health.hp == Health($x).hp",
        "(Owns($x) || Married($x))",
        "(Near($y), Owns($y, $x))",
    };
    static const char *const surroundings[][2] = {
        {"Health($x), ", ""},
        {"!(Health($x), ", ")"},
        {"?(Health($x), ", ")"},
        {"Health($x), ?Likes($x, $z), ?Owns($z), ", ""},
    };
    int forks = 0;
    for (uint64_t seed = 0; seed < times_rounds(2); seed++) {
        scene *stage = scene_create(seed, SMALL_WORLD);
        scatter(stage);
        for (size_t asked = 0; asked < FORMULAS; asked++) {
            terms either;
            snprintf(either.text, sizeof either.text, "(%s || %s)",
                     sides[scene_below(stage, COUNT_OF(sides))],
                     sides[scene_below(stage, COUNT_OF(sides) - 1)]);
            terms forked = either;
            terms tested = put_between((const char *[]){"!!", ""}, either.text);
            add_comparison(stage, &forked, &tested);
            const char *const *setting = surroundings[asked % COUNT_OF(surroundings)];
            check_join(stage, setting, forked.text, tested.text);
            answer_with(stage, QUERY(put_between(setting, forked.text).text, SELECT("$this", "$x")),
                        &(ecs_query_options){.explain = count_unions, .explain_context = &forks});
        }
        scene_destroy(stage);
    }
    cr_assert_gt(forks, JOINS);
}

/* Gives the digest of a world with three depths, after an update that scrambles what it compares.
 */
static uint64_t update_by_depth(const char *const setting[2], const char *comparison)
{
    scene *stage = scene_create(0, ENTITIES);
    fixture *f = stage->f;
    scatter(stage);
    ecs_id under = define(f, (ecs_definition){ECS_RELATION, "Under", .acyclic = true});
    for (int i = 1; i < stage->count; i++) {
        relate(f, stage->handles[i], f->guards, stage->handles[i - 1]);
        if (i >= ENTITIES / 3)
            relate(f, stage->handles[i], under, stage->handles[i - ENTITIES / 3]);
    }
    terms worded = put_between(setting, comparison);
    outcome updated = ask(f,
                          QUERY(worded.text, SET({"Health.hp", "abs(Health.hp * 37) % 200"}),
                                ORDER_BY("depth(Under)")),
                          NULL);
    cr_assert(updated.status == ECS_OK && updated.count > 0, "%s: %s", worded.text, updated.text);
    uint64_t whole = ecs_world_digest(f->world);
    scene_destroy(stage);
    return whole;
}

Test(query_shortcut, an_index_sees_what_an_update_did_to_the_depths_before)
{
    static const struct {
        const char *setting[2];
        const char *comparison;
    } cases[] = {
        {{"Health($x), ", ""}, "Health($x).hp == Health.hp + 1"},
        {{"Health($x), ", ""}, "Health($x).hp - Health.hp > 150"},
        {{"Guards+($x), ", ""}, "Health($x).hp > Health.hp + 150"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        terms scanned = put_between(unserved, cases[i].comparison);
        cr_assert_eq(update_by_depth(cases[i].setting, cases[i].comparison),
                     update_by_depth(cases[i].setting, scanned.text), "%s", cases[i].comparison);
    }
}
