/* The method table as an OpenRPC document. */
#ifndef PROTOCOL_DISCOVER_H
#define PROTOCOL_DISCOVER_H

#include "ecs/base/buffer.h"

/* Appends the document's members to an open object. */
void rpc_discovery_write(ecs_buffer *out);

#endif
