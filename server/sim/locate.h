/* Turns the SCRIPT of the command line into a scripts folder and a name within it, which is what a
 * room stores. So examples/ecosystem/room.lua is "ecosystem" to `ecsd --scripts examples`. */
#ifndef SERVER_SIM_LOCATE_H
#define SERVER_SIM_LOCATE_H

#include "server/sim/plan.h"

/* Fills in the plan's scripts folder, script and source hash, and its room if that is not given. */
ECS_NODISCARD bool locate_script(sim_plan *plan, const char *given, rpc_error *error);

#endif
