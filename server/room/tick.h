/* A room's queue and its ticks.
 *
 * A tick is one transaction on the world: the seats that have fallen vacant; the queued commands in
 * order, each atomic; in a frame, the timers and systems; and the hooks. Then its net change goes
 * to the journal, to observers and to subscribers, and the replies are sealed behind its gate.
 *
 * A connection whose messages have had their share of a tick's time has the rest held over, as if
 * they had yet to arrive, and so have all once they have had the room's share between them. So
 * every tick empties the queue, and none lasts as long as a pipeline or a crowd would make it. */
#ifndef SERVER_ROOM_TICK_H
#define SERVER_ROOM_TICK_H

#include "server/room/room.h"

typedef enum {
    TICK_COMMANDS,
    TICK_FRAME,
    TICK_AWAITED_FRAME, /* somebody will be told of it, so it must be journalled at once */
} tick_kind;

/* Queues a message, which takes `size` bytes in its connection's arena. False without memory. */
ECS_NODISCARD bool room_enqueue(connection *sender, const rpc_message *message, size_t size);

/* The same, but it is held over from the start. Its connection has nothing queued. */
ECS_NODISCARD bool room_hold_over(connection *sender, const rpc_message *message, size_t size);

/* Queues again what was held over, for a tick in this turn; or answers it, if the room is gone. */
void room_requeue(connection *sender);

/* Whether its queue is so long that its members must wait for the next tick, which wakes them. */
bool room_is_congested(const room *self);

/* Gives false if the tick was rolled back, for want of memory to journal it. */
bool room_tick(room *self, tick_kind kind);

/* The same, for a frame whose dt is not the room's own. */
bool room_tick_with_dt(room *self, tick_kind kind, double dt);

/* Runs a tick at once, with a write of the server's own after the queue. It fails as that does. */
typedef bool (*room_task)(rpc_call *call, void *context);
ECS_NODISCARD bool room_tick_with_task(room *self, room_task work, void *context, rpc_error *error);

/* Sees that a tick comes: in this turn, unless the room has a timer. */
void room_request_tick(room *self);

#endif
