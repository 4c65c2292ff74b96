/* Scripts that are shared objects. Each is loaded from a private copy in memory, so a room has its
 * own statics, and the file can be rebuilt in place while rooms run the old code. */
#ifndef SERVER_LOGIC_MODULE_H
#define SERVER_LOGIC_MODULE_H

#include "server/logic/script.h"
#include "server/logic/source.h"

ECS_NODISCARD bool module_load(ecsd_room *script, const script_source *source);

/* Does nothing to a script that is not a module. */
void module_unload(ecsd_room *script);

#endif
