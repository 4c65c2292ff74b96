/* Hands out the runs, and writes what they give in the order of their numbers, however the threads
 * take turns. The output ends with the first run that falls short, so it is always the start of
 * what an unbroken sweep would give.
 *
 * Memory is bounded: a run that is too far ahead of the one being written waits. All but creating
 * and destroying is safe on any thread. */
#ifndef SERVER_SIM_SEQUENCER_H
#define SERVER_SIM_SEQUENCER_H

#include "server/sim/plan.h"

typedef struct sequencer sequencer;

typedef enum {
    RUN_COMPLETE,
    RUN_STOPPED,
    RUN_FAILED,
} run_outcome;

typedef struct {
    run_outcome outcome;
    ecs_buffer summary; /* for standard output */
    ecs_buffer reason;  /* for the log, with a NUL, if it failed */
} run_result;

/* Opens the plan's output, which keeps what it holds until there are rows. Logs why it fails. */
sequencer *sequencer_create(const sim_plan *plan);

/* Gives the outcome of them all, which is a failure if the output could not be written. */
run_outcome sequencer_destroy(sequencer *self);

/* Gives false when there is nothing more to run. */
bool sequencer_claim(sequencer *self, size_t *run);

/* Whether an earlier run has fallen short, so that this one may as well stop. */
bool sequencer_is_over_for(const sequencer *self, size_t run);

/* These empty what they are given. */
void sequencer_put_rows(sequencer *self, size_t run, ecs_buffer *rows);
void sequencer_finish(sequencer *self, size_t run, run_result *result);

#endif
