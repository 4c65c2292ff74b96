/* A second world that is kept level with the first by saved bytes alone, as after a restart. */
#ifndef TESTS_ECS_MODEL_REPLICA_H
#define TESTS_ECS_MODEL_REPLICA_H

#include "ecs/ecs.h"

typedef struct {
    ecs_world *world;
    ecs_world_options options;
} replica;

/* Replaces the replica with a whole copy, which must even iterate in the same order. `space` is
 * the original's, or NULL. */
void replica_reload(replica *copy, ecs_world *original, ecs_id_space *space);

/* Applies the changes of a transaction that the original has just committed. */
void replica_follow(replica *copy, ecs_world *original, ecs_id_space *space,
                    const ecs_buffer *changes);

void replica_clear(replica *copy);

#endif
