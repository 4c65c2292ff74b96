/* What differs between two worlds of one room, written as the events that observers are sent.
 * Definitions are matched by name, as their ids and fields may differ. */
#ifndef SERVER_HISTORY_DIFFERENCE_H
#define SERVER_HISTORY_DIFFERENCE_H

#include "protocol/error.h"

typedef struct {
    ecs_world *before;
    ecs_world *after;
    ecs_entity only; /* or 0 for all */
    uint64_t most_events;
} difference_request;

/* Appends the members "events", "counts", "context" and "definitions". Gives false without memory.
 */
ECS_NODISCARD bool difference_write(difference_request request, ecs_buffer *out);

#endif
