/* Random requests to several rooms at once, each with its ledger: a plain one, one that runs
 * frames, two that share an id space, and perhaps a large one. */
#ifndef TESTS_DURABILITY_SUPPORT_WORKLOAD_H
#define TESTS_DURABILITY_SUPPORT_WORKLOAD_H

#include "tests/durability/support/ledger.h"
#include "tests/durability/support/trial.h"

/* With these, rooms are snapshotted and trimmed every few writes. */
#define WORKLOAD_FLAGS "--snapshot-after 2KB --history-size 16KB"

enum {
    WORKLOAD_MOST_ROOMS = 5,
};

typedef struct {
    rng random;
    ledger rooms[WORKLOAD_MOST_ROOMS];
    size_t room_count;
    hash_map handles[WORKLOAD_MOST_ROOMS];
    size_t answers;
    size_t unanswered[ASK_KINDS]; /* times that some room's next answer never came */
} workload;

/* Creates the rooms in the running daemon. */
workload *workload_create(rng random, bool has_large_room);

/* The first sends bursts, and leaves some unanswered. The second waits for each answer. */
void workload_pipeline(workload *self, size_t bursts);
void workload_converse(workload *self, size_t requests);

/* Takes answers until none is owed or the daemon has gone, and gives the number of refusals. */
size_t workload_hear_all(workload *self);
void workload_verify(workload *self);

#endif
