/* Drives a world and the model through the same random transactions, comparing them as it goes. */
#ifndef TESTS_ECS_MODEL_SIMULATION_H
#define TESTS_ECS_MODEL_SIMULATION_H

#include "tests/ecs/model/operation.h"

typedef struct {
    workload load;
    size_t transactions;
    size_t most_steps; /* in one transaction */
    bool shared_id_space;
    bool hooks;         /* listen to every definition, and write now and then */
    bool scarce_memory; /* refuse an allocation in some of the calls */
    bool lone_writes;   /* write outside any transaction in most rounds, and not just a few */
    bool has_padding;   /* beside the ballast; see padding.h */
} scenario;

/* The extremes that runs reached, for a test to assert that it covered what it meant to. */
typedef struct {
    size_t most_targets;   /* of one entity in one relation */
    size_t most_relations; /* with an edge from one entity */
    size_t columns_added;  /* in place */
    size_t columns_dropped;
    size_t private_tables; /* in use at the end of a round, summed */
    size_t statuses[ECS_ERR_CORRUPT + 1];
} coverage;

void simulate(const scenario *plan, uint64_t seed, coverage *reached);

#endif
