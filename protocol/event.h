/* A net change as the event that observers are sent. */
#ifndef PROTOCOL_EVENT_H
#define PROTOCOL_EVENT_H

#include "ecs/ecs.h"

const char *rpc_event_name(ecs_change_kind kind);

/* The second leaves its object open, for more members. */
void rpc_event_write(ecs_buffer *out, const ecs_change *change);
void rpc_event_begin(ecs_buffer *out, const ecs_change *change);

/* An `events` notification: begin it, add each event as an item, and end it. */
void rpc_events_begin(ecs_buffer *out, uint64_t subscription, uint64_t tick);
void rpc_events_end(ecs_buffer *out, bool is_reset);

#endif
