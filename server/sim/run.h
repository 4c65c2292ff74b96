/* One run: a stage that is created or resumed, and played to the plan's last frame. */
#ifndef SERVER_SIM_RUN_H
#define SERVER_SIM_RUN_H

#include "server/sim/checkpoints.h"
#include "server/sim/progress.h"
#include "server/sim/sequencer.h"

/* What the runs share. */
typedef struct {
    const sim_plan *plan;
    checkpoints *stored; /* NULL without --data */
    sequencer *output;
    progress meter;
    atomic_int signal; /* that has asked them to stop, or 0 */
} simulation;

/* Gives the sequencer the run's rows and its result, however it ends. */
void run_perform(simulation *shared, size_t index);

#endif
