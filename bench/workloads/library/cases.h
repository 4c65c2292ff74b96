/* The table of cases. Each times some calls, and then verifies what they gave or did. */
#ifndef BENCH_WORKLOADS_LIBRARY_CASES_H
#define BENCH_WORKLOADS_LIBRARY_CASES_H

#include "bench/workloads/library/build.h"

/* How much of its shape a case is given. */
typedef enum {
    GIVEN_ALL,
    GIVEN_ENTITIES,
    GIVEN_DEFINITIONS,
    GIVEN_NO_WORLD,
} starting_point;

typedef struct {
    const char *name;   /* has the functions that it times, which is how library.py knows of them */
    const char *shapes; /* or library.py's families of them, with spaces between */
    void (*body)(trial *run);
    starting_point given;
    ecs_policy on_delete_target; /* of R */
} library_case;

/* Each ends with a case that has no name. */
extern const library_case change_cases[];
extern const library_case component_cases[];
extern const library_case definition_cases[];
extern const library_case entity_cases[];
extern const library_case query_cases[];
extern const library_case relation_cases[];
extern const library_case saving_cases[];
extern const library_case watch_cases[];
extern const library_case world_cases[];

#endif
