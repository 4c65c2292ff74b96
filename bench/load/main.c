/* The load generator: relates random pairs on a server that wire.py has started and filled with
 * entities. Prints, as JSON, the server's CPU time and what the server must now hold. */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/support.h"
#include "bench/load/traffic.h"
#include "ecs/base/memory.h"

enum {
    ARGUMENT_DIALECT = 1,
    ARGUMENT_PORT,
    ARGUMENT_PID,
    ARGUMENT_ENTITIES,
    ARGUMENT_CONNECTIONS,
    ARGUMENT_IN_FLIGHT,
    ARGUMENT_EDGES_PER_REQUEST,
    ARGUMENT_REQUESTS,
    ARGUMENT_SEED,
    ARGUMENT_COUNT,
};

enum {
    SAMPLE_STRIDE = 499, /* the edges of one source in so many are printed, for spot checks */
};

static const dialect *find_dialect(const char *name)
{
    const dialect *known[] = {&dialect_ecsd, &dialect_valkey_function, &dialect_valkey_sadd};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(known[i]->name, name) == 0)
            return known[i];
    }
    fail("there is no dialect \"%s\"", name);
}

/* This clock counts all of a process's threads, in the kernel too. */
static clockid_t find_cpu_clock(const char *pid)
{
    clockid_t clock = 0;
    if (clock_getcpuclockid((pid_t)parse_number(pid, 1, INT32_MAX), &clock) != 0)
        fail("there is no process %s", pid);
    return clock;
}

static void print_outcome(double nanoseconds_per_edge, const edge *edges, size_t count)
{
    printf("{\"nanoseconds_per_edge\":%.3f,\"edge_count\":%zu,\"sample\":[", nanoseconds_per_edge,
           count);
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        if (edges[i].source % SAMPLE_STRIDE == 1) {
            printf("%s[%" PRIu32 ",%" PRIu32 "]", separator, edges[i].source, edges[i].target);
            separator = ",";
        }
    }
    puts("]}");
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT)
        fail("expected: DIALECT PORT SERVER_PID ENTITIES CONNECTIONS IN_FLIGHT EDGES_PER_REQUEST "
             "REQUESTS SEED");

    /* A server that hangs up is reported, where the signal would end the process in silence. */
    signal(SIGPIPE, SIG_IGN);

    traffic_plan plan = {
        .speech = find_dialect(argv[ARGUMENT_DIALECT]),
        .port = (uint16_t)parse_number(argv[ARGUMENT_PORT], 1, UINT16_MAX),
        .server_clock = find_cpu_clock(argv[ARGUMENT_PID]),
        .connection_count = parse_number(argv[ARGUMENT_CONNECTIONS], 1, UINT16_MAX),
        .in_flight = parse_number(argv[ARGUMENT_IN_FLIGHT], 1, UINT16_MAX),
        .edges_per_request = parse_number(argv[ARGUMENT_EDGES_PER_REQUEST], 1, UINT16_MAX),
    };
    plan.edge_count = plan.edges_per_request * parse_number(argv[ARGUMENT_REQUESTS], 1, UINT32_MAX);
    edge *edges = edges_draw(plan.edge_count, parse_number(argv[ARGUMENT_ENTITIES], 1, UINT32_MAX),
                             parse_number(argv[ARGUMENT_SEED], 0, UINT64_MAX));
    plan.edges = edges;

    traffic_result result = traffic_run(&plan);

    size_t distinct = edges_keep_distinct(edges, plan.edge_count);
    size_t expected = distinct * plan.speech->changes_per_new_edge;
    if (result.changes != expected)
        fail("the replies report %zu changes, expected %zu", result.changes, expected);
    print_outcome((double)result.server_nanoseconds / (double)plan.edge_count, edges, distinct);
    free(edges);
    return 0;
}
