/* A net change as the event that observers are sent. */
#ifndef PROTOCOL_EVENT_H
#define PROTOCOL_EVENT_H

#include "ecs/ecs.h"

void rpc_event_write(ecs_buffer *out, const ecs_change *change);

/* An `events` notification: begin it, add each event as an item, and end it. */
void rpc_events_begin(ecs_buffer *out, uint64_t subscription, uint64_t tick);
void rpc_events_end(ecs_buffer *out);

#endif
