/* What differs between two states of a row, as the parts of a row of `change`. */
#ifndef PROTOCOL_LIVE_CHANGE_H
#define PROTOCOL_LIVE_CHANGE_H

#include "protocol/live/packed.h"

typedef struct {
    const row_types *types;
    arena *values;
    ecs_buffer *binary; /* either encoding may be NULL */
    row_writer *json;
} change_writer;

/* Writes what takes the row to these parts. */
void change_write(const change_writer *change, const packed_row *row, const ecs_buffer *parts);

#endif
