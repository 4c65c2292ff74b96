/* The aggregates that a run records. Taking them only reads the world.
 *
 * A record is one line: a JSON array of the frame and then each sample's value. */
#ifndef SERVER_SIM_SAMPLES_H
#define SERVER_SIM_SAMPLES_H

#include "ecs/base/array.h"
#include "protocol/call.h"

/* Where a script's defaults offer a list of samples. */
#define SAMPLES_KEY "sim_samples"

typedef struct {
    const char *text; /* NAME=EXPRESSION of QUERY */
    const char *name;
    ecs_query *query;
} sample;

typedef ARRAY(sample) sample_list;

/* Parses an array of texts, which it borrows, as it does the call's arena. */
ECS_NODISCARD bool samples_parse(sample_list *list, const cJSON *texts, rpc_call *call);

/* Call it before the world is destroyed. */
void samples_clear(sample_list *list);

/* Appends a record to the call's output. */
ECS_NODISCARD bool samples_take(const sample_list *list, uint64_t frame, rpc_call *call);

#endif
