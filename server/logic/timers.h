/* Timers that are waiting. Each is a property of the world, under an id made of the frame that it
 * is due in and its place among that frame's, so a frame with none costs one look-up. */
#ifndef SERVER_LOGIC_TIMERS_H
#define SERVER_LOGIC_TIMERS_H

#include "server/logic/script.h"

/* As ecsd_after(). */
uint64_t timers_add(ecsd_room *script, double seconds, const char *name, const cJSON *data);

/* Runs those of this frame, in the order that they were set. One that fails is not tried again. */
void timers_run(ecsd_room *script, rpc_call *call);

#endif
