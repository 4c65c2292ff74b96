/* Writing the members of a row: an entity with its name, components and edges. */
#ifndef PROTOCOL_ROW_H
#define PROTOCOL_ROW_H

#include "ecs/ecs.h"

typedef struct {
    ecs_row_visitor visitor; /* for the world to fill the row through */
    ecs_buffer *out;
    const ecs_definition *open; /* the latest component or relation, or NULL */
} row_writer;

/* `out` ends inside the row's open object, and does so again after row_end(). */
void row_begin(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity);
void row_end(row_writer *row);

#endif
