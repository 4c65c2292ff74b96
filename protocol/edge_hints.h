/* Telling the world which edges are about to be changed, a few dozen at a time, so that it can
 * fetch their memory together. Only ends given by handle count. Nothing here is checked, or can
 * fail. */
#ifndef PROTOCOL_EDGE_HINTS_H
#define PROTOCOL_EDGE_HINTS_H

#include "protocol/message.h"

enum {
    EDGE_HINTS = 32,
};

typedef struct {
    const ecs_world *world;
    const char *relation;
    size_t count;
    ecs_entity ends[EDGE_HINTS * 2];
} edge_hints;

void edge_hints_begin(edge_hints *hints, const ecs_world *world);

/* Either end may be NULL. */
void edge_hints_add(edge_hints *hints, const char *relation, const cJSON *source,
                    const cJSON *target);

/* Adds the edge of a message that is a single relate or unrelate. */
void edge_hints_add_message(edge_hints *hints, const rpc_message *message);

void edge_hints_send(edge_hints *hints);

#endif
