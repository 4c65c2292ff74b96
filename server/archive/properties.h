/* The lines that stand for a world's properties, in both directions.
 *
 * The daemon trusts the texts that it keeps there, so each has a line of its own shape, which is
 * checked. Only a property that the daemon does not read, such as a module's, is carried as text.
 */
#ifndef SERVER_ARCHIVE_PROPERTIES_H
#define SERVER_ARCHIVE_PROPERTIES_H

#include "server/logic/stage.h"

/* What the "room" line says that its world does not. */
typedef struct {
    bool is_durable;
    uint64_t frame;
} room_facts;

void properties_write_room(const ecs_world *world, room_facts facts, ecs_buffer *out);

/* The context, timers and seats, and the rest. The schema has the views and systems. */
void properties_write_rest(const ecs_world *world, ecs_buffer *out);

/* Each of these takes the value of its line as the call's params, unchecked. */
ECS_NODISCARD bool properties_read_room(rpc_call *call, room_facts *facts);
ECS_NODISCARD bool properties_read_context(rpc_call *call);
ECS_NODISCARD bool properties_read_timers(rpc_call *call);
ECS_NODISCARD bool properties_read_timer(rpc_call *call);
ECS_NODISCARD bool properties_read_seat(rpc_call *call);
ECS_NODISCARD bool properties_read_other(rpc_call *call);

#endif
