/* How far the runs have come, as one line on a terminal that is redrawn in place. */
#ifndef SERVER_SIM_PROGRESS_H
#define SERVER_SIM_PROGRESS_H

#include <stdatomic.h>

#include "server/sim/plan.h"

typedef struct {
    /* Frames of all the runs. Any thread may add to these. */
    atomic_uint_least64_t played;
    atomic_uint_least64_t resumed; /* that checkpoints already held */

    double total;
    uint64_t start_ns;
    bool is_shown;
} progress;

void progress_init(progress *self, const sim_plan *plan);
void progress_draw(const progress *self);
void progress_erase(const progress *self);

#endif
