/* A subscription's rows, kept up to date from its deltas. It starts zeroed. */
#ifndef ECSCTL_INSPECT_MIRROR_H
#define ECSCTL_INSPECT_MIRROR_H

#include "ecs/base/array.h"
#include "ecs/base/map.h"
#include "protocol/json_read.h"

typedef struct {
    hash_map rows; /* by handle */
    arena memory;
    size_t used_when_tidy;
} mirror;

/* Takes the result of `subscribe`, or a delta's params. Fails only for want of memory. */
ECS_NODISCARD bool mirror_apply(mirror *self, const cJSON *delta);

/* The handles in ascending order, appended to an empty array. */
ECS_NODISCARD bool mirror_list(const mirror *self, u64_array *handles);

const cJSON *mirror_row(const mirror *self, uint64_t entity);
void mirror_clear(mirror *self);

#endif
