/* What differs between two worlds of one room, as members of room.diff's result. Definitions are
 * matched by name, as their ids and fields may differ. */
#ifndef SERVER_HISTORY_DIFFERENCE_H
#define SERVER_HISTORY_DIFFERENCE_H

#include "protocol/error.h"

typedef struct {
    ecs_world *before;
    ecs_world *after;
    ecs_entity only; /* or 0 for all */
    uint64_t most_events;
} difference_request;

/* Those that can fail give false without memory. This appends "events", which are as observers are
 * sent them, "counts", and "breakdown" if it left events out. */
ECS_NODISCARD bool difference_write_entities(difference_request request, ecs_buffer *out);

/* These append "context" and "definitions". */
ECS_NODISCARD bool difference_write_context(difference_request request, ecs_buffer *out);
void difference_write_definitions(difference_request request, ecs_buffer *out);

/* By name, type and order. */
bool have_same_fields(const ecs_definition *one, const ecs_definition *other);

#endif
