/* One write, described so that it can be made both to a world and to the model. */
#ifndef TESTS_ECS_MODEL_OPERATION_H
#define TESTS_ECS_MODEL_OPERATION_H

#include "tests/ecs/model/model.h"
#include "tests/support/rng.h"

typedef enum {
    OP_SPAWN,
    OP_DELETE,
    OP_SET,
    OP_REMOVE,
    OP_RELATE,
    OP_UNRELATE,
    OP_UNRELATE_ALL,
    /* A defer scope refuses the rest. */
    OP_DEFINE,
    OP_UNDEFINE,
    OP_PROPERTY,
    OP_RESET,
    OP_KINDS,
} operation_kind;

enum {
    MOST_CHOSEN_PARTS = 3,
    MOST_PARTS = MOST_CHOSEN_PARTS + BALLAST_SLOTS,
};

/* A component or relation that an operation names. */
typedef struct {
    uint32_t slot;
    bool has_value;
    model_value value;
} operation_part;

typedef struct {
    operation_kind kind;
    ecs_entity entity; /* of a spawn, filled in when it is performed */
    ecs_entity other;  /* an edge's target, or a second entity to delete; or 0 */
    operation_part parts[MOST_PARTS];
    size_t part_count;
    uint8_t name; /* of a spawn or a property */
    uint8_t text; /* of a property */
    model_definition definition;
} operation;

typedef struct {
    ecs_status status;
    size_t deleted;
} outcome;

/* What sort of world the random operations tend toward. */
typedef struct {
    size_t population;
    uint32_t relation_slots; /* how many are in use */
    bool has_hub;            /* one entity is an end of most edges */
    bool has_ballast;        /* most entities are spawned with all of it */
    uint8_t weights[OP_KINDS];
} workload;

/* Chooses an operation whose entities are alive and whose slots are defined. */
operation operation_choose(rng *random, const model *m, const workload *load);

/* Gives 0 if there is no entity. */
ecs_entity choose_entity(rng *random, const model *m);

/* Gives false if none of the `count` slots from `first` is defined. */
bool choose_slot(rng *random, const model *m, uint32_t first, uint32_t count, uint32_t *slot);

outcome operation_perform(ecs_world *world, operation *op);

/* Does to the model what the operation should do to a world. */
outcome operation_predict(model *m, const operation *op);

#endif
