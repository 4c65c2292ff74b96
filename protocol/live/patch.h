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
    u64_array distances;
    size_t column_size;
} patch;

/* A number for each of those rows. In column 0 it is how many places lie between it and the row
 * before. Each field has one of the next, which holds its difference, zigzagged. */
static inline uint64_t *patch_column(const patch *self, size_t column)
{
    return self->distances.items + column * self->column_size;
}

/* Overwrites the component in those of the rows that have it. Gives false without memory. */
ECS_NODISCARD bool patch_apply(patch *self, const row_types *types, packed_row *rows,
                               const uint32_t *places, const void *const *values, size_t count);

/* Appends the operation for a patch that found some rows to differ. */
void patch_write(const patch *self, ecs_buffer *out);

#endif
