/* Paths that are turned round, remembered or indexed are those that a plain search finds. */
#include <stdlib.h>
#include <string.h>

#include "tests/query/shortcut.h"

enum {
    WORLDS = 4,
    SMALL_WORLDS = 16,
    MESH = 2000, /* several for each landmark */
    MESH_WIDTH = 40,
    LIKED = 20,
};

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
