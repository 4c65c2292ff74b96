/* Sends edges to a server over many connections, each with a fixed number of requests in flight. */
#ifndef BENCH_LOAD_TRAFFIC_H
#define BENCH_LOAD_TRAFFIC_H

#include <time.h>

#include "bench/load/dialect.h"

typedef struct {
    const dialect *speech;
    uint16_t port;
    clockid_t server_clock;
    size_t connection_count;
    size_t in_flight; /* requests, on each connection */
    size_t edges_per_request;
    const edge *edges;
    size_t edge_count; /* a multiple of edges_per_request */
} traffic_plan;

typedef struct {
    uint64_t server_nanoseconds; /* from the first request to the last reply */
    size_t changes;              /* summed over the replies */
} traffic_result;

traffic_result traffic_run(const traffic_plan *plan);

#endif
