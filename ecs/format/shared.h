/* What a snapshot and a delta encode alike. docs/storage.md describes both formats. */
#ifndef ECS_FORMAT_SHARED_H
#define ECS_FORMAT_SHARED_H

#include "ecs/world.h"

#define SNAPSHOT_MAGIC "ecsworld"

enum {
    SNAPSHOT_MAGIC_SIZE = sizeof SNAPSHOT_MAGIC - 1,
    SNAPSHOT_VERSION = 1,
    SAVED_AS_PRIVATE = 0, /* in place of a table's number of rows, which is then one */
};

void definition_encode(const definition *declared, ecs_buffer *out);

/* Creates or extends the definition, within a write. */
ECS_NODISCARD ecs_status definition_decode(ecs_world *world, decoder *in);

/* Gives NULL, and fails the decoder, unless the next id is a declared definition of this kind. */
definition *definition_decode_id(const ecs_world *world, ecs_kind kind, decoder *in);

/* Turns whatever went wrong while reading into ECS_ERR_CORRUPT, unless the reader is to blame. */
ECS_NODISCARD ecs_status format_verdict(ecs_world *world, const decoder *in, ecs_status status);

#endif
