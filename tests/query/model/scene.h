/* A random world, with its edges, paths and depths tabulated by brute force. Entities go by number,
 * in the order of their handles. Values are not tabulated, so they may change. */
#ifndef TESTS_QUERY_MODEL_SCENE_H
#define TESTS_QUERY_MODEL_SCENE_H

#include "tests/support/fixture.h"
#include "tests/support/rng.h"

enum {
    MOST_ENTITIES = 400,
    ANYONE = MOST_ENTITIES, /* stands for a wildcard in the tables */
    NOBODY = -1,
};

enum {
    POSITION,
    HEALTH,
    FROZEN,
    COMPONENT_COUNT,
};

enum {
    CHILD_OF,
    LIKES,
    NEAR,
    MARRIED,
    NEEDS,
    OWNS,
    SERVES,   /* exclusive and acyclic, with an i32 on each edge */
    OWNED_BY, /* the inverse names come last */
    COMMANDS,
    RELATION_COUNT,
    ANY_RELATION = RELATION_COUNT,
};

typedef bool pair_table[ANYONE + 1][ANYONE + 1];

typedef struct {
    fixture *f;
    rng random;
    uint64_t seed;
    bool is_open; /* in a transaction that has deleted things */
    ecs_transaction transaction;

    const ecs_definition *components[COMPONENT_COUNT];
    const ecs_definition *relations[RELATION_COUNT];
    int count;
    ecs_entity handles[MOST_ENTITIES];
    pair_table edges[RELATION_COUNT + 1];
    pair_table paths[RELATION_COUNT];
    int depths[RELATION_COUNT][MOST_ENTITIES]; /* under the acyclic relations */
} scene;

/* It has about `size` entities, and at least one. */
scene *scene_create(uint64_t seed, int size);
void scene_destroy(scene *stage);

int scene_below(scene *stage, int bound);
int scene_number_of(const scene *stage, ecs_entity entity);

/* These give NULL or NOBODY if there is none, or if they are given NOBODY. */
const void *scene_component(const scene *stage, int entity, int component);
int scene_target(const scene *stage, int entity, int relation);
int scene_ancestor_with(const scene *stage, int entity, int relation, int component);

/* So many worlds, times the variable QUERY_ROUNDS. */
uint64_t times_rounds(uint64_t worlds);

#endif
