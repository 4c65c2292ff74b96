/* What sets a plan's runs apart: a seed, and a value for each --sweep. Seeds vary fastest, and then
 * the last --sweep. */
#ifndef SERVER_SIM_VARIANT_H
#define SERVER_SIM_VARIANT_H

#include "server/sim/plan.h"

typedef struct {
    uint64_t seed;
    cJSON *swept;     /* its value of each --sweep */
    cJSON *context;   /* those, and each --set */
    const char *name; /* of its room */
} variant;

/* While the plan is being read: these add a --set or a --sweep, and the last counts the runs. */
ECS_NODISCARD bool variants_set(sim_plan *plan, const char *assignment, rpc_error *error);
ECS_NODISCARD bool variants_sweep(sim_plan *plan, const char *assignment, rpc_error *error);
ECS_NODISCARD bool variants_count(sim_plan *plan, rpc_error *error);

/* Fails unless every run's name would do for a room. */
ECS_NODISCARD bool variants_check_names(const sim_plan *plan, rpc_error *error);

/* It lives in the error's arena. */
ECS_NODISCARD bool variant_at(const sim_plan *plan, size_t index, variant *found, rpc_error *error);

/* Logs each --set and --sweep that the script's defaults suggest is a mistake. */
void variants_warn_of_typos(const sim_plan *plan, const cJSON *defaults);

#endif
