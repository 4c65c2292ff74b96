/* The shortcuts that only a large world brings on, and that random queries seldom meet: indexed
 * joins, rivals, searches turned round, and paths that are remembered. Each answer is compared with
 * one that is reached without the shortcut. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ecs/base/hash.h"
#include "tests/query/ask.h"
#include "tests/query/model/scene.h"

enum {
    WORLDS = 4,
    ENTITIES = 270, /* more than a block */
    SMALL_WORLDS = 16,
    SMALL_WORLD = 101, /* the fewest of which most have a position */
    JOINS = 20,
    FORMULAS = 60,
    MOST_COMPARED = 7, /* more than an index serves */
    MESH = 2000,       /* several for each landmark */
    MESH_WIDTH = 40,
    LIKED = 20,
};

/* A multiset of rows of entities. */
typedef struct {
    size_t count;
    uint64_t sum;
} digest;

static void digest_add(digest *rows, ecs_entity first, ecs_entity second)
{
    rows->count++;
    rows->sum += hash_mix(hash_mix(first) + second);
}

static bool hear_row(void *rows, const ecs_scalar *values, size_t count)
{
    digest_add(rows, values[0].entity, count > 1 ? values[1].entity : 0);
    return true;
}

static bool hear_entities(void *rows, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest_add(rows, entities[i], 0);
    return true;
}

static digest answer_with(const scene *stage, ecs_query_text text, const ecs_query_options *options)
{
    digest rows = {0};
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(stage->f->world, &text, &query));
    ASSERT_OK(text.select ? ecs_query_select(query, options, hear_row, &rows)
                          : ecs_query_each(query, options, hear_entities, &rows));
    ecs_query_destroy(query);
    return rows;
}

static digest answer(const scene *stage, ecs_query_text text)
{
    return answer_with(stage, text, NULL);
}

static void assert_digest(const scene *stage, ecs_query_text text, digest expected)
{
    digest found = answer(stage, text);
    cr_assert(found.count == expected.count && found.sum == expected.sum,
              "world %d, %s: %zu rows, and there should be %zu", (int)stage->seed, text.terms,
              found.count, expected.count);
}

/* Spreads the values on both sides of 0, so that few pairs match and some lie on a boundary. */
static void scatter(scene *stage)
{
    fixture *f = stage->f;
    for (int i = 0; i < stage->count; i++) {
        position place = {(float)(scene_below(stage, 41) - 20) / 2,
                          (float)(scene_below(stage, 21) - 10)};
        if (scene_component(stage, i, POSITION))
            ASSERT_OK(ecs_set(f->world, stage->handles[i], f->position, &place));
        if (scene_component(stage, i, HEALTH))
            set_health(f, stage->handles[i], scene_below(stage, 200) - 100);
        char label[16];
        snprintf(label, sizeof label, "%.*s", scene_below(stage, 3), &"abcdefgh"[i % 7]);
        if (scene_below(stage, 2))
            set_label(f, stage->handles[i], label);
    }
}

typedef struct {
    char text[1024];
} terms;

static terms put_between(const char *const around[2], const char *comparison)
{
    terms whole;
    snprintf(whole.text, sizeof whole.text, "%s%s%s", around[0], comparison, around[1]);
    return whole;
}

static const char *const settings[][2] = {
    {"Position($x), ", ""},
    {"Likes($x, *), $x != $this, ", ""},
    {"!(Health($x).hp > 0, ", ")"},
    {"Frozen || (Health($x).hp > 0, ", ")"},
};

/* Around a comparison, this means the same, and no index serves it. */
static const char *const unserved[] = {"if(", ", 'yes', 'no') == 'yes'"};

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

static const char *const symbols[] = {"<", "<=", ">", ">=", "==", "!="};

static void append(terms *whole, const char *more)
{
    size_t length = strlen(whole->text);
    snprintf(whole->text + length, sizeof whole->text - length, "%s", more);
}

/* Adds a comparison to one list, and the same in a form that no index serves to another. Some are
 * negated. */
static void add_both_forms(scene *stage, const char *comparison, terms *indexed, terms *scanned)
{
    static const char *const signs[][2] = {{"", ""}, {"", ""}, {"!(", ")"}};
    const char *const *sign = signs[scene_below(stage, COUNT_OF(signs))];
    const char *comma = *indexed->text ? ", " : "";
    append(indexed, comma);
    append(indexed, put_between(sign, comparison).text);
    append(scanned, comma);
    append(scanned, put_between(sign, put_between(unserved, comparison).text).text);
}

static void add_comparison(scene *stage, terms *indexed, terms *scanned)
{
    static const char *const sides[][2] = {
        {"Health.hp", "Health($x).hp"},
        {"Health.hp + 9", "Health($x).hp"},
        {"Position.x", "Position($x).x - 1"},
        {"-Position.y", "Position($x).y"},
        {"1 / Position.y", "1 / Position($x).x"},
        {"sqrt(Position.x)", "coalesce(Health($x).hp, 2)"},
        {"Label.text", "Label($x).text"},
        {"name()", "name($x)"},
        {"$this + 0", "$x"},
        {"abs(Position.x - Position($x).x)", "4"},
        {"distance(Position, Position($x))", "9"},
    };
    const char *const *pair = sides[scene_below(stage, COUNT_OF(sides))];
    const char *symbol = symbols[scene_below(stage, COUNT_OF(symbols))];
    int left = scene_below(stage, 2);
    terms comparison;
    snprintf(comparison.text, sizeof comparison.text, "%s %s %s", pair[left], symbol,
             pair[1 - left]);
    add_both_forms(stage, comparison.text, indexed, scanned);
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

typedef enum {
    IS_ON_A_CYCLE,
    REACHES_THE_WEAK,
    REACHES_NO_WEAK,
    IS_REACHED_BY_THE_WEAK,
    REACHES_ITS_PARENT,
    REACHES_ITS_EQUAL,
    PATH_QUESTION_COUNT,
} path_question;

static bool is_joined_to_the_weak(const scene *stage, int relation, int entity, bool is_source)
{
    for (int other = 0; other < stage->count; other++) {
        const int32_t *health = scene_component(stage, other, HEALTH);
        if (stage->paths[relation][is_source ? entity : other][is_source ? other : entity] &&
            health && *health < -80)
            return true;
    }
    return false;
}

static bool reaches_its_equal(const scene *stage, int relation, int entity)
{
    const int32_t *own = scene_component(stage, entity, HEALTH);
    for (int other = 0; own && other < stage->count; other++) {
        const int32_t *health = scene_component(stage, other, HEALTH);
        if (stage->paths[relation][entity][other] && health && *health / 40 == *own / 40)
            return true;
    }
    return false;
}

static bool holds(const scene *stage, path_question asked, int relation, int entity)
{
    int parent = scene_target(stage, entity, CHILD_OF);
    if (asked == IS_ON_A_CYCLE)
        return stage->paths[relation][entity][entity];
    if (asked == REACHES_ITS_EQUAL)
        return reaches_its_equal(stage, relation, entity);
    if (asked == REACHES_ITS_PARENT)
        return parent != NOBODY && stage->paths[relation][entity][parent];
    return is_joined_to_the_weak(stage, relation, entity, asked != IS_REACHED_BY_THE_WEAK) !=
           (asked == REACHES_NO_WEAK);
}

static void check_paths(const scene *stage, path_question asked, int relation)
{
    static const char *const wordings[][2] = {
        [IS_ON_A_CYCLE] = {"", "+($this)"},
        [REACHES_THE_WEAK] = {"", "+($x), Health($x).hp < -80"},
        [REACHES_NO_WEAK] = {"!(", "+($x), Health($x).hp < -80)"},
        [IS_REACHED_BY_THE_WEAK] = {"", "+($x, $this), Health($x).hp < -80"},
        [REACHES_ITS_PARENT] = {"ChildOf($x), ", "+($x)"},
        /* Under !, the path cannot bind $x, and is tested for each pair. */
        [REACHES_ITS_EQUAL] = {"trunc(Health.hp / 40) == trunc(Health($x).hp / 40), !!", "+($x)"},
    };
    digest expected = {0};
    for (int entity = 0; entity < stage->count; entity++) {
        if (holds(stage, asked, relation, entity))
            digest_add(&expected, stage->handles[entity], 0);
    }
    terms worded = put_between(wordings[asked], stage->relations[relation]->name);
    assert_digest(stage, QUERY(worded.text), expected);
}

Test(query_shortcut, paths_are_those_of_a_search_from_each_entity)
{
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        scene *stage = scene_create(seed, ENTITIES);
        scatter(stage);
        for (int relation = 0; relation < RELATION_COUNT; relation++) {
            for (path_question asked = 0; asked < PATH_QUESTION_COUNT; asked++)
                check_paths(stage, asked, relation);
        }
        scene_destroy(stage);
    }
}

Test(query_shortcut, the_best_that_a_path_reaches_is_as_good_as_all)
{
    static const char *const paths[][2] = {
        {"Likes+($x), ", ""},
        {"!(Guards+($x), ", ")"},
        {"Health, !(Guards+($x, $this), !Frozen($x), Likes($x, $y), Health($y).hp > 0, ", ")"},
        {"ChildOf($y), Guards+($y, $x), ", ""},
        {"Guards+($x), (Health.hp + Health($x).hp) % 16 == 0, ", ""}, /* the best may fail this */
    };
    scene *stage = scene_create(1, ENTITIES);
    scatter(stage);
    for (int i = 1; i < stage->count; i++)
        relate(stage->f, stage->handles[i], stage->f->guards, stage->handles[i - 1]);
    int answered = 0;
    for (size_t asked = 0; asked < JOINS * COUNT_OF(paths); asked++) {
        terms indexed = {""};
        terms scanned = {""};
        add_comparison(stage, &indexed, &scanned);
        const char *const *setting = paths[asked % COUNT_OF(paths)];
        terms plain = put_between(setting, indexed.text);
        terms disguised = put_between(setting, scanned.text);
        digest expected = answer(stage, QUERY(disguised.text));
        assert_digest(stage, QUERY(plain.text), expected);
        answered += expected.count > 0;
    }
    cr_assert_gt(answered, JOINS * 2);
    scene_destroy(stage);
}

Test(query_shortcut, a_join_that_is_indexed_by_its_path_finds_what_a_test_of_each_pair_does)
{
    static const char *const paths[] = {"Guards+($x)", "Guards+($x, $this)", "Needs+($x)",
                                        "OwnedBy+($x)", "Near+($x)"};
    static const char *const comparisons[] = {
        "Health.hp < Health($x).hp",
        "Health.hp % 2 == Health($x).hp % 2, Position.x >= Position($x).x",
    };
    for (uint64_t seed = 0; seed < times_rounds(3); seed++) {
        scene *stage = scene_create(seed, ENTITIES);
        scatter(stage);
        fixture *f = stage->f;
        /* A deep tree, the same upside down, and then one whose branches merge. */
        for (int i = 1; i < stage->count; i++) {
            for (int edges = seed % 3 == 2 ? 2 : 1; edges > 0; edges--) {
                int ends[] = {i, i - 1 - scene_below(stage, i < 3 ? i : 3)};
                relate(f, stage->handles[ends[seed % 3 == 1]], f->guards,
                       stage->handles[ends[seed % 3 != 1]]);
            }
        }
        for (size_t asked = 0; asked < COUNT_OF(paths) * COUNT_OF(comparisons); asked++) {
            terms tested = {"!!"};
            append(&tested, paths[asked % COUNT_OF(paths)]);
            append(&tested, ", ");
            append(&tested, comparisons[asked / COUNT_OF(paths)]);
            assert_digest(stage, QUERY(tested.text + strlen("!!"), SELECT("$this", "$x")),
                          answer(stage, QUERY(tested.text, SELECT("$this", "$x"))));
        }
        scene_destroy(stage);
    }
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

/* So many tests bring on the index of paths, which then answers for most of the pairs. */
static void check_every_pair(const scene *stage, int relation)
{
    static const char *const wording[] = {"Position, Position($x), !!", "+($x)"};
    digest expected = {0};
    for (int source = 0; source < stage->count; source++) {
        for (int target = 0; target < stage->count; target++) {
            if (stage->paths[relation][source][target] &&
                scene_component(stage, source, POSITION) &&
                scene_component(stage, target, POSITION))
                digest_add(&expected, stage->handles[source], stage->handles[target]);
        }
    }
    terms worded = put_between(wording, stage->relations[relation]->name);
    assert_digest(stage, QUERY(worded.text, SELECT("$this", "$x")), expected);
}

Test(query_shortcut, the_index_of_paths_is_right_for_every_pair)
{
    for (uint64_t seed = 0; seed < SMALL_WORLDS; seed++) {
        scene *stage = scene_create(seed, SMALL_WORLD);
        for (int relation = 0; relation < RELATION_COUNT; relation++)
            check_every_pair(stage, relation);
        scene_destroy(stage);
    }
}

typedef bool mesh_row[MESH];

/* A grid with holes, or random links from each row to the next. It fills in `reaches` too. */
static void add_mesh(scene *stage, const ecs_entity *members, bool is_grid, mesh_row *reaches)
{
    for (int source = 0; source < MESH; source++) {
        int row_above = (source / MESH_WIDTH - 1) * MESH_WIDTH;
        for (int nth = 0; nth < 2; nth++) {
            int beside = source % MESH_WIDTH > 0 ? source - 1 : NOBODY;
            int in_grid = nth == 0 ? beside : source - MESH_WIDTH;
            int target = is_grid ? in_grid : row_above + scene_below(stage, MESH_WIDTH);
            if (target < 0 || scene_below(stage, 10) == 0)
                continue;
            relate(stage->f, members[source], stage->f->follows, members[target]);
            reaches[source][target] = true;
            for (int further = 0; further < target; further++)
                reaches[source][further] |= reaches[target][further];
        }
    }
}

Test(query_shortcut, the_index_of_paths_is_right_in_a_mesh)
{
    for (uint64_t seed = 0; seed < times_rounds(2); seed++) {
        scene *stage = scene_create(seed, 1);
        mesh_row *reaches = calloc(MESH, sizeof *reaches);
        cr_assert_not_null(reaches);
        ecs_entity members[MESH];
        for (int i = 0; i < MESH; i++)
            members[i] = spawn(stage->f, NULL);
        add_mesh(stage, members, seed % 2, reaches);
        digest expected = {0};
        for (int source = 0; source < MESH; source++) {
            for (int target = scene_below(stage, MESH / LIKED); target < MESH;
                 target += MESH / LIKED) {
                relate(stage->f, members[source], stage->f->guards, members[target]);
                if (reaches[source][target])
                    digest_add(&expected, members[source], members[target]);
            }
        }
        assert_digest(stage, QUERY("Guards($x), !!Follows+($x)", SELECT("$this", "$x")), expected);
        free(reaches);
        scene_destroy(stage);
    }
}
