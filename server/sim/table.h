/* Records as the user gets them, in CSV or JSON Lines. The columns are the seed, each --sweep, the
 * frame, and each sample. */
#ifndef SERVER_SIM_TABLE_H
#define SERVER_SIM_TABLE_H

#include "server/sim/samples.h"
#include "server/sim/variant.h"

typedef struct {
    bool is_csv;
    cJSON *columns; /* an object, in which those that are the same all through a run have values */
    const cJSON *frame_column;
} table;

/* It lives in the error's arena. Fails if two columns have the same name. */
ECS_NODISCARD bool table_init(table *self, bool is_csv, const variant *run,
                              const sample_list *samples, rpc_error *error);

void table_write_header(const table *self, ecs_buffer *out);

/* Fails unless the record is that frame's, and has a value for each sample. */
ECS_NODISCARD bool table_write_row(const table *self, const ecs_buffer *record, uint64_t frame,
                                   ecs_buffer *out, rpc_error *error);

#endif
