/* The ways in which a world is held against the model. Each fails the test on a difference. */
#ifndef TESTS_ECS_MODEL_CHECK_H
#define TESTS_ECS_MODEL_CHECK_H

#include "tests/ecs/model/model.h"
#include "tests/support/rng.h"

/* The world is valid, and every way of reading it agrees with the model. */
void check_state(ecs_world *world, const model *m);

/* A random query matches what brute force finds, and has the right rows. */
void check_query(ecs_world *world, const model *m, rng *random);

/* The open transaction's change set leads from `before` to `after`, in a proper order and with
 * nothing to spare. */
void check_changes(ecs_world *world, const model *before, const model *after);

/* Applies an addition, set or removal, which must fit the facts that `m` has. */
void replay_fact_change(model *m, const ecs_change *change);

/* Adds rows to a model's facts, asserting that none comes twice. */
typedef struct {
    model *into;
    ecs_entity entity;
} row_reader;

ecs_row_visitor row_reader_visitor(row_reader *reader);

#endif
