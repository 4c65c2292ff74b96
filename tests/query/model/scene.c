/* Building a random world, and tabulating it. */
#include "tests/query/model/scene.h"
#include "tests/support/environment.h"

#include <stdio.h>
#include <stdlib.h>

int scene_below(scene *stage, int bound)
{
    return (int)rng_below(&stage->random, (size_t)bound);
}

static ecs_entity someone(scene *stage)
{
    return stage->handles[scene_below(stage, stage->count)];
}

static void find_definitions(scene *stage)
{
    static const char *const components[] = {"Position", "Health", "Frozen"};
    static const char *const relations[] = {"ChildOf", "Likes",  "Near",    "Married", "Needs",
                                            "Owns",    "Serves", "OwnedBy", "Commands"};
    define(stage->f, (ecs_definition){ECS_RELATION, "Serves", FIELDS({"rank", ECS_I32, 0}),
                                      .exclusive = true, .acyclic = true, .inverse = "Commands"});
    for (int i = 0; i < COMPONENT_COUNT; i++)
        stage->components[i] = ecs_definition_find(stage->f->world, components[i]);
    for (int i = 0; i < RELATION_COUNT; i++)
        stage->relations[i] = ecs_definition_find(stage->f->world, relations[i]);
}

/* A large world keeps most entities in one table, so that the table spans several blocks. */
static void add_entity(scene *stage, bool is_large)
{
    fixture *f = stage->f;
    char name[32];
    snprintf(name, sizeof name, "e%x", (unsigned)rng_next(&stage->random));
    ecs_entity entity = spawn(f, name);
    stage->handles[stage->count++] = entity;

    bool is_typical = is_large && scene_below(stage, 5) > 0;
    position place = {(float)scene_below(stage, 8) / 2, (float)scene_below(stage, 4)};
    if (is_typical || scene_below(stage, 3) > 0)
        ASSERT_OK(ecs_set(f->world, entity, f->position, &place));
    if (is_typical || scene_below(stage, 3) > 0)
        set_health(f, entity, scene_below(stage, 4));
    if (!is_typical && scene_below(stage, 3) == 0)
        ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
}

static void add_edges(scene *stage, int relation, int count)
{
    const ecs_definition *type = stage->relations[relation];
    ecs_entity hub = someone(stage);
    bool has_hub = scene_below(stage, 3) == 0;
    for (int i = 0; i < count; i++) {
        int32_t number = scene_below(stage, 4);
        ecs_entity source = someone(stage);
        ecs_entity target = has_hub && scene_below(stage, 4) > 0 ? hub : someone(stage);
        ecs_status status = ecs_relate(stage->f->world, source, type->id, target,
                                       type->size == sizeof number ? &number : NULL);
        cr_assert(status == ECS_OK || status == ECS_ERR_CYCLE);
    }
}

/* Leaves out whoever has children, whose death could empty the world. */
static void delete_some(scene *stage, int count)
{
    for (int i = 0; i < count && stage->count > 1; i++) {
        ecs_entity *victim = &stage->handles[scene_below(stage, stage->count)];
        if (ecs_sources(stage->f->world, *victim, ECS_CHILD_OF, NULL, 0) > 0)
            continue;
        delete_entity(stage->f, *victim);
        *victim = stage->handles[--stage->count];
    }
}

static int compare_handles(const void *left, const void *right)
{
    ecs_entity a = *(const ecs_entity *)left;
    ecs_entity b = *(const ecs_entity *)right;
    return (a > b) - (a < b);
}

int scene_number_of(const scene *stage, ecs_entity entity)
{
    const ecs_entity *found =
        bsearch(&entity, stage->handles, (size_t)stage->count, sizeof entity, compare_handles);
    if (!found) /* an assertion that passes is too slow for the inner loops */
        cr_assert_fail("the entity is not alive");
    return (int)(found - stage->handles);
}

static void mark(pair_table pairs, int source, int target)
{
    pairs[source][target] = pairs[source][ANYONE] = true;
    pairs[ANYONE][target] = pairs[ANYONE][ANYONE] = true;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the world is large
static void mark_paths(scene *stage, int relation, int start, int from)
{
    ecs_entity targets[MOST_ENTITIES];
    size_t count = ecs_targets(stage->f->world, stage->handles[from],
                               stage->relations[relation]->id, targets, MOST_ENTITIES);
    for (size_t i = 0; i < count; i++) {
        int to = scene_number_of(stage, targets[i]);
        mark(stage->edges[relation], from, to);
        if (relation < OWNED_BY)
            mark(stage->edges[ANY_RELATION], from, to);
        if (!stage->paths[relation][start][to]) {
            mark(stage->paths[relation], start, to);
            mark_paths(stage, relation, start, to);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the world is large
static int measure_depth(scene *stage, int relation, int entity)
{
    int *depth = &stage->depths[relation][entity];
    bool is_known = *depth > 0;
    for (int target = 0; !is_known && target < stage->count; target++) {
        int below =
            stage->edges[relation][entity][target] ? measure_depth(stage, relation, target) + 1 : 0;
        *depth = below > *depth ? below : *depth;
    }
    return *depth;
}

static void tabulate(scene *stage)
{
    qsort(stage->handles, (size_t)stage->count, sizeof(ecs_entity), compare_handles);
    for (int relation = 0; relation < RELATION_COUNT; relation++) {
        for (int entity = 0; entity < stage->count; entity++)
            mark_paths(stage, relation, entity, entity);
        bool has_depths = stage->relations[relation]->acyclic || relation == COMMANDS;
        for (int entity = 0; has_depths && entity < stage->count; entity++)
            measure_depth(stage, relation, entity);
    }
}

scene *scene_create(uint64_t seed, int size)
{
    scene *stage = calloc(1, sizeof *stage);
    cr_assert_not_null(stage);
    stage->f = fixture_create();
    stage->seed = stage->random.state = seed;
    find_definitions(stage);

    /* The early deaths make the order of handles differ from that of slots and rows. */
    int churn = 1 + size / 30;
    for (int round = 0; round < 2; round++) {
        delete_some(stage, churn);
        while (stage->count < size)
            add_entity(stage, size > 100);
    }
    for (int relation = 0; relation < OWNED_BY; relation++)
        add_edges(stage, relation, scene_below(stage, size * 2));

    stage->is_open = scene_below(stage, 3) == 0;
    if (stage->is_open) {
        stage->transaction = ecs_begin(stage->f->world);
        delete_some(stage, churn + 1);
        ASSERT_OK(ecs_unrelate_all(stage->f->world, someone(stage), stage->f->likes));
        add_entity(stage, false);
    }
    tabulate(stage);
    return stage;
}

void scene_destroy(scene *stage)
{
    if (stage->is_open)
        ecs_rollback(stage->f->world, stage->transaction);
    fixture_destroy(stage->f);
    free(stage);
}

const void *scene_component(const scene *stage, int entity, int component)
{
    return entity == NOBODY
               ? NULL
               : ecs_get(stage->f->world, stage->handles[entity], stage->components[component]->id);
}

int scene_target(const scene *stage, int entity, int relation)
{
    ecs_entity target = entity == NOBODY ? 0
                                         : ecs_target(stage->f->world, stage->handles[entity],
                                                      stage->relations[relation]->id);
    return target ? scene_number_of(stage, target) : NOBODY;
}

int scene_ancestor_with(const scene *stage, int entity, int relation, int component)
{
    do
        entity = scene_target(stage, entity, relation);
    while (entity != NOBODY && !scene_component(stage, entity, component));
    return entity;
}

uint64_t times_rounds(uint64_t worlds)
{
    size_t rounds = from_environment("QUERY_ROUNDS", 1);
    cr_assert_gt(rounds, 0, "QUERY_ROUNDS must be a number above 0");
    return worlds * rounds;
}
