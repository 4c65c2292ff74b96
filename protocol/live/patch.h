/* New values of one component for many rows, which is most of what a game sends: bringing the
 * packed rows up to date in place, and writing each field's difference in as few bits as it needs.
 */
#ifndef PROTOCOL_LIVE_PATCH_H
#define PROTOCOL_LIVE_PATCH_H

#include "protocol/live/packed.h"

/* It starts zeroed, and can be used again and again. */
typedef struct {
    const row_type *type;
    u32_array places; /* of the rows that differed, rising */

    /* For each of those, how many places lie between it and the one before, and then each field's
     * difference, zigzagged. */
    u64_array distances;
} patch;

/* Overwrites the component in those of the rows that have it. Gives false without memory. */
ECS_NODISCARD bool patch_apply(patch *self, const row_types *types, packed_row *rows,
                               const uint32_t *places, const void *const *values, size_t count);

/* Appends the operation for a patch that found some rows to differ. */
void patch_write(const patch *self, ecs_buffer *out);

#endif
