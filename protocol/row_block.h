/* Writing a query's rows, as the items of an array. Rows of components alone are all alike, so when
 * there are many, their keys are put together once and their floats are spelt a column at a time.
 * The text is the same as protocol/row.h gives, which writes all other rows. */
#ifndef PROTOCOL_ROW_BLOCK_H
#define PROTOCOL_ROW_BLOCK_H

#include "ecs/base/arena.h"

typedef struct row_form row_form;

/* For one run of a query. Start with the last two at zero. */
typedef struct {
    ecs_query *query;
    const ecs_world *world;
    ecs_buffer *out;
    arena *memory;
    bool has_sought_form;
    row_form *form; /* NULL if the rows have none, or there was no memory for it */
} row_block_writer;

/* An ecs_entities_visitor, whose context is the writer. */
bool row_block_write(void *context, const ecs_entity *entities, size_t count);

#endif
