/* A script's hooks. They go by the names of definitions, so one that is deleted and defined again
 * is still heard of. */
#ifndef SERVER_LOGIC_HOOKS_H
#define SERVER_LOGIC_HOOKS_H

#include "server/logic/script.h"

/* Tells the hooks of the open tick's net change. Gives false without memory. */
ECS_NODISCARD bool hooks_run(ecsd_room *script);

/* Takes every hook off the world. */
void hooks_detach(ecs_world *world);

#endif
