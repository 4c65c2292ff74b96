/* Actions: the handlers that `call` runs, with their arguments checked against declared types. A
 * type is that of a field, or "entity" for a living entity's handle, and ends in ? if optional. */
#ifndef SERVER_LOGIC_ACTIONS_H
#define SERVER_LOGIC_ACTIONS_H

#include "server/logic/script.h"

/* Reads a JSON object of types into the script's memory. NULL with an error. */
cJSON *actions_read_types(ecsd_room *script, const char *text, const action_parameter **parameters);

/* Runs the action among the call's params. The occasion needs only say who is acting. */
ECS_NODISCARD bool actions_run(stage *owner, rpc_call *call, script_occasion occasion);

#endif
