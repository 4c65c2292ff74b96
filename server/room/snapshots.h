/* A room's snapshots: automatic ones, which keep its journal short, and those that users ask for.
 * All are taken between ticks. */
#ifndef SERVER_ROOM_SNAPSHOTS_H
#define SERVER_ROOM_SNAPSHOTS_H

#include "server/room/room.h"

void room_snapshot_if_due(room *self);

/* `label` may be NULL. A durable room's snapshot is on disk once its worker's journal has done as
 * many snapshots as it had begun when this returned. */
ECS_NODISCARD bool room_snapshot(room *self, const char *label, uint64_t *id, rpc_error *error);

/* `which` is an id or a label. */
ECS_NODISCARD bool room_snapshot_delete(room *self, const cJSON *which, rpc_error *error);

/* Appends each as an item, oldest first. */
void room_snapshots_write(const room *self, ecs_buffer *out);

void room_snapshots_clear(room *self);

#endif
