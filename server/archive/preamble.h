/* All that an export says before its rows. */
#ifndef SERVER_ARCHIVE_PREAMBLE_H
#define SERVER_ARCHIVE_PREAMBLE_H

#include "server/archive/properties.h"

ECS_NODISCARD bool preamble_write(ecs_world *world, room_facts facts, ecs_buffer *out);

#endif
