/* What a stored room says of the run that made it, so that no other run takes it up or replaces it.
 *
 * It is kept in the room's labels, which are saved with the world and are no part of the digest.
 * Each is a text, under a key that starts with "sim.". */
#ifndef SERVER_SIM_PROVENANCE_H
#define SERVER_SIM_PROVENANCE_H

#include "server/logic/stage.h"
#include "server/sim/samples.h"
#include "server/sim/variant.h"

typedef struct {
    const sim_plan *plan;
    const variant *run;
    const sample_list *samples; /* NULL while they are not known */
} provenance;

/* Labels the room as it now is, and pauses it. */
ECS_NODISCARD bool provenance_stamp(provenance origin, stage *made, rpc_error *error);

/* Fails unless the room is this run's, and is as its last checkpoint left it. */
ECS_NODISCARD bool provenance_check(provenance origin, stage *loaded, rpc_error *error);

#endif
